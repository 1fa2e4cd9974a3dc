"""Distance and Spring: one free row. With d from b's anchor to a's, and n = d / |d|:

    position = |d|        J = [n, r_a x n, -n, -r_b x n]

A Distance keeps it within limits. A Spring pushes with -k (|d| - rest) - c d|d|/dt.
"""

from ...kernel.jit import inlined
from ...kernel.lanes import select
from ...kernel.vec import AXES, TINY, dot, length
from ...maths import Vec3
from .rows import Stance, pull_row
from .state import JointBatch, Row

_SHORTEST = 0.01  # m; below this, the turning of the line between the anchors is not followed
_UNSTABLE = 2.0  # the wobble, in rad² for a sub-step, at which a chain zigzags without end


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


@inlined
def steadying_impulse(batch: JointBatch, velocity: Vec3, substep: float, again: bool) -> Vec3:
    """Damps a's sideways `velocity` relative to b, if the link is so taut that it would zigzag.

    A tension T pulls a body back into line like a spring of T / |d|, which the sub-steps follow
    only while it is soft. The excess is taken implicitly; in further passes, only a great one.
    """
    row, inverse_mass = batch.rows[0], batch.a.inverse_mass + batch.b.inverse_mass
    wobble = -row.impulse * substep * inverse_mass / max(row.position, _SHORTEST)
    excess = max(wobble / (_UNSTABLE if again else 0.25 * _UNSTABLE) - 1.0, 0.0)
    sideways = velocity - row.direction * dot(row.direction, velocity)
    return sideways * (-excess / max((1.0 + excess) * inverse_mass, TINY))
