"""Eight contacts, one in each lane, of which no two share a dynamic body.

A contact acts on its pair through one point, the centre of its patch, in a frame of its own: x and
y are tangents and z is the normal. The pair's relative motion there is a slip and a spin,

    slip = v_b + w_b x r_b - v_a - w_a x r_a        spin = w_b - w_a

and an impulse P with a torque T about that point changes them by

    d slip = slide P + lever' T        d spin = lever P + turn T

So the solver reads and writes the bodies once for each contact, and settles all of its points and
its friction on these six numbers.
"""

from typing import Annotated

from ...kernel.jit import inlined
from ...kernel.lanes import WIDE, Wide, WideVec3
from ...kernel.layout import Array, Byte, Indices, Struct
from ...kernel.vec import Mat3, Sym3
from ..narrow.manifold import MOST_POINTS

COLOURS = 63  # one bit each in `World.colours`
MOVABLE = -1 << COLOURS  # the last bit there
UNUSED_GAP = 1e9  # m; a contact with fewer points than its batch has the rest this far away

WideMat3 = Annotated[Mat3, WIDE]
WideSym3 = Annotated[Sym3, WIDE]


class Touch(Struct):
    """All that dealing needs of a contact, which saves it two walks over the large records."""

    contact: int
    a: int  # bodies
    b: int
    collider_a: int
    collider_b: int
    count: Byte
    colour: Byte
    lively: bool


class Substep(Struct):
    """What the jobs of a sub-step need to know."""

    number: int
    duration: float
    rate: float  # 1/s; the part of an overlap that the contact spring asks to remove in a second
    softness: float  # how much it yields to an impulse, as a part of what the bodies themselves do
    joint_pass: int
    any_strained: bool  # whether a joint needs another pass


class Row(Struct):
    """One point, at (x, y) from the centre. It closes at slip.z + spin.x y - spin.y x."""

    x: Wide
    y: Wide
    mass: Wide  # the impulse that changes that speed by 1 m/s
    give: Wide  # one over that, as its spring takes it
    impulse: Wide  # in this sub-step so far
    proposal: Wide
    gap: Wide  # now
    first_gap: Wide  # when the step began
    rebound: Wide  # the speed at which it is to leave, if it has just hit


class Batch(Struct):
    a: Indices  # bodies
    b: Indices
    contact: Indices
    collider_a: Indices
    collider_b: Indices
    colour_end: int  # in the first batch of a colour: the first batch of the next
    point_count: int  # the most in any lane
    resists_rolling: bool  # in any lane
    bounces: bool
    lively: bool
    padding: Annotated[Array[int], 5]  # keeps the lanes that follow aligned

    frame: WideMat3
    arm_a: WideVec3  # r, in world axes
    arm_b: WideVec3
    inverse_mass_a: WideVec3  # along each axis
    inverse_mass_b: WideVec3
    inverse_inertia_a: WideSym3
    inverse_inertia_b: WideSym3
    slide: WideSym3
    lever: WideMat3
    turn: WideSym3

    friction: Wide
    grip: Wide  # m; the torque that resists twisting, for each newton of load
    curve_x: Wide  # m/s² by which the path of a pair that turns as one bends away from straight
    curve_y: Wide
    drag_x: Wide  # friction's impulses in this sub-step so far
    drag_y: Wide
    torque: WideVec3  # against rolling, in x and y, and twisting, in z
    total: Wide  # the normal impulse of the sub-steps so far
    rolling: Wide  # m; like `grip`
    restitution: Wide
    rows: Annotated[Array[Row], MOST_POINTS]


_ROW_BYTES = Row.dtype.itemsize
_HEAD_BYTES = Batch.dtype.itemsize - MOST_POINTS * _ROW_BYTES


@inlined
def bytes_in_use(point_count: int) -> int:
    return _HEAD_BYTES + point_count * _ROW_BYTES
