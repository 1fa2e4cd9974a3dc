"""Keeps a light body between loaded joints from wobbling faster than sub-steps can follow.

A force F at the end of an arm r turns a body back like a spring of F r for each radian, so it
wobbles at sqrt(F r / I). Where that is too fast it is lent inertia for the step.
So is a body that a weld or hinge would strain beyond what more passes can make up for.
"""

from ...kernel.jit import inlined
from ...kernel.lanes import highest
from ...kernel.vec import (
    ONES,
    Sym3,
    axes_of,
    inverted,
    largest,
    length,
    projected,
    smallest,
    transposed,
)
from ..state import Body, World


@inlined
def steady_bodies(world: World) -> None:
    for index in range(world.awake_count):
        world.bodies[world.awake_rows[index]].tension = 0.0
    for index in range(world.joint_count):
        row = world.joint_rows[index]
        force = length(world.joint_columns.force[row])
        bending = world.joints[row].torque / world.tuning.joints.last_strain
        for side in range(2):
            end = world.joints[row].ends[side]
            world.bodies[end.body].tension += (force * length(end.anchor) + bending) * world.awake[
                end.body
            ]
    slowest = world.dt / (world.substeps * world.tuning.joints.fastest_wobble)  # s for a radian
    for index in range(world.awake_count):
        body = world.bodies[world.awake_rows[index]]
        _steady(body, body.tension * slowest * slowest)


@inlined
def _steady(body: Body, least: float) -> None:
    body.steadied_inverse_inertia, inertia = body.own_inverse_inertia, body.own_inertia
    if smallest(inertia.diagonal) < least and largest(body.own_inverse_inertia.diagonal) > 0.0:
        own = inverted(Sym3(highest(inertia.diagonal, ONES * least), inertia.off))
        body.steadied_inverse_inertia = own
        body.inverse_inertia = projected(own, transposed(axes_of(body.rotation)))
