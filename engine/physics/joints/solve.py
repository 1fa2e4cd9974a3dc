"""The joint constraint. All the rows of one joint are solved at once, and exactly.

Before the bodies move, each lock is given the speed

    speed = -correction error / h  -  softness own_speed  -  curve h / 2

where h is the sub-step and own_speed what the joint itself has added. The first two terms make a
stiff spring: correction alone would feed the slow modes of a long chain. The last allows for the
curve on which the anchors move, without which a swing would lose energy. After the bodies have
moved, the rows are found anew and the speed is taken out again.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import lane_bits, select, widened
from ...kernel.vec import TINY, ZERO, clamp, dot, length
from ...maths import Vec3
from ..columns import SPRING
from ..solver.colouring import by_colour
from ..solver.pair import Pair, sound
from ..state import World
from .distance import spring_impulse, steadying_impulse
from .jacobian import update_rows
from .pivots import condense, is_pivot, push_again
from .state import JointBatch, Row
from .strain import count_passes, soften

_PUSH, _PUSH_AGAIN, _RELAX = range(3)


@inlined
def push_joints(world: World) -> None:
    """Joints under strain get more passes, as `strain.py` explains."""
    substep = world.substep
    substep.joint_pass, substep.any_strained = 0, True
    while substep.any_strained:
        substep.any_strained = False
        by_colour(world, _push, world.joint_batches, world.joint_batch_count)
        substep.joint_pass += 1


@routine
def _push(world: World, hand: int, start: int, end: int) -> None:
    number, any_strained = world.substep.joint_pass, False
    for index in range(start, end):
        batch = world.joint_batches[index]
        if number == 0 or lane_bits(batch.passes > 1.0 * number):
            if number and is_pivot(batch):
                push_again(world, batch)
            else:
                _solve(world, batch, _PUSH_AGAIN if number else _PUSH)
            any_strained |= lane_bits(batch.passes > number + 1.0) != 0
    if any_strained:
        world.substep.any_strained = True


@routine
def relax_joints(world: World, hand: int, start: int, end: int) -> None:
    for index in range(start, end):
        update_rows(world, world.joint_batches[index])
        _solve(world, world.joint_batches[index], _RELAX)


@inlined
def apply_changes(batch: JointBatch, count: int, pair: Pair) -> Pair:
    """The pair after each row's `change` of impulse."""
    impulse = spun_a = spun_b = widened(ZERO)
    for index in range(count):
        row = batch.rows[index]
        impulse += row.direction * row.change
        spun_a += row.spin_a * row.change
        spun_b += row.spin_b * row.change
    return _add(batch, pair, impulse, spun_a, spun_b)


@inlined
def _add(batch: JointBatch, pair: Pair, impulse: Vec3, spun_a: Vec3, spun_b: Vec3) -> Pair:
    impulse, spun_a, spun_b = sound(impulse), sound(spun_a), sound(spun_b)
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
def _solve(world: World, batch: JointBatch, kind_of_pass: int) -> None:
    """The commonest case gets code of its own, in which every loop is unrolled."""
    if is_pivot(batch):
        _solve_rows(world, batch, 3, 3, kind_of_pass)
        if kind_of_pass == _PUSH:
            x, y, z = batch.rows[0], batch.rows[1], batch.rows[2]
            condense(batch, Vec3(_bias(world, x), _bias(world, y), _bias(world, z)))
    else:
        _solve_rows(world, batch, batch.row_count, batch.lock_count, kind_of_pass)


@inlined
def _solve_rows(world: World, batch: JointBatch, count: int, locks: int, kind_of_pass: int) -> None:
    substep = world.substep.duration
    a, b = world.motions[batch.a.bodies], world.motions[batch.b.bodies]
    pair, pushing = Pair(a.linear, a.angular, b.linear, b.angular), kind_of_pass != _RELAX
    if pushing:
        soften(world.tuning.joints, batch, count, substep)
    if kind_of_pass == _PUSH:
        pair = _turn_warm_start(batch, count, pair)
    if pushing and locks == 0:
        impulse = steadying_impulse(
            batch, pair.linear_a - pair.linear_b, substep, kind_of_pass == _PUSH_AGAIN
        )
        pair = _add(batch, pair, impulse, widened(ZERO), widened(ZERO))
    _measure(world, batch, count, locks, pair, pushing)
    if count > locks:
        _solve_free_rows(world, batch, substep, pushing)
    _solve_locks(batch, count, locks)
    pair = apply_changes(batch, count, pair)
    if not pushing:
        pair = _spend(batch, pair)
        count_passes(world.tuning.joints, batch, substep)
    a.linear, a.angular, b.linear, b.angular = pair


@inlined
def _turn_warm_start(batch: JointBatch, count: int, pair: Pair) -> Pair:
    """It has repeated the last impulses along the rows as they were before the bodies moved."""
    pair = _add(batch, pair, -batch.pushed, -batch.a.spun, -batch.b.spun)
    for index in range(count):
        batch.rows[index].change = batch.rows[index].impulse
    return apply_changes(batch, count, pair)


@inlined
def _measure(
    world: World, batch: JointBatch, count: int, locks: int, pair: Pair, pushing: bool
) -> None:
    """Each row's error in speed, once the locks before it hold: the forward substitution."""
    rows, substep = batch.rows, world.substep.duration
    for i in range(count):
        row = rows[i]
        speed = dot(row.direction, pair.linear_a - pair.linear_b)
        speed += dot(row.lever_a, pair.angular_a) - dot(row.lever_b, pair.angular_b)
        if pushing:
            speed += _bias(world, row) + row.give if i < locks else row.curve * (0.5 * substep)
        for lock in range(min(i, locks)):
            speed -= row.coupling[lock] * rows[lock].mass * rows[lock].speed
        row.speed, row.change = speed, 0.0


@inlined
def _solve_free_rows(world: World, batch: JointBatch, substep: float, pushing: bool) -> None:
    rows, first, count = batch.rows, batch.lock_count, batch.row_count - batch.lock_count
    for number in range(count * count):  # two go round twice, because they are coupled
        i, other = first + number % count, first + (number + 1) % count
        row = rows[i]
        free_speed = row.speed - row.coupling[i] * row.impulse
        if other != i:
            free_speed += rows[max(i, other)].coupling[first] * rows[other].change
        if batch.kind != SPRING:
            impulse = _free_impulse(world, batch, row, free_speed, substep, pushing)
            row.change = impulse - row.impulse
        elif pushing:
            row.change = spring_impulse(batch, row, free_speed, substep) - row.impulse


@inlined
def _solve_locks(batch: JointBatch, count: int, locks: int) -> None:
    """The back substitution."""
    for i in range(count - 1, -1, -1):
        row = batch.rows[i]
        if i < locks:
            speed = row.speed
            for later in range(i + 1, count):
                speed += batch.rows[later].coupling[i] * batch.rows[later].change
            row.change = -speed * row.mass
        row.impulse += row.change


@inlined
def _bias(world: World, lock: Row) -> float:
    substep = world.substep.duration
    return lock.curve * (0.5 * substep) + _correction(world, lock.position, substep)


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
        slowest = select(is_fixed | (to_low > 0.0), back, slowest) - row.give
        fastest = select(is_fixed | (to_high < 0.0), back, fastest) - row.give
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
