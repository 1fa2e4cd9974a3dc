"""BallSocket: the anchors coincide. With u_a and u_b the axis in each frame, it may also limit

swing = the angle between u_a and u_b        J = [0, s, 0, -s],  s = unit(u_b x u_a)
twist = the angle about the axis             J = [0, t, 0, -t],  t = (u_a + u_b) / (1 + u_a . u_b)
"""

from ...kernel.jit import inlined
from ...kernel.vec import cross, dot, length, turn, unit
from ..rotation import angle_of
from .rows import Stance, frames, lock_anchors, turn_row, twist_of
from .state import JointBatch

_FOLDED = 0.05  # twist has no meaning once the axis has swung right round


@inlined
def ball_socket_rows(batch: JointBatch, stance: Stance) -> None:
    lock_anchors(batch, stance)
    if batch.row_count > 3:
        a, b = frames(batch)
        axis_a, axis_b = turn(a, batch.axes.x), turn(b, batch.axes.x)
        across, cosine = cross(axis_b, axis_a), dot(axis_a, axis_b)
        about = (axis_a + axis_b) / max(1.0 + cosine, _FOLDED)
        turn_row(batch, batch.rows[3], unit(across), angle_of(length(across), cosine))
        turn_row(batch, batch.rows[4], about, twist_of(batch, a, b))
