"""The joint constraint. All the rows of one joint are solved at once, and exactly.

Before the bodies move, each lock gets the speed that takes out a part of its error. It also allows
for the curve on which the anchors move, without which a swing would lose energy. After they have
moved, the rows are found anew and the speed is taken out again.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import lane_bits, select, widened
from ...kernel.vec import TINY, ZERO, clamp, dot, length
from ...maths import Vec3
from ..columns import SPRING
from ..solver.pair import Pair
from ..state import World
from .distance import spring_impulse
from .jacobian import update_rows
from .state import JointBatch, Row


@routine
def push_joints(world: World, substep: float) -> None:
    for index in range(world.joint_batch_count):
        _solve(world, world.joint_batches[index], substep, True)


@routine
def relax_joints(world: World, substep: float) -> None:
    for index in range(world.joint_batch_count):
        update_rows(world, world.joint_batches[index])
        _solve(world, world.joint_batches[index], substep, False)


@inlined
def apply_changes(batch: JointBatch, pair: Pair) -> Pair:
    """The pair after each row's `change` of impulse."""
    impulse = spun_a = spun_b = widened(ZERO)
    for index in range(batch.row_count):
        row = batch.rows[index]
        impulse += row.direction * row.change
        spun_a += row.spin_a * row.change
        spun_b += row.spin_b * row.change
    return _add(batch, pair, impulse, spun_a, spun_b)


@inlined
def _add(batch: JointBatch, pair: Pair, impulse: Vec3, spun_a: Vec3, spun_b: Vec3) -> Pair:
    batch.pushed += impulse
    batch.a.spun += spun_a
    batch.b.spun += spun_b
    return Pair(
        pair.linear_a + impulse * batch.a.inverse_mass,
        pair.angular_a + spun_a,
        pair.linear_b - impulse * batch.b.inverse_mass,
        pair.angular_b - spun_b,
    )


@routine
def _solve(world: World, batch: JointBatch, substep: float, pushing: bool) -> None:
    a, b = world.motions[batch.a.bodies], world.motions[batch.b.bodies]
    pair, rows, locks = Pair(a.linear, a.angular, b.linear, b.angular), batch.rows, batch.lock_count
    if pushing:  # the warm start has repeated the last impulses along the old rows: turn them
        pair = _add(batch, pair, -batch.pushed, -batch.a.spun, -batch.b.spun)
        for i in range(batch.row_count):
            rows[i].change = rows[i].impulse
        pair = apply_changes(batch, pair)

    for i in range(batch.row_count):
        row = rows[i]
        speed = dot(row.direction, pair.linear_a - pair.linear_b)
        speed += dot(row.lever_a, pair.angular_a) - dot(row.lever_b, pair.angular_b)
        if pushing:
            speed += row.curve * (0.5 * substep)
            if i < locks:
                speed += _correction(world, row.position, substep)
        for lock in range(min(i, locks)):
            speed -= row.coupling[lock] * rows[lock].mass * rows[lock].speed
        row.speed, row.change = speed, 0.0

    free_rows = batch.row_count - locks
    for number in range(free_rows * free_rows):  # two go round twice, because they are coupled
        i, other = locks + number % free_rows, locks + (number + 1) % free_rows
        row = rows[i]
        free_speed = row.speed - row.coupling[i] * row.impulse
        if other != i:
            free_speed += rows[max(i, other)].coupling[locks] * rows[other].change
        if batch.kind != SPRING:
            row.change = (
                _free_impulse(world, batch, row, free_speed, substep, pushing) - row.impulse
            )
        elif pushing:
            row.change = spring_impulse(batch, row, free_speed, substep) - row.impulse

    for i in range(batch.row_count - 1, -1, -1):
        row = rows[i]
        if i < locks:
            speed = row.speed
            for later in range(i + 1, batch.row_count):
                speed += rows[later].coupling[i] * rows[later].change
            row.change = -speed * row.mass
        row.impulse += row.change
    pair = apply_changes(batch, pair)
    if not pushing:
        pair = _spend(batch, pair)
    a.linear, a.angular, b.linear, b.angular = pair


@inlined
def _correction(world: World, error: float, substep: float) -> float:
    tuning = world.tuning.joints
    speed = error * (tuning.correction / substep)
    return clamp(speed, -tuning.correction_speed, tuning.correction_speed)


@inlined
def _free_impulse(
    world: World, batch: JointBatch, row: Row, free_speed: float, substep: float, pushing: bool
) -> float:
    """The motor does what it can, and the limits have the last word.

    As rows of their own the two would build up opposite impulses, and be slow to let go.
    """
    motor = clamp(
        (batch.motor_speed - free_speed) * row.mass, -batch.motor_impulse, batch.motor_impulse
    )
    speed = free_speed + motor * row.coupling[batch.row_count - 1]
    to_low, to_high = row.low - row.position, row.high - row.position
    slowest, fastest = min(to_low, 0.0) / substep, max(to_high, 0.0) / substep
    is_fixed = row.low == row.high
    slowest, fastest = select(is_fixed, 0.0, slowest), select(is_fixed, 0.0, fastest)
    if pushing:
        back = _correction(world, clamp(widened(0.0), to_low, to_high), substep)
        slowest = select(is_fixed | (to_low > 0.0), back, slowest)
        fastest = select(is_fixed | (to_high < 0.0), back, fastest)
    return motor + (clamp(speed, slowest, fastest) - speed) * row.mass


@inlined
def _spend(batch: JointBatch, pair: Pair) -> Pair:
    """A joint that breaks passes on only the impulse that broke it, so a cannonball flies on."""
    breaks = length(batch.total + batch.pushed) > batch.budget
    if lane_bits(breaks):
        spare = max(batch.budget - length(batch.total), 0.0)
        excess = select(breaks, min(spare / max(length(batch.pushed), TINY), 1.0) - 1.0, 0.0)
        pair = _add(
            batch, pair, batch.pushed * excess, batch.a.spun * excess, batch.b.spun * excess
        )
        batch.whole = select(breaks, 0.0, batch.whole)
        for index in range(batch.row_count):
            row = batch.rows[index]
            row.impulse, row.mass = row.impulse * batch.whole, row.mass * batch.whole
    batch.total += batch.pushed
    return pair
