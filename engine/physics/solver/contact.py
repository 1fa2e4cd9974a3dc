"""The contact constraint. At each point, with s the speed at which its gap opens:

    gap >= 0        impulse >= 0        impulse * (s + bias) = 0

While the gap is open, the bias lets it close within one sub-step and no further. In overlap the
contact is a stiff, overdamped spring. `batch.py` has the Jacobian.
"""

from typing import NamedTuple

from ...kernel.jit import inlined, routine
from ...kernel.lanes import select, widened
from ...kernel.vec import ZERO
from ...maths import Vec3
from ..state import World
from .batch import Batch, Row
from .friction import apply_friction
from .pair import Pair, load_of, loaded, opening, relative, rock_of, rocked


class Spring(NamedTuple):
    """A damped spring, integrated implicitly over one sub-step."""

    rate: float  # 1/s; the part of an overlap that it asks to remove in a second
    firmness: float  # the part of the rigid impulse that it gives
    per_substep: float  # 1/s; one over the sub-step


@routine
def push_apart(world: World, spring: Spring) -> None:
    """The pass before the bodies move. It gives them the speed that removes overlap."""
    fastest = world.tuning.contacts.push_speed
    for index in range(world.batch_count):
        batch = world.batches[index]
        a, b = world.motions[batch.a], world.motions[batch.b]
        pair = Pair(a.linear, a.angular, b.linear, b.angular)
        slip, spin = relative(batch, pair)
        rock, load = rock_of(slip, spin), widened(ZERO)
        for point in range(batch.point_count):
            row = batch.rows[point]
            is_open = row.gap > 0.0
            bias = select(is_open, row.gap * spring.per_substep, max(row.gap * spring.rate, -fastest))
            rigid = row.impulse - row.mass * (opening(row, rock) + bias)
            rock, load = _settle(batch, row, rock, load, rigid * select(is_open, 1.0, spring.firmness))
        a.linear, a.angular, b.linear, b.angular = loaded(batch, pair, load)


@routine
def relax(world: World, spring: Spring, time: float) -> None:
    """The pass after they have moved. It takes that speed out again, and applies friction."""
    for index in range(world.batch_count):
        batch = world.batches[index]
        a, b = world.motions[batch.a], world.motions[batch.b]
        shift, turn = relative(batch, Pair(a.shift, a.turn, b.shift, b.turn))
        moved = rock_of(shift, turn)
        pair = Pair(a.linear, a.angular, b.linear, b.angular)
        slip, spin = relative(batch, pair)
        rock, load, pressure = rock_of(slip, spin), widened(ZERO), widened(0.0)
        for point in range(batch.point_count):
            row = batch.rows[point]
            row.gap = row.first_gap + opening(row, moved)  # first order: no collision test needed
            speed = opening(row, rock) + max(row.gap, 0.0) * spring.per_substep
            rock, load = _settle(batch, row, rock, load, row.impulse - row.mass * speed)
            row.peak = max(row.peak, row.impulse)
            pressure += row.impulse
        pair = apply_friction(batch, pair, slip, spin, load, pressure, time)
        a.linear, a.angular, b.linear, b.angular = pair


@routine
def bounce(world: World, batch: Batch) -> None:
    """Send each point that hit away at its speed of approach, times the restitution.

    That speed is from before gravity was added, so a ball never gains height. These impulses are
    not kept: the next step must not start from them.
    """
    tuning = world.tuning.contacts
    a, b = world.motions[batch.a], world.motions[batch.b]
    pair = Pair(a.linear, a.angular, b.linear, b.angular)
    slip, spin = relative(batch, pair)
    rock, load = rock_of(slip, spin), widened(ZERO)
    for point in range(batch.point_count):
        row = batch.rows[point]
        hit = (row.peak > 0.0) & (opening(row, batch.approach) < -tuning.bounce_threshold)
        row.mass, row.impulse = select(hit & (batch.restitution > 0.0), row.mass, 0.0), 0.0
    for _ in range(tuning.bounce_iterations if batch.point_count > 1 else 1):
        for point in range(batch.point_count):
            row = batch.rows[point]
            speed = opening(row, rock + batch.approach * batch.restitution)
            rock, load = _settle(batch, row, rock, load, row.impulse - row.mass * speed)
    a.linear, a.angular, b.linear, b.angular = loaded(batch, pair, load)


@inlined
def _settle(batch: Batch, row: Row, rock: Vec3, load: Vec3, impulse: float) -> tuple[Vec3, Vec3]:
    """Make `impulse` the point's total, if it pushes, and add the difference to the load."""
    impulse = max(impulse, 0.0)
    change, row.impulse = load_of(row, impulse - row.impulse), impulse
    return rock + rocked(batch, change), load + change
