"""A body's pose, and the colliders that follow it."""

from ..kernel.jit import inlined, routine
from ..kernel.lanes import highest, lowest
from ..kernel.scene_graph import NOBODY
from ..kernel.vec import ONES, axes_of, compose, dot, limited, projected, rotate, transposed
from ..maths import Quat, Vec3
from .state import Body, World

_HUGE = 1e12  # far above any speed limit, and small enough to be squared


@routine
def place_body(world: World, body: Body, position: Vec3, rotation: Quat) -> None:
    """Put the centre of mass there, and update all that depends on the pose."""
    axes = axes_of(rotation)
    body.position, body.rotation = position, rotation
    body.origin = position - rotate(axes, body.centre)
    body.inverse_inertia = body.own_inverse_inertia
    if body.tumbles:
        body.inverse_inertia = projected(body.own_inverse_inertia, transposed(axes))
    row = body.first_collider
    while row != NOBODY:
        collider = world.colliders[row]
        collider.position = body.origin + rotate(axes, collider.own_position)
        collider.rotation = compose(rotation, collider.own_rotation)
        row = collider.next_collider


@inlined
def within_limit(velocity: Vec3, limit: float) -> Vec3:
    """The velocity, slowed to the limit. Even an overflowed one comes out finite."""
    if dot(velocity, velocity) <= limit * limit:
        return velocity
    return limited(lowest(highest(velocity, ONES * -_HUGE), ONES * _HUGE), limit)
