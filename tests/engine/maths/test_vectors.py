from math import cos, radians, sin

import numpy as np
import pytest
from gambol.engine import Quat, Vec2, Vec3
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

numbers = st.floats(-100, 100)
vectors = st.builds(Vec3, numbers, numbers, numbers)
angles = st.tuples(st.floats(-89, 89), st.floats(-179, 179), st.floats(-179, 179))
rotations = angles.map(Quat.from_euler_deg)


@pytest.mark.parametrize("value", [Vec2(1, 2), Vec3(1, 2, 3), Quat()])
def test_assignment_raises(value):
    for name in "x", "anything":
        with pytest.raises(AttributeError):
            setattr(value, name, 5)


@given(vectors, vectors, numbers)
def test_algebra_agrees_with_numpy(a, b, k):
    x, y = np.array(a), np.array(b)
    pairs = [
        (a + b, x + y),
        (tuple(a) - b, x - y),
        (k * a, k * x),
        (a * b, x * y),
        (-a / 4, -x / 4),
    ]
    pairs += [(a.cross(b), np.cross(x, y)), (a.lerp(b, 0.25), 0.75 * x + 0.25 * y)]
    for ours, theirs in pairs:
        assert type(ours) is Vec3
        assert ours == approx(theirs, abs=1e-9)
    assert (a.dot(b), a.length) == approx((x @ y, np.linalg.norm(x)), abs=1e-9)


def test_vec2():
    a = Vec2(3, 4)
    assert (a.length, a.dot((1, 1)), Vec2(1, 0).cross((0, 1)), a.distance((0, 0))) == (5, 7, 1, 5)
    assert ((1, 1) + 2 * a, (1, 1) - a, a.lerp((5, 0), 0.5)) == ((7, 9), (-2, -3), (4, 2))
    assert (a.normalized(), Vec2().normalized()) == ((0.6, 0.8), (0, 0))


@given(angles, vectors)
def test_euler_angles_mean_ry_rx_rz(angles, v):
    (cx, sx), (cy, sy), (cz, sz) = ((cos(radians(a)), sin(radians(a))) for a in angles)
    rx = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    ry = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    rz = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    assert Quat.from_euler_deg(*angles) * v == approx(ry @ rx @ rz @ v, abs=1e-9)
    assert Quat.from_euler_deg(angles).to_euler_deg() == approx(angles, abs=1e-6)


@pytest.mark.parametrize("pitch", [90, -90])
def test_euler_angles_survive_gimbal_lock(pitch):
    rotation = Quat.from_euler_deg(pitch, 40, 25)
    assert Quat.from_euler_deg(rotation.to_euler_deg()).angle_to(rotation) < 1e-6


@given(rotations, rotations, vectors, st.floats(0, 1))
def test_rotations_compose_invert_and_interpolate_evenly(a, b, v, fraction):
    assert (a * b) * v == approx(a * (b * v), abs=1e-9)
    assert a.inverse() * (a * v) == approx(v, abs=1e-9)
    between, whole = a.slerp(b, fraction), a.angle_to(b)
    assert (a.angle_to(between), between.angle_to(b)) == approx(
        (fraction * whole, (1 - fraction) * whole), abs=1e-6
    )


@given(rotations)
def test_looking_along_recovers_a_rotation_from_its_axes(q):
    assert Quat.looking_along(q * (0, 0, -1), q * (0, 1, 0)).angle_to(q) < 1e-6
