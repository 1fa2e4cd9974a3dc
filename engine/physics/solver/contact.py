"""The contact constraint. At each point, with s the speed at which its gap opens:

    impulse >= 0        s + bias >= 0        impulse * (s + bias) = 0

While the gap is open, the bias lets it close within one sub-step and no further. In overlap the
contact is a stiff, overdamped spring. `batch.py` has the Jacobian.

Contacts are solved one after another, but the points of one contact all at once: each proposes the
impulse that it would need if it were alone, and one factor scales the proposals to leave the least
error. Taking the points in turn would load the first one most, and set a tall stack swaying.

In a deep stack the warm start sums up speeds and overlaps over many sub-steps, and that lag feeds
its slowest vibration. This dies down only if, in one sub-step,

    (times that a speed is corrected) * softness > rate * h

So two passes allow a stiffness of sqrt(2) / tau, or 0.225. Any less than 0.22 lets a tower of small
blocks buckle. To have a margin, the first pass overshoots a little when it corrects a slow speed.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import lane_bits, select, widened
from ...kernel.layout import CACHE_LINE, prefetch
from ...kernel.vec import ZERO, clamp, dot
from ...maths import Vec3
from ..state import World
from .batch import Batch, Row, bytes_in_use
from .friction import apply_friction
from .pair import Pair, load_of, loaded, opening, relative, rock_of, rocked
from .prepare import store_impulses


@routine
def push_apart(world: World, hand: int, start: int, end: int) -> None:
    """The pass before the bodies move. It gives them the speed that removes overlap.

    Only contacts that are on the move need friction here too: without it a landing would skid.
    At rest the warm start holds, and more friction would make a heap that is jammed creep.
    """
    tuning, rate = world.tuning.contacts, world.substep.rate
    per_substep, time = _clock(world)
    for index in range(start, end):
        batch = _next_batch(world, index, end)
        a, b = world.motions[batch.a], world.motions[batch.b]
        pair = Pair(a.linear, a.angular, b.linear, b.angular)
        slip, spin = relative(batch, pair)
        rock, load, gain, give = rock_of(slip, spin), widened(ZERO), widened(0.0), widened(0.0)
        overshoot = tuning.overshoot * clamp(slip.z, -tuning.slow, tuning.slow)
        for point in range(batch.point_count):
            row = batch.rows[point]
            is_open = row.gap > 0.0
            push = max(row.gap * rate, -tuning.push_speed) + overshoot
            bias = select(is_open, row.gap * per_substep, push)
            compliance = select(is_open, 0.0, row.give * world.substep.softness)
            error = opening(row, rock) + bias + compliance * row.impulse
            load, gain = _propose(row, error, load, gain)
            give += compliance * row.proposal * row.proposal
        load = _accept(batch, load, gain, give)
        if batch.lively:
            pair = apply_friction(batch, pair, slip, spin, load, time)
        else:
            pair = loaded(batch, pair, load)
        a.linear, a.angular, b.linear, b.angular = pair


@routine
def relax(world: World, hand: int, start: int, end: int) -> None:
    """The pass after they have moved. It takes that speed out again, and applies friction."""
    is_last = world.substep.number == world.substeps - 1
    per_substep, time = _clock(world)
    for index in range(start, end):
        batch = _next_batch(world, index, end)
        if is_last:
            prefetch(world.contacts[world.batches[min(index + 1, end - 1)].contact], 4 * CACHE_LINE)
        a, b = world.motions[batch.a], world.motions[batch.b]
        shift, turn = relative(batch, Pair(a.shift, a.turn, b.shift, b.turn))
        moved = rock_of(shift, turn)
        pair = Pair(a.linear, a.angular, b.linear, b.angular)
        slip, spin = relative(batch, pair)
        rock, load, gain = rock_of(slip, spin), widened(ZERO), widened(0.0)
        for point in range(batch.point_count):
            row = batch.rows[point]
            row.gap = row.first_gap + opening(row, moved)  # first order: no collision test needed
            error = opening(row, rock) + max(row.gap, 0.0) * per_substep
            load, gain = _propose(row, error, load, gain)
        load = _accept(batch, load, gain, widened(0.0))
        if batch.bounces:
            load = _bounce(world, batch, rock, load)
        for point in range(batch.point_count):
            batch.total += batch.rows[point].impulse
        pair = apply_friction(batch, pair, slip, spin, load, time)
        a.linear, a.angular, b.linear, b.angular = pair
        if is_last:  # while the batch is still in the cache
            store_impulses(world, batch)


@inlined
def _clock(world: World) -> tuple[float, float]:
    """One over the sub-step, and its middle in seconds from the start of the step."""
    return 1.0 / world.substep.duration, (world.substep.number + 0.5) * world.substep.duration


@inlined
def _next_batch(world: World, index: int, end: int) -> Batch:
    """A batch is read in no order that the processor could foresee, so later ones are sent for."""
    coming = world.batches[min(index + 1, end - 1)]
    prefetch(world.batches[min(index + 2, end - 1)], bytes_in_use(coming.point_count))
    if world.crew.on_duty.value:  # another core may have written these last
        prefetch(world.motions[coming.a], CACHE_LINE)
        prefetch(world.motions[coming.b], CACHE_LINE)
    return world.batches[index]


@routine
def _bounce(world: World, batch: Batch, rock: Vec3, load: Vec3) -> Vec3:
    """Send each point that has hit away at its speed of approach, times the restitution.

    That is the speed with which the bodies came into this sub-step's contacts. Gravity takes its
    share again before they move, so a ball never gains height.
    """
    tuning, a, b = world.tuning.contacts, world.drives[batch.a], world.drives[batch.b]
    slip, spin = relative(batch, Pair(a.free_linear, a.free_angular, b.free_linear, b.free_angular))
    approach = rock_of(slip, spin)
    # A body that is merely pressed against another, however hard, has not hit it.
    pressing = dot(b.linear_gain - a.linear_gain, batch.frame.z)
    any_hit = 0
    for point in range(batch.point_count):
        row = batch.rows[point]
        speed = opening(row, approach)
        fast = max(speed, speed - pressing) < -tuning.bounce_threshold
        hit = fast & (row.impulse > 0.0) & (batch.restitution > 0.0)
        row.rebound = select(hit, -speed * batch.restitution, 0.0)
        any_hit |= lane_bits(hit)
    for _ in range(tuning.bounce_iterations if any_hit else 0):
        now, more, gain = rock + rocked(batch, load), widened(ZERO), widened(0.0)
        for point in range(batch.point_count):
            row = batch.rows[point]
            error = select(row.rebound > 0.0, opening(row, now) - row.rebound, 0.0)
            more, gain = _propose(row, error, more, gain)
        load += _accept(batch, more, gain, widened(0.0))
    return load


@inlined
def _propose(row: Row, error: float, load: Vec3, gain: float) -> tuple[Vec3, float]:
    """Add the point's proposal to the contact's load, and to the energy that this would remove."""
    row.proposal = max(-row.mass * error, -row.impulse)  # a contact never pulls
    return load + load_of(row, row.proposal), gain - row.proposal * error


@inlined
def _accept(batch: Batch, load: Vec3, gain: float, give: float) -> Vec3:
    """An exact line search. At most the whole proposal is taken, so no impulse turns negative."""
    cost = dot(load, rocked(batch, load)) + give
    share = select(gain < cost, gain / cost, 1.0)
    for point in range(batch.point_count):
        row = batch.rows[point]
        row.impulse += row.proposal * share
    return load * share
