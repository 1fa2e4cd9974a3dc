"""Prismatic: the frames agree. With d from b's anchor to a's, and p each of b's three axes:

    position = p . d        J = [p, r_a x p, -p, -(r_b + d) x p]

That is locked across the joint's axis, and free along it.
"""

from ...kernel.jit import inlined
from ...kernel.vec import cross, dot, turn
from .rows import Stance, frames, lock_frames, set_row
from .state import JointBatch


@inlined
def prismatic_rows(batch: JointBatch, stance: Stance) -> None:
    lock_frames(batch, 0)
    frame, arm_b = frames(batch)[1], batch.b.arm + stance.gap
    for index in range(3):
        row, direction = batch.rows[5 - index], turn(frame, batch.axes[index])
        set_row(batch, row, direction, cross(batch.a.arm, direction), cross(arm_b, direction))
        row.position, row.curve = dot(stance.gap, direction), 0.0
