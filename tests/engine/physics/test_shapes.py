"""Cylinders, hulls, compounds and meshes: their mass, how they rest and roll, and seams."""

from itertools import product
from math import cos, pi, radians, sin

import numpy as np
import pytest
from gambol.components import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Plane,
    RigidBody,
    Sphere,
    TriangleMesh,
)
from gambol.engine import InvalidValueError, Quat, Vec3
from pytest import approx

from support.bodies import RATES, TOLERANCE, G, ground, run, solid, terrain
from support.shapes import CUBE_HULL, FLOORS, MOVERS, box_mesh, floor, lowest_point

LYING = (90, 0, 0)  # a cylinder's axis along Z


def test_cylinder_has_its_mass_and_inertia(app):
    body, mass = solid(Cylinder(0.3, 2), density=500).body, 500 * pi * 0.3**2 * 2
    across = mass * (3 * 0.3**2 + 2**2) / 12
    assert body.mass == approx(mass, rel=1e-5)
    assert body.inertia_tensor == approx((across, mass * 0.3**2 / 2, across), rel=1e-5)


def test_hull_of_a_pyramid_has_its_mass_centre_and_inertia(make_app):
    app = make_app(gravity=(0, 0, 0))
    base = [(x, 0, z) for x, z in product((-1, 1), repeat=2)]
    pyramid = solid(ConvexHull([*base, (0, 3, 0), (0, 1, 0)]), angular_velocity=(0, 0, pi))
    mass = 1000 * 4 * 3 / 3
    across = mass * (2**2 / 20 + 3 * 3**2 / 80)
    assert pyramid.body.mass == approx(mass, rel=1e-5)
    assert sorted(pyramid.body.inertia_tensor) == approx(
        [mass * 2**2 / 10, across, across], rel=1e-4
    )
    run(app, 1)  # half a turn about a point a quarter of the way up
    assert pyramid.position == approx((0, 1.5, 0), abs=0.002)


def test_compound_has_the_mass_centre_and_inertia_of_its_parts(make_app):
    app = make_app(gravity=(0, 0, 0))
    quarter = Quat.from_euler_deg(0, 0, 90)
    parts = [
        (Box((2, 1, 1)), (0, 0, 0)),
        (Box((1, 2, 1)), (3, 0, 0), quarter),
        (CUBE_HULL, (9, 0, 0)),
    ]
    thing = solid(Compound(parts), density=1, angular_velocity=(0, pi, 0))
    centre = (2 * 0 + 2 * 3 + 9) / 5
    across = 2 * 2 * 5 / 12 + 1 / 6 + 2 * centre**2 + 2 * (3 - centre) ** 2 + (9 - centre) ** 2
    assert thing.body.mass == approx(5)
    assert sorted(thing.body.inertia_tensor) == approx([5 / 6, across, across], rel=1e-4)
    run(app, 1)
    assert thing.position == approx((2 * centre, 0, 0), abs=0.005)


@pytest.mark.parametrize("hz", RATES)
@pytest.mark.parametrize("kind", FLOORS)
def test_cylinder_rolls_down_a_slope_at_two_thirds_of_the_pull(make_app, hz, kind):
    slope = radians(15)
    app = make_app(fixed_hz=hz, gravity=(G * sin(slope), -G * cos(slope), 0))
    floor(kind)
    wheel = solid(Cylinder(0.4, 0.6), (-5, 0.4, 0.2), rotation_deg=LYING)
    for _ in range(3 * hz):
        app.step()
        assert wheel.position.y == approx(0.4, abs=0.001)
    speed = 2 / 3 * G * sin(slope) * 3
    assert wheel.body.velocity == approx((speed, 0, 0), abs=TOLERANCE[hz] * speed)
    assert wheel.body.angular_velocity.z == approx(-speed / 0.4, rel=TOLERANCE[hz])


@pytest.mark.parametrize("kind", FLOORS)
def test_rolling_cylinder_keeps_its_speed(app, kind):
    floor(kind)
    spin = {"velocity": (2, 0, 0), "angular_velocity": (0, 0, -8)}
    wheel = solid(Cylinder(0.25, 0.1), (-8, 0.25, 0.3), rotation_deg=LYING, **spin)
    run(app, 8)
    assert wheel.position == approx((8, 0.25, 0.3), abs=0.1)


@pytest.mark.parametrize("kind", FLOORS)
@pytest.mark.parametrize("mover", MOVERS)
@pytest.mark.parametrize("velocity", [(1.5, 0, 0), (6, 0, 2.5), (12, 0, -12)])
def test_nothing_bumps_on_the_seams_of_a_flat_floor(app, kind, mover, velocity):
    floor(kind, friction=0)
    shape = MOVERS[mover]
    rest = -lowest_point(shape)
    start = Vec3(0.3, rest, 0.4) - Vec3(*velocity) * 0.5
    thing = solid(shape, start, velocity=velocity, friction=0)
    for _ in range(60):
        app.step()
        assert thing.position.y == approx(rest, abs=0.001)
    assert thing.body.velocity == approx(velocity, abs=0.01)


@pytest.mark.parametrize("kind", FLOORS)
@pytest.mark.parametrize("shape", [Sphere(0.3), Box(0.6)], ids=repr)
def test_seams_take_no_speed_beyond_friction(app, kind, shape):
    floor(kind, friction=0.2)
    thing = solid(shape, (-6, 0.3, 0.1), velocity=(8, 0, 0), friction=0.2)
    for _ in range(90):
        app.step()
        assert thing.position.y == approx(0.3, abs=0.001)
    expected = 8 * 5 / 7 if isinstance(shape, Sphere) else 8 - 0.2 * G * 1.5
    assert thing.body.velocity.x == approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", FLOORS)
@pytest.mark.parametrize("mover", MOVERS)
def test_tumbled_body_comes_to_rest_on_the_floor_and_sleeps(app, kind, mover):
    floor(kind, rolling_resistance=0.1)
    dice, shape = np.random.default_rng(1), MOVERS[mover]
    things = [
        solid(shape, (x, 2, z), rotation=dice.normal(size=4), angular_velocity=dice.normal(size=3))
        for x, z in product((-4, 0, 4), repeat=2)
    ]
    run(app, 12)
    for thing in things:
        assert thing.body.sleeping
        assert thing.position.y == approx(-lowest_point(shape, thing.transform.rotation), abs=0.002)


@pytest.mark.parametrize("shape", [Cylinder(0.5, 1), CUBE_HULL, Compound([Box(1)])], ids=repr)
def test_stack_of_ten_stands(make_app, shape):
    app = make_app(sleep=False)
    ground()
    for level in range(10):
        top = solid(shape, (0, 0.5 + level, 0), rotation_deg=(0, 17 * level, 0))
    run(app, 10)
    assert top.position == approx((0, 9.5, 0), abs=0.02)


def test_heap_of_every_shape_settles_in_a_mesh_bowl(app):
    solid(terrain(30, 12, lambda x, z: (x * x + z * z) / 6), static=True, rolling_resistance=0.1)
    dice, shapes = np.random.default_rng(2), list(MOVERS.values())
    places = product((-1.4, 0, 1.4), np.arange(3, 14, 1.4), (-1.4, 0, 1.4))
    things = [
        solid(shapes[i % len(shapes)], place, rotation=dice.normal(size=4), rolling_resistance=0.1)
        for i, place in enumerate(places)
    ]
    run(app, 15)
    for thing in things:
        x, y, z = thing.position
        assert y > (x * x + z * z) / 6
        assert thing.body.sleeping


def test_table_stands_on_its_legs_over_what_fits_under_it(app):
    ground()
    legs = [(Cylinder(0.05, 1), (x, -0.5, z)) for x, z in product((-0.9, 0.9), repeat=2)]
    table = solid(Compound([Box((2, 0.1, 2)), *legs]), (0, 1.5, 0))
    ball = solid(Sphere(0.4), (-3, 0.4, 0), velocity=(3, 0, 0))
    run(app, 3)
    assert table.position == approx((0, 1, 0), abs=0.002)
    assert ball.position.x > 3


def test_ball_stays_in_a_closed_room_and_a_real_step_in_a_floor_stops_a_box(app):
    solid(box_mesh((4, 4, 4)), (0, 10, 0), static=True)
    ball = solid(Sphere(0.2), (0, 10, 0), velocity=(30, 21, 13), restitution=0.9)
    solid(Box((4, 1, 4)), (-2, -0.5, 0), static=True, friction=0)
    solid(Box((4, 1, 4)), (2, -0.48, 0), static=True, friction=0)
    puck = solid(Box((1, 0.1, 1)), (-2, 0.05, 0), velocity=(1, 0, 0), lock_rotation=True)
    run(app, 4)
    assert max(map(abs, ball.position - (0, 10, 0))) < 1.81
    assert puck.position.x == approx(-0.5, abs=0.01)


@pytest.mark.parametrize("kind", ["mesh", "hull"])
def test_scaled_kinematic_level_carries_its_load(app, kind):
    shape = box_mesh((1, 1, 1)) if kind == "mesh" else CUBE_HULL
    lift = solid(shape, scale=(6, 0.5, 3), kinematic=True)
    crate = solid(position=(2.4, 0.75, 0))
    run(app, 1)
    lift.body.velocity = (0, 1, 0)
    run(app, 2)
    assert crate.position == approx((2.4, 2.75, 0), abs=0.005)


@pytest.mark.parametrize("heavy", [Box(1), CUBE_HULL], ids=repr)
def test_hundred_times_heavier_body_rests_on_a_light_box(app, heavy):
    ground()
    solid(position=(0, 0.5, 0), mass=1)
    top = solid(heavy, (0, 1.5, 0), mass=100)
    for _ in range(300):
        app.step()
        assert top.position == approx((0, 1.5, 0), abs=0.05)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ConvexHull([(0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1)]), "flat"),
        (lambda: ConvexHull([(0, 0, 0), (1, 0, 0)]), "four points"),
        (lambda: ConvexHull([(0, 0), (1, 0)]), "ConvexHull.points must be a list of points"),
        (lambda: ConvexHull([(0, 0, np.nan)] * 4), "ConvexHull.points.*nan"),
        (lambda: TriangleMesh(np.eye(3), [(0, 1, 3)]), "index 3 of triangle 0 is out of range"),
        (lambda: TriangleMesh(np.eye(3), [(0, 1, -1)]), "TriangleMesh.indices.*-1"),
        (lambda: TriangleMesh(np.eye(3), [(0, 1, 1)]), "no triangle that has an area"),
        (lambda: solid(terrain(1, 1)), "TriangleMesh .* cannot be part of the dynamic"),
        (lambda: Compound([]), "at least one part"),
        (lambda: Compound([Plane()]), "part 0 is a Plane"),
        (lambda: Compound([(Capsule(), (1,))]), "position of part 0"),
        (lambda: Cylinder(0, 1), "Cylinder.radius"),
    ],
)
def test_bad_shape_is_refused_by_name(app, make, words):
    with pytest.raises(InvalidValueError, match=words):
        make()


def test_mesh_cannot_be_made_dynamic_later(app):
    level = solid(terrain(1, 1), kinematic=True)
    with pytest.raises(InvalidValueError, match="TriangleMesh"):
        app.get(level.entity, RigidBody).kinematic = False
    assert level.body.kinematic


def test_degenerate_triangles_are_dropped(app):
    vertices = [(-5, 0, -5), (0, 0, 9), (5, 0, -5), (0, 0, -5)]
    mesh = TriangleMesh(vertices, [(0, 0, 1), (0, 1, 2), (0, 3, 2)])
    solid(mesh, static=True)
    ball = solid(Sphere(0.5), (0, 2, 0))
    run(app, 2)
    assert mesh.indices.tolist() == [[0, 1, 2]]
    assert ball.position == approx((0, 0.5, 0), abs=0.001)


THIN = [Box((2, 0.05, 0.3)), Capsule(0.03, 2), Cylinder(0.15, 0.02), Box((1, 0.02, 1))]


def throw(shape):
    """Forty at the floor, which do not meet each other."""
    dice = np.random.default_rng(0)
    return [
        solid(
            shape,
            dice.uniform((-2, 2, -2), (2, 4, 2)),
            rotation=dice.normal(size=4),
            velocity=(0, -dice.uniform(0, 12), 0),
            angular_velocity=dice.normal(size=3) * 5,
            collision_layer=2,
            collision_mask=1,
        )
        for _ in range(40)
    ]


@pytest.mark.parametrize("kind", ["plane", "mesh", "tiles", "mesh tiles"])
@pytest.mark.parametrize("shape", THIN, ids=repr)
def test_thin_things_thrown_at_the_floor_end_up_lying_on_it(app, kind, shape):
    floor(kind, rolling_resistance=0.1)
    things = throw(shape)
    run(app, 10)
    for thing in things:
        assert thing.position.y == approx(-lowest_point(shape, thing.transform.rotation), abs=0.002)
        assert thing.body.velocity.length < 0.1


@pytest.mark.parametrize("facets", [32, 128, 512])
@pytest.mark.parametrize("speed", [5, 20])
def test_ball_loses_no_more_in_a_loop_than_the_facets_take(make_app, facets, speed):
    app, angles = make_app(gravity=(0, 0, 0)), np.arange(facets) * (2 * pi / facets)
    vertices = [(3 * sin(a), -3 * cos(a), z) for a in angles for z in (-2, 2)]
    strip = [(i + np.arange(3)) % len(vertices) for i in range(len(vertices))]
    solid(TriangleMesh(vertices, strip), static=True, friction=0)
    ball = solid(Sphere(0.25), (0, -2.73, 0), velocity=(speed, 0, 0))
    while ball.position.y < 2 or ball.position.x > 0:  # half a lap
        app.step()
        assert app.time.frame < 300
    kept = cos(2 * pi / facets) ** (facets / 2 + 2)
    assert ball.body.velocity.length > 0.95 * kept * speed


@pytest.mark.parametrize("shape", THIN, ids=repr)
def test_thin_things_do_not_slice_through_bumpy_ground(app, shape):
    solid(terrain(100, 40, lambda x, z: 0.2 * np.sin(2 * x) * np.cos(3 * z)), static=True)
    things = throw(shape)
    run(app, 5)
    assert min(thing.position.y for thing in things) > -0.2
