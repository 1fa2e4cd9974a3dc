"""Makes a joint stiffer under load, and gives it the passes that this takes.

Its strain x is how far its load would move its two bodies in a sub-step, in units of the strain at
which it starts to stiffen. Beyond that, its give grows only as 4 x^(1/4) - 3. So it is x^(3/4)
times as stiff, and needs as many times the passes to stay stable. The give depends on the present
load alone: a joint that stayed stiff while it was unloaded would return more energy than it took.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import select, sqrt, widened
from ...kernel.vec import ZERO, apply, clamp, dot, length, same
from ...maths import Vec3
from ..columns import HINGE
from ..settings import JointTuning
from .state import JointBatch


@routine
def locked_twist(batch: JointBatch) -> Vec3:
    """The angular impulse with which its locks keep the bodies from turning."""
    twist = widened(ZERO)
    for index in range(batch.lock_count):
        lock = batch.rows[index]
        twist += select(same(lock.direction, ZERO), lock.lever_a * lock.impulse, ZERO)
    return twist


@inlined
def _strain(tuning: JointTuning, batch: JointBatch, substep: float) -> tuple[float, float, float]:
    """Returns x; x within the range in which it stiffens; and the fourth root of that."""
    inverse_mass = batch.a.inverse_mass + batch.b.inverse_mass
    moved = length(batch.pushed) * inverse_mass
    if batch.kind >= HINGE:  # a radian counts as a metre
        twist = locked_twist(batch)
        turned = apply(batch.a.inverse_inertia, twist) + apply(batch.b.inverse_inertia, twist)
        moved = max(moved, length(turned))
    strain = moved * (substep / tuning.first_strain)
    within = clamp(strain, 1.0, tuning.last_strain / tuning.first_strain)
    return strain, within, sqrt(sqrt(within))


@inlined
def softness_of(tuning: JointTuning, batch: JointBatch, substep: float) -> float:
    strain, within, root = _strain(tuning, batch, substep)
    give = 4.0 * root - 3.0 + (strain - within) * root / within
    return tuning.softness * max(give, 1.0) / max(strain, 1.0)


@inlined
def soften(tuning: JointTuning, batch: JointBatch, count: int, substep: float) -> None:
    softness = softness_of(tuning, batch, substep)
    own_linear = batch.pushed * (batch.a.inverse_mass + batch.b.inverse_mass)
    for index in range(count):
        row = batch.rows[index]
        own_speed = dot(row.lever_a, batch.a.spun) + dot(row.lever_b, batch.b.spun)
        row.give = softness * (own_speed + dot(row.direction, own_linear))


@inlined
def count_passes(tuning: JointTuning, batch: JointBatch, substep: float) -> None:
    """Without strain there are two, of which one relaxes."""
    _, within, root = _strain(tuning, batch, substep)
    batch.passes = max(2.0 * within / root - 1.0, batch.passes * tuning.pass_memory)
