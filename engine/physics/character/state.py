"""What a character remembers from step to step."""

from ...kernel.layout import Long, Struct
from ...maths import Quat, Vec3


class Character(Struct):
    feet: Vec3  # a Transform that is anywhere else has been teleported
    velocity: Vec3  # its own; y is zero on the ground
    ride: Vec3  # m/s that it has from its ground, and keeps in the air
    carried: Vec3  # m that the ground has taken it since its last move
    travel: Vec3  # m that it has gone in this step, for triggers
    wall: Vec3  # the level normal of what it last walked into, or zero
    placed: bool  # whether it has ever moved
    grounded: bool
    air_time: float  # s since it could last have jumped
    flattest: float  # the y of the normal of the steepest ground that it can stand on
    level: float  # the height of the point that it stands on
    ground: int  # a collider
    carrier: int  # while it is being carried: the body or static collider that is no obstacle
    ground_entity: Long
    ground_position: Vec3  # when the character last followed it
    ground_rotation: Quat
