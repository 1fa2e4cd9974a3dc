"""Finite rotations, and how a free body tumbles.

No sine or arc tangent is called: they differ between C libraries. An angle is halved until a
short series is exact, and then doubled again.
"""

from math import pi

from ..kernel.jit import inlined, routine
from ..kernel.lanes import select, sqrt
from ..kernel.vec import TINY, apply, compose, cross, dot, imaginary, length, sign, unit_quat
from ..maths import Quat, Vec3
from .state import Body

_SMALL_TURN = 0.25  # rad; below this the series are good to float32's precision
_HALVINGS = 4  # take half a turn down to less than that
_MIDPOINT_ITERATIONS = 3  # each shrinks the error by about the angle turned
_MOST_SLICES = 16  # of a step, for a body that spins quickly


@inlined
def turned(rotation: Quat, turn: Vec3) -> Quat:
    """The rotation after a turn about an axis in the world, by as many radians as it is long."""
    halvings = 0
    while dot(turn, turn) > _SMALL_TURN * _SMALL_TURN:
        turn *= 0.5
        halvings += 1
    square = dot(turn, turn)
    tangent = turn * (0.5 + square * (1.0 / 24.0 + square / 240.0))  # of half the angle
    step = Quat(tangent.x, tangent.y, tangent.z, 1.0)
    for _ in range(halvings):
        step = compose(step, step)
        step = unit_quat(imaginary(step), step.w)
    result = compose(step, rotation)
    return unit_quat(imaginary(result), result.w)


@inlined
def nudged(rotation: Quat, turn: Vec3) -> Quat:
    """Like `turned`, but without a branch, for lanes. Exact up to about a radian."""
    square = dot(turn, turn)
    tangent = turn * (0.25 + square * (1.0 / 192.0 + square / 7680.0))  # of a quarter of the angle
    twice = tangent * 2.0
    result = compose(Quat(twice.x, twice.y, twice.z, 1.0 - dot(tangent, tangent)), rotation)
    return unit_quat(imaginary(result), result.w)


@routine
def angle_of(sine: float, cosine: float) -> float:
    """atan2."""
    x, factor = abs(cosine), 1.0
    for _ in range(_HALVINGS):
        x += sqrt(sine * sine + x * x)
        factor *= 2.0
    tangent = sine / max(x, TINY)
    square = tangent * tangent
    angle = tangent * (factor * (1.0 - square * (1.0 / 3.0 - square / 5.0)))
    return select(cosine < 0.0, pi * sign(sine) - angle, angle)


@routine
def turn_of(rotation: Quat) -> Vec3:
    """The shortest turn that makes this rotation: the inverse of `turned`."""
    part, w, factor = imaginary(rotation) * sign(rotation.w), abs(rotation.w), 2.0
    for _ in range(_HALVINGS):
        w += sqrt(dot(part, part) + w * w)
        factor *= 2.0
    tangent = part / w
    square = dot(tangent, tangent)
    return tangent * (factor * (1.0 - square * (1.0 / 3.0 - square / 5.0)))


@routine
def tumble(body: Body, spin: Vec3, dt: float) -> tuple[Vec3, Vec3]:
    """Advance Euler's equations, I dw/dt = Iw x w, in the body's own frame.

    Returns the spin after `dt` and its mean over `dt`. The implicit midpoint rule keeps both the
    energy and the size of the angular momentum.
    """
    inertia, inverse, start = body.own_inertia, body.own_inverse_inertia, spin
    energy, turn_left = dot(spin, apply(inertia, spin)), length(spin) * dt
    slices = 1
    while turn_left > _SMALL_TURN * slices and slices < _MOST_SLICES:
        slices += 1
    half_slice = 0.5 * min(dt / slices, _SMALL_TURN / max(length(spin), TINY))
    total = spin * 0.0
    for _ in range(slices):
        middle = spin
        for _ in range(_MIDPOINT_ITERATIONS):
            middle = spin + apply(inverse, cross(apply(inertia, middle), middle)) * half_slice
        spin = middle * 2.0 - spin
        total += middle
    # The iterations may not converge for an inertia that no real solid has.
    gained = dot(spin, apply(inertia, spin)) / max(energy, TINY)
    if not gained < 2.0:
        return start, start
    return spin / sqrt(max(gained, 1.0)), total / slices
