"""2D shapes and planar bodies. Expected values are from mechanics and plane geometry."""

from math import cos, pi, radians, sin, sqrt

import esper
import numpy as np
import pytest
from gambol.components import (
    Box,
    CharacterController,
    Circle,
    Compound,
    Distance,
    Hinge,
    Prismatic,
    Rect,
    RigidBody,
    Sphere,
    Transform,
    Weld,
)
from gambol.engine import InvalidValueError, Quat
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from support.bodies import RATES, G, ground, join, listen, solid

TWO_SHAPES = [Circle(0.5), Rect(1)]


def is_in_plane(thing, z=0):
    rotation, body = thing.transform.rotation, thing.body
    return (thing.position.z, *rotation[:2], body.velocity.z, *body.angular_velocity[:2]) == (
        z,
        *[0] * 5,
    )


@pytest.mark.parametrize(
    ("shape", "scale", "area", "gyration"),
    [
        (Circle(0.5), 1, pi / 4, 0.125),
        (Circle(1), (0.5, 0.5), pi / 4, 0.125),
        (Rect((2, 3)), 1, 6, 13 / 12),
        (Rect(1), (2, 3, 9), 6, 13 / 12),
        (Compound([(Rect((1, 3)), (0.5, 0)), (Rect((1, 3)), (-0.5, 0))]), 1, 6, 13 / 12),
    ],
)
def test_mass_is_area_times_density(app, shape, scale, area, gyration):
    body = solid(shape, density=7, scale=scale).body
    assert body.planar
    assert body.mass == approx(7 * area)
    assert body.inertia_tensor.z == approx(7 * area * gyration)
    assert body.inverse_inertia_tensor == approx((0, 0, 1 / (7 * area * gyration)))


def test_two_numbers_make_a_vector_and_one_an_angle(app, write):
    text = (
        "{Transform: {position: [1, 2], rotation_deg: 90}, RigidBody: {velocity: [3, 4]}, name: a}"
    )
    app.load_scene(write(f"{{format: 1, settings: {{gravity: [0, -2]}}, entities: [{text}]}}"))
    transform, body = app.get("a", Transform), app.get("a", RigidBody)
    transform.position += (1, 1)
    body.angular_velocity = 5
    assert (transform.position, body.velocity, body.angular_velocity) == (
        (2, 3, 0),
        (3, 4, 0),
        (0, 0, 5),
    )
    assert transform.right == approx((0, 1, 0), abs=1e-6)
    assert app.physics.gravity == (0, -2, 0)


@pytest.mark.parametrize("shape", [*TWO_SHAPES, Box(), Sphere()])
def test_nothing_moves_a_planar_body_out_of_its_plane(make_app, shape):
    app = make_app(gravity=(0, -G, 3))
    ground((0, 1, 0.3), friction=0)
    thing = solid(shape, (0, 2, 0), planar=True, velocity=(1, 0, 5), angular_velocity=(3, 2, 1))
    solid(Sphere(0.4), (0, 2, -2), velocity=(1, 0, 20))
    for _ in range(120):
        thing.body.apply_force_at_point((0, 0, 900), thing.position + (1, 1))
        thing.body.apply_impulse_at_point((0, 0, 90), thing.position + (1, 1))
        app.step()
        assert is_in_plane(thing)
    assert 0.45 < thing.position.y < 1


def test_a_tilted_planar_solid_turns_about_z_with_its_moment_about_z(make_app):
    app = make_app(gravity=(0, 0))
    thing = solid(Box((1, 2, 3)), rotation_deg=(90, 0, 0), planar=True, mass=12)
    thing.body.apply_torque(600)
    app.step()
    assert thing.body.angular_velocity == approx((0, 0, 10 / (1 + 9)), abs=1e-5)


@pytest.mark.parametrize("rotation_deg", [(40, 0, 0), (0, 180, 0), (0, 90, 0), (30, 50, 0)])
def test_a_tilted_or_raised_2d_shape_lies_in_the_plane_all_the_same(app, rotation_deg):
    solid(Rect((9, 1)), (0, -0.5, -4), static=True, rotation_deg=rotation_deg)
    thing = solid(Rect((2, 1)), (0, 2, 7), rotation_deg=rotation_deg)
    app.step(120)
    assert thing.position.y == approx(0.5, abs=0.002)
    assert is_in_plane(thing, z=7)


@pytest.mark.parametrize("fixed_hz", [*RATES])
def test_a_stack_of_ten_sleeps(make_app, fixed_hz):
    app = make_app(fixed_hz=fixed_hz)
    ground()
    stack = [solid(Rect((1, 0.5)), (0.02 * (-1) ** n, 0.26 + 0.51 * n)) for n in range(10)]
    app.step(3 * fixed_hz)
    assert all(each.body.sleeping for each in stack)
    assert stack[-1].position == approx((-0.02, 4.75, 0), abs=0.02)


@pytest.mark.parametrize(
    ("shape", "friction", "expected"),
    [
        (Circle(0.5), 1, 2 / 3 * sin(0.4)),
        (Rect(1), 0.2, sin(0.4) - 0.2 * cos(0.4)),
        (Rect(1), 0.5, 0),
    ],
)
@pytest.mark.parametrize("floor", ["plane", "rect"])
def test_rolling_and_sliding_down_a_slope(make_app, shape, friction, expected, floor):
    app = make_app(gravity=(G * sin(0.4), -G * cos(0.4)))
    if floor == "plane":
        ground(friction=friction)
    else:
        solid(Rect((99, 2)), (0, -1), static=True, friction=friction)
    thing = solid(shape, (0, 0.5), friction=friction)
    app.step(60)
    assert thing.body.velocity.x == approx(G * expected, rel=0.02, abs=0.001)


def test_a_rolling_circle_stops(app):
    ground()
    ball = solid(
        Circle(0.5), (0, 0.5), velocity=(2, 0), angular_velocity=-4, rolling_resistance=0.1
    )
    app.step(300)
    assert ball.body.sleeping
    assert ball.position.x == approx(2**2 / (2 * 0.1 * G / 1.5), rel=0.03)


def test_an_elastic_ball_never_gains_height(make_app):
    app = make_app(fixed_hz=120)
    ground()
    ball = solid(Circle(0.25), (0, 3), restitution=1)
    heights = [app.step() or ball.position.y for _ in range(2400)]
    assert max(heights) <= 3
    assert max(heights[-200:]) > 2


@pytest.mark.parametrize("shapes", [(a, b) for a in TWO_SHAPES for b in TWO_SHAPES])
def test_equal_elastic_bodies_exchange_their_velocities(make_app, shapes):
    app = make_app(gravity=(0, 0))
    a = solid(shapes[0], (-2, 0), mass=1, velocity=(4, 0), restitution=1)
    b = solid(shapes[1], mass=1)
    app.step(40)
    assert (a.body.velocity.x, b.body.velocity.x) == approx((0, 4), abs=0.02)


@pytest.mark.parametrize("shape", [Circle(0.05), Rect(0.1)])
def test_no_tunnelling_and_no_tripping(app, shape):
    for x in range(20):
        solid(Rect(1), (x, -0.5), static=True, friction=0)
    solid(Rect((0.02, 9)), (19, 0), static=True)
    slider, bullet = (
        solid(shape, (0, 0.05), velocity=(8, 0)),
        solid(shape, (0, 3), velocity=(300, 0)),
    )
    assert max(app.step() or slider.position.y for _ in range(120)) < 0.051
    assert slider.body.velocity.x == approx(8, rel=0.01)
    assert bullet.position.x < 19


coordinates = st.floats(-2, 2)


@given(coordinates, coordinates, st.floats(0, 360))
def test_point_test_and_rays_against_plane_geometry(app, x, y, degrees):
    esper.clear_database()
    rect = solid(Rect((2, 1)), static=True, rotation_deg=degrees)
    circle = solid(Circle(1), (10, 0), static=True)
    u, v, _ = Quat.from_euler_deg(0, 0, -degrees) * (x, y, 0)
    if abs(inside := max(abs(u) - 1, abs(v) - 0.5)) > 1e-4:
        assert app.physics.at_point((x, y)) == [rect.entity] * (inside < 0)
    if abs(abs(y) - 1) > 1e-2:
        hit = app.physics.raycast((5, y), (1, 0))
        assert (hit and (hit.entity, hit.distance)) == (
            (circle.entity, approx(5 - sqrt(1 - y * y), abs=1e-3)) if abs(y) < 1 else None
        )


def test_other_queries_layers_and_triggers(app):
    floor, heard = solid(Rect((9, 1)), (0, -0.5), static=True), listen(app, "trigger")
    zone = solid(Circle(1), (0, 3), static=True, is_trigger=True)
    ball, ghost = solid(Circle(0.2), (0, 5)), solid(Rect(0.4), (3, 1), collision_mask=2)
    app.step(120)
    assert ghost.position.y < -5
    assert [name for name, _ in heard if "stay" not in name] == ["enter", "exit"]
    assert app.physics.touching(ball.entity) == [floor.entity]
    assert app.physics.overlap(Rect((1, 6)), (0, 3.1), include_triggers=True) == [
        zone.entity,
        ball.entity,
    ]
    assert app.physics.raycast_batch([(0, 9), (3, 9)], (0, -1)).distance == approx(
        [8.6, 9], abs=1e-3
    )
    assert app.physics.sphere_cast((3, 9), 0.5, (0, -1)).distance == approx(8.5, abs=1e-3)


@pytest.mark.parametrize("kind", [Hinge((0, 0, 1)), Distance()])
def test_a_pendulums_period(app, kind):
    bob = solid(Circle(0.05), (2 * sin(0.1), -2 * cos(0.1)), can_sleep=False)
    join(kind, bob, anchor_a=-bob.position * isinstance(kind, Hinge))
    xs = np.array([app.step() or bob.position.x for _ in range(600)])
    crossings = np.flatnonzero(np.diff(np.sign(xs)))
    assert 2 * np.diff(crossings).mean() / 60 == approx(2 * pi * sqrt(2 / G), rel=0.02)
    assert is_in_plane(bob)


def test_a_motor_a_slider_and_a_weld(app):
    wheel, slider = solid(Circle(1)), solid(Rect(1), (5, 0))
    rider = solid(Rect(1), (6, 0))
    join(Hinge((0, 0, 1), motor_speed_deg=90, max_motor_torque=1e6), wheel)
    join(Prismatic((1, 1)), slider, anchor_b=(5, 0))
    join(Weld(), rider, slider, anchor_b=(1, 0))
    app.step(60)
    assert wheel.body.angular_velocity.z == approx(radians(90), rel=0.01)
    assert rider.position == approx((6 - G / 4, -G / 4, 0), abs=0.03)


def test_a_character_climbs_a_step_pushes_a_crate_and_stops_at_a_wall(app):
    solid(Rect((40, 1)), (0, -0.5), static=True)
    solid(Rect((20, 0.25)), (12, 0.125), static=True)
    solid(Rect((0.1, 3)), (8.05, 1.5), static=True)
    crate, pose = solid(Rect(1), (4, 0.75), mass=10), Transform()
    esper.create_entity(pose, hero := CharacterController(planar=True))
    hero.move((3, 0))
    app.step(300)
    assert crate.position == approx((7.5, 0.75, 0), abs=0.02)
    assert pose.position == approx((6.7, 0.25, 0), abs=0.03)
    assert hero.grounded


def test_a_2d_compound_topples_in_the_plane(app):
    solid(Rect((9, 1)), (0, -0.5), static=True)
    hammer = solid(Compound([Rect((0.2, 2)), (Circle(0.3), (0.4, 1))]), (0, 1.1))
    app.step(400)
    assert hammer.position.y < 0.6
    assert is_in_plane(hammer)
    with pytest.raises(InvalidValueError, match="part 1 must be a Circle or a Rect"):
        Compound([Rect(), Box()])


def test_in_a_2d_world_the_z_of_a_character_or_a_query_does_not_matter(app):
    solid(Rect((20, 1)), (0, -0.5), static=True)
    wall = solid(Rect(1), (4, 0.5, 2), static=True)
    assert app.physics.at_point(wall.position) == [wall.entity]
    assert app.physics.raycast((0, 0.5, 2), (1, 0)).distance == approx(3.5)
    esper.create_entity(pose := Transform((0, 0, 2)), walker := CharacterController(planar=True))
    walker.move((3, 0))
    app.step(120)
    assert pose.position.x == approx(3.2, abs=0.03)
    solid(Sphere(1), (0, 9, 0), static=True)
    assert app.physics.raycast((0, 0.5, 2), (1, 0)) is None
