"""Dragging, throwing and spawning, without a window or a pointer."""

from math import pi

import esper
import pytest
from gambol.components import Box, Collider, Material, Rect, RigidBody, Sphere, Transform
from gambol.engine import InvalidValueError, Phase, Vec3
from gambol.game.sandbox import BodyFactory, DragController, ToolSettings, VelocityTracker
from pytest import approx

from support.bodies import ground, run, solid
from support.processes import output


@pytest.fixture
def drag(app):
    drag = DragController(app)
    app.add_system(drag.pull, Phase.FIXED, before="PhysicsStepSystem")
    return drag


def carry(app, drag, start, end, seconds):
    frames = round(seconds * 60)
    for frame in range(1, frames + 1):
        drag.move(Vec3(*start).lerp(end, frame / frames), app.time.elapsed + 1 / 60)
        app.step()


@pytest.mark.parametrize("fps", [20, 60, 144, 1000])
def test_a_tracker_finds_an_even_speed_and_sees_a_stop(fps):
    tracker = VelocityTracker()
    for frame in range(fps + 1):
        tracker.sample((4 * frame / fps, -3 * frame / fps), frame / fps)
    assert tracker.velocity == approx((4, -3, 0), rel=1e-3)
    for frame in range(1, round(0.15 * fps) + 1):
        tracker.sample((4, -3), 1 + frame / fps)
    assert tracker.velocity == (0, 0, 0)


def test_a_mouse_that_reports_in_every_third_frame_throws_evenly():
    tracker, speeds = VelocityTracker(), []
    for frame in range(200):
        tracker.sample((frame // 3 * 3 / 144, 0), frame / 144)
        speeds.append(tracker.velocity.x)
    assert speeds[100:] == approx([1] * 100, abs=0.05)


def test_a_3d_body_is_carried_held_against_gravity_and_thrown(app, drag):
    box = solid(Box(1), (0, 2, 0))
    drag.grab(box.entity, (0.5, 2, 0), 0)
    carry(app, drag, (0.5, 2, 0), (3.5, 4, -2), 0.5)
    carry(app, drag, (3.5, 4, -2), (3.5, 4, -2), 1)
    assert box.position == approx((3, 4, -2), abs=0.01)
    carry(app, drag, (3.5, 4, -2), (3.5, 4, 3), 0.5)
    drag.release()
    assert (drag.entity, box.body.velocity) == (None, approx((0, 0, 10), abs=0.01))


def test_a_dragged_body_is_stopped_by_a_thin_wall(app, drag):
    solid(Box((0.05, 50, 50)), (2, 0, 0), static=True)
    ball = solid(Sphere(0.2))
    drag.grab(ball.entity, (0, 0, 0), 0)
    carry(app, drag, (500, 0, 0), (500, 0, 0), 2)
    assert ball.position.x == approx(2 - 0.025 - 0.2, abs=0.02)


def test_a_stack_of_ten_falls_when_its_bottom_is_dragged_away(app, drag):
    ground()
    stack = [solid(Rect(1), (0, 0.5 + n), lock_rotation=True) for n in range(10)]
    run(app, 3)
    assert all(each.body.sleeping for each in stack)
    drag.grab(stack[0].entity, (0, 0.5), 0)
    carry(app, drag, (0, 0.5), (8, 0.5), 0.3)
    run(app, 3)
    assert stack[0].position.x == approx(8, abs=0.05)
    assert stack[-1].position.y < 8.6


def test_while_paused_a_body_is_placed_and_not_thrown(app, drag):
    box = solid()
    app.paused = True
    drag.grab(box.entity, (0, 0), 0)
    drag.move((5, 1), 0.01)
    drag.release()
    assert (box.position, box.body.velocity) == ((5, 1, 0), (0, 0, 0))


def test_a_throw_is_limited_and_what_is_deleted_is_let_go(app):
    drag, box = DragController(app, ToolSettings(max_speed=7)), solid()
    drag.grab(box.entity, (0, 0), 0)
    drag.move((100, 0), 0.1)
    assert drag.throw_velocity == approx((7, 0, 0))
    esper.delete_entity(box.entity)
    app.step()
    drag.pull(1 / 60)
    assert drag.entity is None
    with pytest.raises(InvalidValueError, match="kinematic"):
        drag.grab(solid(kinematic=True).entity, (0, 0), 0)


@pytest.mark.parametrize(("shape", "area"), [("circle", pi), ("box", 4), ("plank", 3.5)])
def test_the_factory_makes_what_it_is_set_to(app, shape, area):
    entity = BodyFactory(shape, 2, material=Material(3, 0.1, 0.2)).spawn((1, 2))
    body = app.get(entity, RigidBody)
    assert (body.mass, body.lock_rotation) == (approx(3 * area), shape != "circle")
    assert app.get(entity, Collider).restitution == approx(0.2)
    assert app.get(entity, Transform).position == (1, 2, 0)


@pytest.mark.parametrize("shapes", [("box", "box"), ("circle", "circle"), ("plank", "circle")])
@pytest.mark.parametrize("offset", [0, 0.2])
def test_spawning_onto_another_body_flings_neither(make_app, shapes, offset):
    app = make_app(fixed_hz=120, gravity=(0, 0, 0))
    pair = [BodyFactory(shape).spawn((n * offset, 0)) for n, shape in enumerate(shapes)]
    for _ in range(240):
        app.step()
        assert max(app.get(each, RigidBody).velocity.length for each in pair) < 0.5
    assert 0.55 < Vec3.distance(*(app.get(each, Transform).position for each in pair)) < 1.3


def test_the_whole_sandbox_runs_without_graphics():
    script = """
import sys
from gambol.engine import App
from gambol.game import default_installers
from gambol.game.sandbox import SandboxInstaller

with App(*default_installers(), SandboxInstaller(demo=True), headless=True) as app:
    app.input.move_mouse(app.viewport.to_screen((0, 5)))
    app.input.press("mouse_left")
    app.step(10)
print([name for name in ("pyglet", "moderngl") if name in sys.modules])
"""
    assert output("-c", script) == "[]\n"
