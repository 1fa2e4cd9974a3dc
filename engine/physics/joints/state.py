"""A joint, and a batch of eight of one kind that share no dynamic body.

A joint is up to six rows. Each has a speed, of body a relative to body b:

    speed = direction . (v_a - v_b) + lever_a . w_a - lever_b . w_b

The first rows are locks, whose speed must be zero. The rest are free within limits, or driven.
"""

from typing import Annotated

from ...kernel.lanes import WIDE, Wide, WideVec3
from ...kernel.layout import Array, Indices, Struct
from ...kernel.vec import Mat3, Sym3
from ...maths import Quat, Vec3

MOST_ROWS = 6
KINDS, GRADES = 6, 3  # a batch holds one kind, and joints that need about as many passes
SLOTS_PER_COLOUR = KINDS * GRADES
NO_LINK = 0  # joint j is links 2j and 2j + 1, in the lists of its two holders

WideQuat = Annotated[Quat, WIDE]
WideSym3 = Annotated[Sym3, WIDE]


class End(Struct):
    anchor: Vec3  # from the centre of mass, in the body's frame
    frame: Quat  # the entity's rotation in the body's frame
    row: int  # of the entity
    body: int
    holder: int  # its body, or the entity itself if that is static
    next_link: int


class Joint(Struct):
    ends: Annotated[Array[End], 2]
    impulses: Annotated[Array[float], MOST_ROWS]
    passes: float
    torque: float  # N m with which its locks have lately kept the bodies from turning
    kind: int
    colour: int
    collide_connected: bool


class Side(Struct):
    bodies: Indices
    inverse_mass: Wide
    own_inverse_inertia: WideSym3
    anchor: WideVec3
    frame: WideQuat  # b's is turned so that the two frames agree when the joint starts
    # Unlike a contact, a joint follows its bodies from sub-step to sub-step. Under tension, stale
    # arms would set a light chain whipping.
    rotation: WideQuat
    turn: WideVec3  # the `Motion.turn` that `rotation` includes
    inverse_inertia: WideSym3
    arm: WideVec3
    spun: WideVec3  # the angular velocity that the joint has added in this sub-step


class Row(Struct):
    direction: WideVec3
    lever_a: WideVec3
    lever_b: WideVec3
    spin_a: WideVec3  # the angular velocity that a unit impulse adds
    spin_b: WideVec3
    position: Wide  # a lock's error, or a free row's length or angle
    curve: Wide  # how quickly its speed changes as the bodies turn
    impulse: Wide  # in this sub-step so far
    mass: Wide  # the impulse for a unit of speed, with the locks before it holding
    speed: Wide  # scratch space
    give: Wide
    change: Wide
    coupling: Annotated[Array[Wide], MOST_ROWS]  # its part of the factored J M^-1 J'
    low: Wide  # a free row's limits
    high: Wide


class JointBatch(Struct):
    joints: Indices  # spare lanes hold row 0, which joins the world to itself
    kind: int
    lock_count: int
    row_count: int
    size: int  # lanes in use
    colour_end: int  # in the first batch of a colour: the first batch of the next
    padding: Annotated[Array[int], 3]  # keeps the lanes that follow aligned

    a: Side
    b: Side
    apart: WideVec3  # from b's centre of mass to a's, when the step began
    axes: Annotated[Mat3, WIDE]  # in the frames; x is the joint's axis
    pushed: WideVec3  # the linear impulse on a in this sub-step
    total: WideVec3  # and in the sub-steps before
    passes: Wide  # that it needs before the bodies move
    budget: Wide  # the total at which it breaks
    whole: Wide  # 1, or 0 once it has broken
    angle: Wide
    motor_speed: Wide
    motor_impulse: Wide  # at most, in a sub-step
    stiffness: Wide
    damping: Wide
    pivot_mass: WideSym3  # see pivots.py
    pivot_bias: WideVec3
    rows: Annotated[Array[Row], MOST_ROWS]
