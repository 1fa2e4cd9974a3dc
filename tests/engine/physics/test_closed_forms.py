"""The simulation against results from mechanics, at three step rates."""

from math import atan, cos, degrees, exp, pi, radians, sin, sqrt

import pytest
from gambol.components import Box, Capsule, Sphere
from gambol.engine import Quat, Vec3
from pytest import approx

from support.bodies import (
    CUBE,
    RATES,
    TOLERANCE,
    G,
    angular_momentum,
    ground,
    kinetic_energy,
    run,
    solid,
)

pytestmark = pytest.mark.parametrize("hz", RATES)

SHAPES = {"sphere": Sphere(0.5), "box": CUBE, "capsule": Capsule(0.3, 1.4)}


def slope(angle_deg, kind, **surface):
    """Ground through the origin that falls toward +X, and its normal and downhill direction."""
    tilt = Quat.from_euler_deg(0, 0, -angle_deg)
    normal = tilt * (0, 1, 0)
    if kind == "plane":
        ground(normal, **surface)
    else:
        solid(Box((200, 2, 20)), -normal, static=True, rotation=tilt, **surface)
    return tilt, normal, tilt * (1, 0, 0)


def test_free_fall(make_app, hz):
    app = make_app(fixed_hz=hz)
    ball = solid(Sphere(0.5), (0, 100, 0))
    run(app, 1)
    assert ball.body.velocity.y == approx(-G, rel=1e-4)
    assert 100 - ball.position.y == approx(G / 2, rel=0.005)


def peaks(app, ball, seconds):
    found, rising = [], False
    for _ in range(round(seconds / app.time.fixed_dt)):
        before = ball.position.y
        app.step()
        if rising and ball.body.velocity.y <= 0:
            found.append(max(before, ball.position.y) - 0.5)
        rising = ball.body.velocity.y > 0
    return found


@pytest.mark.parametrize("shape", ["sphere", "box"])
@pytest.mark.parametrize(("restitution", "height"), [(0.5, 4), (0.8, 2), (0.9, 5.3)])
def test_bounce_reaches_restitution_squared_of_the_drop(make_app, hz, shape, restitution, height):
    app = make_app(fixed_hz=hz)
    ground()
    ball = solid(SHAPES[shape], (0, height + 0.5, 0), restitution=restitution)
    travel = sqrt(2 * G * height) / hz
    assert peaks(app, ball, 3)[0] == approx(restitution**2 * height, abs=travel)


@pytest.mark.parametrize("height", [0.3, 1, 2.77, 10])
def test_elastic_ball_never_gains_height(make_app, hz, height):
    app = make_app(fixed_hz=hz)
    ground()
    ball = solid(Sphere(0.5), (0, height + 0.5, 0), restitution=1)
    heights = [height, *peaks(app, ball, 20)]
    assert len(heights) > 3
    assert heights == sorted(heights, reverse=True)
    assert heights[1] > height - sqrt(2 * G * height) / hz


@pytest.mark.parametrize("kind", ["plane", "box"])
@pytest.mark.parametrize("friction", [0.2, 0.5, 0.8])
def test_block_holds_below_the_friction_angle(make_app, hz, kind, friction):
    app = make_app(fixed_hz=hz, sleep=False)
    tilt, normal, _ = slope(degrees(atan(friction)) * 0.98, kind, friction=friction)
    block = solid(Box((1, 0.5, 1)), normal * 0.25, rotation=tilt, friction=friction)
    run(app, 5)
    assert block.position.distance(normal * 0.25) < 0.01
    assert block.body.velocity.length < 1e-3


@pytest.mark.parametrize("kind", ["plane", "box"])
@pytest.mark.parametrize(("friction", "excess_deg"), [(0.2, 10), (0.5, 1), (0.5, 15), (0, 20)])
def test_block_slides_above_the_friction_angle(make_app, hz, kind, friction, excess_deg):
    app = make_app(fixed_hz=hz)
    angle = atan(friction) + radians(excess_deg)
    tilt, normal, downhill = slope(degrees(angle), kind, friction=friction)
    turned = tilt * Quat.from_euler_deg(0, 30, 0)
    block = solid(Box((2, 0.5, 0.7)), normal * 0.25, rotation=turned, friction=friction)
    run(app, 2)
    speed = 2 * G * (sin(angle) - friction * cos(angle))
    assert block.body.velocity.distance(downhill * speed) < TOLERANCE[hz] * speed


def test_friction_mixes_by_geometric_mean(make_app, hz):
    app = make_app(fixed_hz=hz)
    ground(friction=0.8)
    block = solid(Box((1, 0.2, 1)), (0, 0.1, 0), friction=0.2, velocity=(3, 0, 4))
    run(app, 3)
    assert (block.position * (1, 0, 1)).length == approx(25 / (2 * 0.4 * G), rel=TOLERANCE[hz])


@pytest.mark.parametrize("kind", ["plane", "box"])
@pytest.mark.parametrize(("angle_deg", "radius"), [(2, 0.5), (10, 0.5), (30, 0.5), (25, 0.05)])
def test_sphere_rolls_at_five_sevenths(make_app, hz, kind, angle_deg, radius):
    app = make_app(fixed_hz=hz)
    _, normal, downhill = slope(angle_deg, kind)
    ball = solid(Sphere(radius), normal * radius)
    run(app, 2)
    speed = 2 * 5 / 7 * G * sin(radians(angle_deg))
    assert ball.body.velocity.dot(downhill) == approx(speed, rel=TOLERANCE[hz])
    assert ball.body.angular_velocity.z == approx(-speed / radius, rel=TOLERANCE[hz])


def test_capsule_rolls_by_its_own_inertia(make_app, hz):
    app = make_app(fixed_hz=hz)
    _, normal, downhill = slope(15, "box")
    log = solid(Capsule(0.25, 2.5), normal * 0.25, rotation_deg=(90, 0, 0))
    run(app, 2)
    cylinder, caps = pi * 0.25**2 * 2, 4 / 3 * pi * 0.25**3
    inertia = (cylinder / 2 + caps * 2 / 5) / (cylinder + caps)  # in units of m r²
    speed = 2 * G * sin(radians(15)) / (1 + inertia)
    assert log.body.velocity.dot(downhill) == approx(speed, rel=TOLERANCE[hz])


def test_skidding_ball_ends_up_rolling_at_five_sevenths_of_its_speed(make_app, hz):
    app = make_app(fixed_hz=hz)
    ground()
    ball = solid(Sphere(0.5), (0, 0.5, 0), velocity=(7, 0, 0))
    run(app, 2)
    assert ball.body.velocity.x == approx(5, rel=0.005)


def test_rolling_resistance_slows_a_ball_and_stops_it(make_app, hz):
    app = make_app(fixed_hz=hz)
    ground()
    ball = solid(
        Sphere(0.5),
        (0, 0.5, 0),
        rolling_resistance=0.1,
        velocity=(3, 0, 0),
        angular_velocity=(0, 0, -6),
    )
    run(app, 2)
    assert 3 - ball.body.velocity.x == approx(2 * 5 / 7 * 0.1 * G, rel=TOLERANCE[hz])
    run(app, 4)
    assert ball.body.sleeping


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
@pytest.mark.parametrize("target", SHAPES)
@pytest.mark.parametrize("missile", SHAPES)
def test_off_centre_hit_keeps_momentum(make_app, hz, missile, target, restitution):
    app = make_app(fixed_hz=hz, gravity=(0, 0, 0))
    things = [
        solid(
            SHAPES[missile], (-2, 1.35, 0.2), mass=2, velocity=(5, 0, 0), restitution=restitution
        ),
        solid(SHAPES[target], (0, 1, 0), mass=5, rotation_deg=(20, 30, 10)),
    ]
    spin_before = sum(map(angular_momentum, things), Vec3())
    run(app, 1)
    assert things[1].body.angular_velocity.length > 0.1
    assert sum((t.body.velocity * t.body.mass for t in things), Vec3()).distance((10, 0, 0)) < 1e-3
    spin_after = sum(map(angular_momentum, things), Vec3())
    assert spin_after.distance(spin_before) < TOLERANCE[hz] * spin_before.length
    assert sum(map(kinetic_energy, things)) <= 25 * 1.001


def test_equal_elastic_balls_exchange_velocities(make_app, hz):
    app = make_app(fixed_hz=hz, gravity=(0, 0, 0))
    cue = solid(Sphere(0.5), (-2.03, 0, 0), velocity=(3, 0, 0), restitution=1)
    other = solid(Sphere(0.5))
    run(app, 1)
    assert (cue.body.velocity.x, other.body.velocity.x) == approx((0, 3), abs=0.01)


def test_damping_decays_exponentially(make_app, hz):
    app = make_app(fixed_hz=hz, gravity=(0, 0, 0))
    cube = solid(
        velocity=(4, 0, 0), angular_velocity=(0, 4, 0), linear_damping=1, angular_damping=0.5
    )
    run(app, 2)
    assert cube.body.velocity.x == approx(4 * exp(-2), rel=0.01)
    assert cube.body.angular_velocity.y == approx(4 * exp(-1), rel=0.01)


@pytest.mark.parametrize("rate", [0.3, 1, 1.4])
def test_box_keeps_its_place_on_a_turntable(make_app, hz, rate):
    app = make_app(fixed_hz=hz)
    table = solid(Box((8, 1, 8)), (0, -0.5, 0), kinematic=True, angular_velocity=(0, rate, 0))
    box = solid(Box((0.6, 0.6, 0.6)), (2, 0.3, 0))
    run(app, 2)  # friction brings it up to speed

    def place():
        return table.transform.rotation.inverse() * box.position

    start = place()
    run(app, 3)
    assert place().distance(start) < 0.005
    assert box.body.angular_velocity.y == approx(rate, rel=0.01)


def test_free_body_flips_about_its_middle_axis_and_keeps_its_momentum(make_app, hz):
    app = make_app(fixed_hz=hz, gravity=(0, 0, 0))
    book = solid(Box((0.2, 1, 2)), angular_velocity=(0.05, 5, 0))
    momentum, energy, lowest = angular_momentum(book), kinetic_energy(book), 1
    for _ in range(5 * hz):
        app.step()
        lowest = min(lowest, book.transform.up.y)
    assert lowest < -0.9
    assert angular_momentum(book).distance(momentum) < 0.01 * momentum.length
    assert energy * 0.99 < kinetic_energy(book) < energy * 1.001
