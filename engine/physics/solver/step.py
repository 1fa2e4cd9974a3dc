"""The solver's loop: for each sub-step accelerate, push apart, move, relax."""

from math import tau

from ...kernel.jit import inlined, kernel
from ...kernel.vec import ZERO
from ..bodies import within_limit
from ..joints.batches import store_joints
from ..joints.solve import push_joints, relax_joints
from ..planar import confine
from ..state import World
from .contact import Spring, push_apart, relax
from .prepare import store_impulses


@kernel
def solve(world: World) -> None:
    substep, tuning = world.dt / world.substeps, world.tuning.contacts
    phase = tau * tuning.stiffness  # radians that the contact spring swings in a sub-step
    drag = 2.0 * tuning.damping_ratio + phase
    spring = Spring(phase / (drag * substep), 1.0 / (phase * drag), 1.0 / substep)
    for number in range(world.substeps):
        _accelerate(world, number == 0)
        middle = (number + 0.5) * substep  # s into the step
        push_joints(world, substep)
        push_apart(world, spring, middle)
        _move(world, substep)
        relax_joints(world, substep)
        relax(world, spring, middle)
    for index in range(world.batch_count):
        store_impulses(world, world.batches[index])
    for index in range(world.joint_batch_count):
        store_joints(world, world.joint_batches[index])


@inlined
def _accelerate(world: World, first: bool) -> None:
    """Add gravity and forces, and warm start.

    A warm start applies each contact's last impulse again. The Jacobians are fixed for the step,
    so that adds just what the contacts added to the body in the last sub-step, and needs no pass
    over them. For the first sub-step, preparing has left the sum in `shift` and `turn`.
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
        if world.drives[world.awake_rows[index]].is_planar:
            confine(motion)
        motion.shift += motion.linear * substep
        motion.turn += motion.angular * substep
