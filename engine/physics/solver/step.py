"""The solver's loop: for each sub-step accelerate, push apart, move, relax."""

from math import tau

from ...kernel.jit import inlined, kernel
from ...kernel.lists import collect
from ...kernel.vec import ZERO, apply
from ..bodies import within_limit
from ..state import DONE, DYNAMIC, OUT_OF_ROOM, World
from .colouring import deal
from .contact import Spring, push_apart, relax
from .prepare import prepare, store_impulses


@kernel
def prepare_contacts(world: World) -> int:
    world.awake_count = collect(world.awake, world.graph.row_count, world.awake_rows)
    if not deal(world):
        return OUT_OF_ROOM
    for index in range(world.awake_count):
        _load(world, world.awake_rows[index])
    for index in range(world.batch_count):
        prepare(world, world.batches[index])
    return DONE


@kernel
def solve(world: World) -> None:
    substep, tuning = world.dt / world.substeps, world.tuning.contacts
    phase = tau * tuning.stiffness  # radians that the contact spring swings in a sub-step
    drag = 2.0 * tuning.damping_ratio + phase
    spring = Spring(phase / (drag * substep), 1.0 / (phase * drag), 1.0 / substep)
    for number in range(world.substeps):
        _accelerate(world, number == 0)
        middle = (number + 0.5) * substep  # s into the step
        push_apart(world, spring, middle)
        _move(world, substep)
        relax(world, spring, middle)
    for index in range(world.batch_count):
        store_impulses(world, world.batches[index])


@inlined
def _load(world: World, row: int) -> None:
    """Take an awake body's velocities and forces from its columns."""
    columns = world.body_columns
    body, motion, drive = world.bodies[row], world.motions[row], world.drives[row]
    motion.linear = within_limit(columns.velocity[row], world.max_speed)
    motion.angular = within_limit(columns.angular_velocity[row], world.max_angular_speed)
    motion.shift = motion.turn = drive.linear_gain = drive.angular_gain = ZERO
    drive.linear_decay = drive.angular_decay = 1.0
    if body.kind == DYNAMIC:
        substep, share = world.dt / world.substeps, 1.0 / world.substeps
        drive.linear_gain = world.gravity * (columns.gravity_scale[row] * substep)
        drive.linear_gain += columns.push[row] * (body.inverse_mass * share)
        drive.angular_gain = apply(body.inverse_inertia, columns.twist[row]) * share
        drive.linear_decay = 1.0 / (1.0 + substep * columns.linear_damping[row])
        drive.angular_decay = 1.0 / (1.0 + substep * columns.angular_damping[row])
        if columns.lock_rotation[row]:
            motion.angular = ZERO
    columns.push[row] = columns.twist[row] = ZERO


@inlined
def _accelerate(world: World, first: bool) -> None:
    """Add gravity and forces, and warm start.

    A warm start applies each contact's last impulse again. The Jacobians are fixed for the step,
    so that adds just what the contacts added to the body in the last sub-step, and needs no pass
    over them. For the first sub-step, `prepare` has left the sum in `shift` and `turn`.
    """
    for index in range(world.awake_count):
        row = world.awake_rows[index]
        motion, drive = world.motions[row], world.drives[row]
        if first:
            warm_linear, warm_angular = motion.shift, motion.turn
            motion.shift = motion.turn = ZERO
        else:
            warm_linear = motion.linear - drive.free_linear
            warm_angular = motion.angular - drive.free_angular
        linear = motion.linear * drive.linear_decay + drive.linear_gain
        angular = motion.angular * drive.angular_decay + drive.angular_gain
        drive.free_linear = within_limit(linear, world.max_speed)
        drive.free_angular = within_limit(angular, world.max_angular_speed)
        motion.linear = drive.free_linear + warm_linear
        motion.angular = drive.free_angular + warm_angular


@inlined
def _move(world: World, substep: float) -> None:
    for index in range(world.awake_count):
        motion = world.motions[world.awake_rows[index]]
        motion.shift += motion.linear * substep
        motion.turn += motion.angular * substep
