"""Hinge: the anchors coincide, and so do the axes u_a and u_b. For p each of b's other two axes:

lock:  p . (u_b x u_a) = 0        J = [0, p, 0, -p]
free:  the angle about the axis   J = [0, u_a, 0, -u_a]
"""

from math import tau

from ...kernel.jit import inlined
from ...kernel.vec import cross, dot, rounded, turn
from .rows import Stance, frames, lock_anchors, turn_row, twist_of
from .state import JointBatch


@inlined
def hinge_rows(batch: JointBatch, stance: Stance) -> None:
    lock_anchors(batch, stance)
    a, b = frames(batch)
    axis = turn(a, batch.axes.x)
    error = cross(turn(b, batch.axes.x), axis)
    for index in range(1, 3):
        across = turn(b, batch.axes[index])
        turn_row(batch, batch.rows[2 + index], across, dot(across, error))
    twist = twist_of(batch, a, b)
    batch.angle = twist + tau * rounded((batch.angle - twist) / tau)  # counts whole turns
    turn_row(batch, batch.rows[5], axis, batch.angle)
