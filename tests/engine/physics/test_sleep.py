import esper
import pytest
from gambol.components import Box, Collider, RigidBody, Sphere, Transform
from pytest import approx

from support.bodies import CUBE, ground, run, solid

SUPPORTS = {"static": {"static": True}, "kinematic": {"kinematic": True}, "dynamic": {}}


def sleeping_stack(app, x=0.0, **support):
    base = solid(Box((2, 1, 2)), (x, 0.5, 0), **support)
    stack = [solid(CUBE, (x, 1.5 + level, 0)) for level in range(4)]
    run(app, 2)
    assert all(crate.body.sleeping for crate in stack)
    return base, stack


def move_through_columns(app, base):
    with app.columns(Transform) as (transform,):
        transform.position[transform.entities == base.entity] += (10, 0, 0)


REMOVALS = {
    "deleted": lambda app, base: esper.delete_entity(base.entity),
    "deleted at once": lambda app, base: esper.delete_entity(base.entity, immediate=True),
    "moved": lambda app, base: setattr(base.transform, "position", (10, 0.5, 0)),
    "moved through columns": move_through_columns,
    "given a new transform": lambda app, base: esper.add_component(
        base.entity, Transform((9, 1, 0))
    ),
    "loses its collider": lambda app, base: esper.remove_component(base.entity, Collider),
    "filtered out": lambda app, base: setattr(base.collider, "collision_layer", 0),
    "flattened": lambda app, base: setattr(base.collider, "shape", Box((2, 0.001, 2))),
}


@pytest.mark.parametrize("removal", REMOVALS)
@pytest.mark.parametrize("support", SUPPORTS)
def test_sleeping_stack_falls_when_its_support_goes(app, support, removal):
    ground()
    base, stack = sleeping_stack(app, **SUPPORTS[support])
    REMOVALS[removal](app, base)
    assert not any(crate.body.sleeping for crate in stack)
    run(app, 2)
    drop = 0.5 if removal == "flattened" and support != "dynamic" else 1
    assert [c.position.y for c in stack] == approx([1.5 + i - drop for i in range(4)], abs=0.02)


def test_stack_falls_when_the_parent_of_its_support_moves(app):
    ground()
    cart = esper.create_entity(Transform())
    _, stack = sleeping_stack(app, static=True, parent=cart)
    app.get(cart, Transform).position = (10, 0, 0)
    run(app, 2)
    assert stack[0].position.y == approx(0.5, abs=0.01)


def test_island_sleeps_and_wakes_as_one_and_leaves_others_alone(app):
    ground()
    _, near = sleeping_stack(app)
    _, far = sleeping_stack(app, x=10)
    near[-1].body.apply_impulse((500, 0, 0))
    for _ in range(180):
        assert len({crate.body.sleeping for crate in near}) == 1
        app.step()
        assert all(crate.body.sleeping for crate in far)
    assert near[0].body.sleeping
    assert near[-1].position.x > 0.01


def test_a_hit_wakes_the_whole_stack_in_the_same_step(app):
    ground()
    _, stack = sleeping_stack(app)
    ball = solid(Sphere(0.3), (-3, 4.6, 0), velocity=(20, 0, 0))
    while ball.body.velocity.x > 19:
        app.step()
    assert not any(crate.body.sleeping for crate in stack)
    assert stack[-1].body.velocity.x > 0


def test_sleeping_body_does_not_move_by_one_bit(app):
    ground()
    _, stack = sleeping_stack(app)
    before = [crate.position for crate in stack]
    run(app, 2)
    assert [crate.position for crate in stack] == before


@pytest.mark.parametrize(
    "disturb",
    [
        lambda app, crate: crate.body.wake(),
        lambda app, crate: crate.body.apply_force((0, 1, 0)),
        lambda app, crate: crate.body.apply_torque((0, 1, 0)),
        lambda app, crate: setattr(crate.body, "velocity", (0.01, 0, 0)),
        lambda app, crate: setattr(crate.body, "gravity_scale", -1),
        lambda app, crate: setattr(crate.body, "mass", 3),
        lambda app, crate: setattr(crate.body, "can_sleep", False),
        lambda app, crate: setattr(crate.collider, "friction", 0),
        lambda app, crate: setattr(app.physics, "gravity", (0, 9.81, 0)),
        lambda app, crate: solid(CUBE, crate.position + (0.8, 0, 0), static=True),
    ],
)
def test_any_change_wakes(app, disturb):
    ground()
    _, stack = sleeping_stack(app)
    disturb(app, stack[-1])
    app.step()
    assert not any(crate.body.sleeping for crate in stack)


def test_columns_wake_only_the_bodies_that_they_change(app):
    ground()
    crates = [solid(CUBE, (3 * i, 0.5, 0)) for i in range(3)]
    run(app, 1)
    with app.columns(Transform, RigidBody) as (transform, body):
        transform.position += 0
        transform.rotation *= 1
        body.velocity[1] = (0, 1, 0)
    app.step()
    assert [crate.body.sleeping for crate in crates] == [True, False, True]


def test_one_restless_body_keeps_its_island_awake(app):
    ground()
    low, high = solid(CUBE, (0, 0.5, 0)), solid(CUBE, (0, 1.5, 0), can_sleep=False)
    run(app, 3)
    assert not low.body.sleeping
    assert not high.body.sleeping


def test_sleep_can_be_switched_off(make_app):
    app = make_app(sleep=False)
    ground()
    crate = solid(CUBE, (0, 0.5, 0))
    run(app, 3)
    assert not crate.body.sleeping


def test_very_slow_platform_still_carries_its_load(app):
    platform, stack = sleeping_stack(app, kinematic=True)
    platform.body.velocity = (0.01, 0, 0)
    run(app, 10)
    assert stack[0].position.x == approx(0.1, abs=0.002)
    platform.body.velocity = (0, 0, 0)
    run(app, 2)
    assert stack[0].body.sleeping


def test_slow_drift_and_slow_spin_go_on_in_free_flight(make_app):
    app = make_app(gravity=(0, 0, 0))
    drifting, spinning = (
        solid(velocity=(0.02, 0, 0)),
        solid(CUBE, (5, 0, 0), angular_velocity=(0, 0.02, 0)),
    )
    still = solid(CUBE, (9, 0, 0))
    run(app, 5)
    assert drifting.position.x == approx(0.1, rel=1e-3)
    assert (spinning.body.sleeping, still.body.sleeping) == (False, True)


def test_ball_that_gathers_speed_on_a_very_gentle_slope_stays_awake(make_app):
    app = make_app(gravity=(0.05, -9.81, 0))
    ground()
    ball = solid(Sphere(0.5), (0, 0.5, 0))
    run(app, 5)
    assert ball.body.velocity.x == approx(5 / 7 * 0.05 * 5, rel=0.02)
