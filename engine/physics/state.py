"""Every table of the simulation. Units are metres, kilograms, seconds and radians.

Bodies and colliders are indexed by their entity's row. Body `NOBODY` is the immovable world that
static colliders belong to, and contact 0 joins it to itself to fill the solver's spare lanes.
"""

from typing import Annotated, NamedTuple

from ..kernel.layout import Array, Bits, Byte, Long, Struct, Table
from ..kernel.scene_graph import SceneGraph
from ..kernel.vec import Sym3
from ..maths import Quat, Vec3
from .columns import BodyColumns, ColliderColumns
from .narrow.manifold import MOST_POINTS, Manifold
from .settings import Tuning
from .solver.batch import COLOURS, Batch
from .tree import Tree

STATIC, KINEMATIC, DYNAMIC = range(3)  # a row without a body counts as static

DONE, OUT_OF_ROOM = range(2)  # a kernel that runs out of room can be run again after growing


class Body(Struct):
    position: Vec3  # of the centre of mass
    rotation: Quat
    inverse_inertia: Sym3  # in world axes; zero unless the body is dynamic and free to turn
    inverse_mass: float  # zero unless it is dynamic
    kind: int
    colours: Long  # a bit for each colour that its contacts have taken
    origin: Vec3  # the entity's position
    centre: Vec3  # of mass, in the body's own frame
    own_inertia: Sym3
    own_inverse_inertia: Sym3
    tumbles: bool  # whether its inertia differs between axes, so that a free spin wobbles
    radius: float  # from the centre of mass to the farthest point
    first_collider: int
    rest_time: float  # s for which it has been slow enough to sleep
    rest_speed: float  # its speed when that began
    island: int  # awake: its parent in the union-find. Asleep: the next in its island's ring
    island_rest_time: float  # of a union-find root: the least in its island


class Motion(Struct):  # all that the solver's inner loop needs of a body: one cache line
    linear: Vec3
    angular: Vec3
    shift: Vec3  # movement since the step began
    turn: Vec3


class Drive(Struct):  # what changes an awake body's velocity in each sub-step
    linear_gain: Vec3  # from gravity and forces
    angular_gain: Vec3
    free_linear: Vec3  # the velocity before contacts had their say
    free_angular: Vec3
    linear_decay: float  # the part that damping leaves
    angular_decay: float


class Collider(Struct):
    position: Vec3
    rotation: Quat
    travel: Vec3  # how far it would move in this step if it hit nothing
    turn: Vec3  # and turn, leaving out any spin that does not change its outline
    dimensions: Vec3  # half extents, or a plane's normal
    kind: int  # NO_SHAPE in a row without a collider
    body: int
    size: float  # from its centre to its farthest point
    swing: float  # m that its outline moves for each radian of `turn`, at most
    lower: Vec3  # the padded bounding box
    upper: Vec3
    own_position: Vec3  # in its body's frame
    own_rotation: Quat
    layer: Bits
    mask: Bits
    next_collider: int  # of the same body
    first_edge: int


class Surface(NamedTuple):
    friction: float
    restitution: float
    rolling: float  # m; the torque that resists rolling, for each newton of load
    radius: float  # by which b's surface lies outside its points, if it is round


class Point(Struct):
    on_b: Vec3  # in b's frame, so that it stays true while the pair moves as one
    level: float  # its height along the normal, in a's frame, at which the gap is zero
    impulse: float


class Contact(Struct):  # exists for as long as the padded boxes of two colliders overlap
    a: int  # colliders
    b: int
    body_a: int
    body_b: int
    count: int  # points in use
    colour: int
    lively: bool  # whether the pair has moved enough for its points to be found anew in this step
    slack: float  # m that the pair may move from this pose before the points must be found again
    offset: Vec3  # b's pose in a's frame when they were found
    rotation: Quat
    normal: Vec3  # from a to b, in a's frame
    lead: Vec3  # how far b moves, relative to a, before the points meet
    surface: Surface
    friction: Vec3  # the last impulses, in world axes
    spin: Vec3
    points: Annotated[Array[Point], MOST_POINTS]


class Edge(Struct):  # contact c is edges 2c and 2c + 1, in the lists of its colliders a and b
    other: int
    next: int
    previous: int


class Counts(Struct):
    contacts: int  # no contact from here on has ever been used
    first_free_contact: int  # none before this one is free


class World(Struct):
    graph: SceneGraph
    body_columns: BodyColumns
    collider_columns: ColliderColumns

    tuning: Tuning
    gravity: Vec3
    dt: float
    substeps: int
    max_speed: float
    max_angular_speed: float
    may_sleep: bool

    # The state that carries over from step to step. A set is a table of flags.
    counts: Counts
    bodies: Table[Body]
    awake: Table[Byte]  # dynamic bodies that are not asleep, and kinematic ones that move
    colliders: Table[Collider]
    displaced: Table[Byte]  # colliders that need a new padded box
    planes: Table[Byte]
    contacts: Table[Contact]
    edges: Table[Edge]
    used: Table[Byte]  # contacts that exist
    active: Table[Byte]  # contacts that may change, because a side is awake or was disturbed

    # These only speed up the search for pairs. No result depends on their shape.
    static_tree: Tree
    moving_tree: Tree

    # Scratch space, which means nothing between steps.
    pending: Table[Byte]
    awake_rows: Table[int]
    awake_count: int
    rows: Table[int]
    plane_rows: Table[int]
    hits: Table[int]
    listed: Table[int]  # contacts
    touching_count: int  # after the narrow phase, the first so many of `listed` have points
    uncoloured: Table[int]
    manifold: Manifold
    old_points: Annotated[Array[Point], MOST_POINTS]
    slots: Annotated[Array[int], COLOURS * MOST_POINTS]
    batches: Table[Batch]
    batch_count: int
    motions: Table[Motion]
    drives: Table[Drive]
