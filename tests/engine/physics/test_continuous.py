"""Nothing tunnels."""

import numpy as np
import pytest
from gambol.components import Box, Compound, Cylinder, Sphere
from gambol.engine import Vec3
from pytest import approx

from support.bodies import changes, ground, listen, run, solid, terrain
from support.shapes import MOVERS, box_mesh

BULLET = Sphere(0.025)
SHEET = Box((0.02, 10, 10))
STARTS = np.linspace(-12, -7, 11).tolist()  # one step's travel, so that it hits at every moment
ROD = Compound([(Sphere(0.05), (0, y, 0)) for y in (-0.6, 0.6)])


@pytest.fixture
def space(make_app):
    return make_app(gravity=(0, 0, 0))


@pytest.mark.parametrize("wall", ["box", "mesh"])
@pytest.mark.parametrize("shape", [*MOVERS.values(), ROD], ids=[*MOVERS, "dumbbell"])
@pytest.mark.parametrize("speed", [30, 390])
def test_no_tumbling_body_passes_a_thin_static_wall(space, wall, shape, speed):
    if wall == "box":
        solid(Box((0.02, 4000, 4000)), static=True)
    else:
        solid(terrain(50, 4000), static=True, rotation_deg=(0, 0, 90))
    dice = np.random.default_rng(3)
    things = [
        solid(
            shape,
            (dice.uniform(-8, -2), 5 * i, 0),
            rotation=dice.normal(size=4),
            velocity=(speed, 0, dice.normal() * 10),
            angular_velocity=dice.normal(size=3) * 30,
            scale=dice.choice([0.15, 1]),
            collision_layer=2,
            collision_mask=1,
        )
        for i in range(40)
    ]
    for _ in range(30):
        space.step()
        assert max(thing.position.x for thing in things) < 0


@pytest.mark.parametrize("room", ["boxes", "mesh"])
@pytest.mark.parametrize("shape", [Sphere(0.1), Box(0.2), Cylinder(0.1, 0.1)], ids=repr)
def test_ricochets_stay_in_a_room_with_thin_walls(space, room, shape):
    if room == "mesh":
        solid(box_mesh((3, 3, 3)), static=True)
    for axis in np.vstack([np.eye(3), -np.eye(3)]) if room == "boxes" else ():
        solid(Box(3.1 - 3.08 * abs(axis)), 1.51 * axis, static=True)
    dice = np.random.default_rng(4)
    things = [
        solid(shape, dice.uniform(-1, 1, 3), velocity=dice.normal(size=3) * 150, restitution=1)
        for _ in range(20)
    ]
    for _ in range(300):
        space.step()
        assert max(abs(part) for thing in things for part in thing.position) < 1.5


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("wall_speed", [-20, 0, 5])
@pytest.mark.parametrize("kinematic", [False, True])
@pytest.mark.parametrize("restitution", [0, 1])
def test_bullet_hits_a_moving_wall_rigidly(space, start, wall_speed, kinematic, restitution):
    heard = listen(space, "collision")
    wall = solid(SHEET, velocity=(wall_speed, 0, 0), kinematic=kinematic, mass=10)
    ball = solid(
        BULLET, (start, 0, 0), velocity=(300, 0, 0), ccd=True, mass=1, restitution=restitution
    )
    for _ in range(20):
        space.step()
        assert ball.position.x < wall.position.x - 0.025
    share = 1 if kinematic else 10 / 11
    expected = 300 - (1 + restitution) * share * (300 - wall_speed)
    assert ball.body.velocity == approx((expected, 0, 0), abs=3)
    assert changes(heard)[0] == "enter"


@pytest.mark.parametrize("start", STARTS)
def test_deflected_bullet_still_hits_a_moving_wall(space, start):
    solid(Box((0.1, 3, 3)), rotation_deg=(0, 45, 0), static=True, friction=0)
    wall = solid(Box((30, 30, 0.02)), (0, 0, 2), velocity=(0, 1, -0.5))
    ball = solid(BULLET, (start, 0, 0), velocity=(300, 0, 0), ccd=True, restitution=1)
    for _ in range(20):
        space.step()
        assert ball.position.z < wall.position.z
    assert ball.body.velocity.z < -100 or ball.body.velocity.x < -100


@pytest.mark.parametrize("start", STARTS)
def test_two_bullets_meet_head_on(space, start):
    balls = [
        solid(BULLET, (x, 0, 0), velocity=(-x / abs(x) * 300, 0, 0), ccd=True) for x in (start, 9)
    ]
    run(space, 0.2)
    assert balls[0].position.x < balls[1].position.x
    assert balls[0].body.velocity.length < 1


def test_body_that_is_batted_through_a_wall_in_one_step_is_stopped(space):
    solid(SHEET, (1, 0, 0), static=True)
    ball = solid(Sphere(0.1), restitution=1)
    solid(Sphere(0.1), (-2, 0, 0), velocity=(390, 0, 0), restitution=1)
    for _ in range(20):
        space.step()
        assert ball.position.x < 1


@pytest.mark.parametrize("ccd", [False, True])
@pytest.mark.parametrize("start", STARTS)
def test_trigger_that_is_crossed_within_a_step_is_reported_and_stops_nothing(space, start, ccd):
    heard = listen(space, "trigger")
    gate = solid(SHEET, static=True, is_trigger=True)
    solid(SHEET, (0, 5.1, 0), static=True, is_trigger=True)  # just missed
    ball = solid(BULLET, (start, 0, 0), velocity=(300, 0, 0), ccd=ccd)
    run(space, 0.1)
    assert ball.position.x == approx(start + 30, abs=1e-3)
    assert [(m, e.a) for m, e in heard] == [("enter", gate.entity), ("exit", gate.entity)]


def test_teleport_across_a_trigger_does_not_cross_it(space):
    heard = listen(space, "trigger")
    solid(SHEET, static=True, is_trigger=True)
    ball = solid(BULLET, (-5, 0, 0), velocity=(0, 1, 0))
    space.step()
    ball.transform.position = (5, 0, 0)
    space.step()
    assert heard == []


@pytest.mark.parametrize("mover", ["ball", "box", "cylinder"])
def test_fast_slide_and_near_miss_lose_no_time(app, mover):
    ground(friction=0)
    solid(Box(1), (20, 0.5, 0.9), static=True)
    start = Vec3(0, 0.3 if mover == "ball" else 0.2, 0)
    thing = solid(MOVERS[mover], start, velocity=(200, 0, 0), ccd=True)
    run(app, 0.5)
    assert thing.position == approx(start + (100, 0, 0), abs=0.01)
