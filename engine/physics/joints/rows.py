"""The rows that kinds of joint have in common. `state.py` says what a row is."""

from typing import NamedTuple

from ...kernel.jit import inlined, routine
from ...kernel.lanes import widened
from ...kernel.vec import AXES, ZERO, apply, compose, cross, dot, imaginary, sign, undone
from ...maths import Quat, Vec3
from ..rotation import angle_of
from .state import JointBatch, Row


class Stance(NamedTuple):
    """How the two ends stand now, in world axes."""

    gap: Vec3  # from b's anchor to a's
    speed: Vec3  # at which that changes
    curve: Vec3  # the acceleration that it has from the arms' turning


@routine
def set_row(batch: JointBatch, row: Row, direction: Vec3, lever_a: Vec3, lever_b: Vec3) -> None:
    row.direction, row.lever_a, row.lever_b = direction, lever_a, lever_b
    row.spin_a = apply(batch.a.inverse_inertia, lever_a)
    row.spin_b = apply(batch.b.inverse_inertia, lever_b)


@inlined
def pull_row(batch: JointBatch, row: Row, direction: Vec3, stance: Stance) -> None:
    """The gap between the anchors, along a unit direction."""
    set_row(batch, row, direction, cross(batch.a.arm, direction), cross(batch.b.arm, direction))
    row.position, row.curve = dot(stance.gap, direction), dot(stance.curve, direction)


@routine
def turn_row(batch: JointBatch, row: Row, about: Vec3, angle: float) -> None:
    set_row(batch, row, widened(ZERO), about, about)
    row.position, row.curve = angle, 0.0


@inlined
def lock_anchors(batch: JointBatch, stance: Stance) -> None:
    """The first three rows: the anchors coincide."""
    for axis in range(3):
        pull_row(batch, batch.rows[axis], widened(AXES[axis]), stance)


@routine
def lock_frames(batch: JointBatch, first: int) -> None:
    """Three rows: the frames agree."""
    a, b = frames(batch)
    apart = compose(a, undone(b))
    error = imaginary(apart) * (2.0 * sign(apart.w))
    for axis in range(3):
        turn_row(batch, batch.rows[first + axis], widened(AXES[axis]), error[axis])


@routine
def frames(batch: JointBatch) -> tuple[Quat, Quat]:
    return compose(batch.a.rotation, batch.a.frame), compose(batch.b.rotation, batch.b.frame)


@inlined
def twist_of(batch: JointBatch, a: Quat, b: Quat) -> float:
    """The angle of frame a about the joint's axis, from -pi to pi."""
    apart = compose(undone(b), a)
    return 2.0 * angle_of(dot(imaginary(apart), batch.axes.x) * sign(apart.w), abs(apart.w))
