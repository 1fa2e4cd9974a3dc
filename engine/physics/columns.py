"""The component columns that physics reads and writes, by the names of their fields."""

from ..kernel.layout import Byte, Long, Struct, Table
from ..maths import Quat, Vec3

# Bits of `changes`, beside REPLACED, in the tables of both bodies and colliders.
REWEIGHED = 2  # mass or inertia must be worked out again
DISTURBED = 4  # something else changed, which only has to wake what it touches


class BodyColumns(Struct):
    status: Table[Byte]
    changes: Table[Byte]
    kinematic: Table[bool]
    velocity: Table[Vec3]  # of the centre of mass
    angular_velocity: Table[Vec3]
    gravity_scale: Table[float]
    linear_damping: Table[float]
    angular_damping: Table[float]
    lock_rotation: Table[bool]
    can_sleep: Table[bool]
    sleeping: Table[bool]

    mass: Table[float]  # physics fills these in, unless the game gave them
    mass_given: Table[bool]
    inertia_tensor: Table[Vec3]  # the diagonal, in the body's own axes
    inertia_tensor_given: Table[bool]
    inertia_products: Table[Vec3]
    centre_of_mass: Table[Vec3]

    push: Table[Vec3]  # N s from forces, to be spread over the next step
    twist: Table[Vec3]  # N m s from torques
    has_target: Table[bool]  # where a kinematic body is to be after the next step
    target_position: Table[Vec3]
    target_rotation: Table[Quat]


class ColliderColumns(Struct):
    status: Table[Byte]
    changes: Table[Byte]
    shape_kind: Table[Long]
    shape_dimensions: Table[Vec3]
    density: Table[float]
    friction: Table[float]
    restitution: Table[float]
    rolling_resistance: Table[float]
    collision_layer: Table[Long]
    collision_mask: Table[Long]
