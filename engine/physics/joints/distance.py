"""Distance and Spring: one free row. With d from b's anchor to a's, and n = d / |d|:

    position = |d|        J = [n, r_a x n, -n, -r_b x n]

A Distance keeps it within limits. A Spring pushes with -k (|d| - rest) - c d|d|/dt.
"""

from ...kernel.jit import inlined
from ...kernel.lanes import select
from ...kernel.vec import AXES, TINY, dot, length
from .rows import Stance, pull_row
from .state import JointBatch, Row

_SHORTEST = 0.01  # m; below this, the turning of the line between the anchors is not followed


@inlined
def distance_rows(batch: JointBatch, stance: Stance) -> None:
    row, span = batch.rows[0], length(stance.gap)
    direction = select(span > TINY, stance.gap / span, AXES.y)
    pull_row(batch, row, direction, stance)
    along = dot(stance.speed, direction)
    row.curve += (dot(stance.speed, stance.speed) - along * along) / max(span, _SHORTEST)


@inlined
def spring_impulse(batch: JointBatch, row: Row, free_speed: float, substep: float) -> float:
    """The rest length is `row.high`. It can push as well as pull if `row.low` is positive.

    A soft spring takes its force from the present length, which loses no energy. A stiff one looks
    ahead to the next, which would damp a soft one too much but cannot blow up.
    """
    stretch = row.position - row.high
    stiff = batch.stiffness * substep * substep
    ahead = stiff / max(stiff + row.mass, TINY)
    drag = ahead * stiff + batch.damping * substep
    impulse = -(batch.stiffness * substep * stretch + drag * free_speed)
    impulse *= row.mass / max(row.mass + drag, TINY)
    return select(row.low > 0.0, impulse, select(stretch > 0.0, min(impulse, 0.0), 0.0))
