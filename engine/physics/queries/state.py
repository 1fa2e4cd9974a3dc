"""What a query is asked, and what it answers."""

from ...kernel.layout import Bits, Long, Struct, Table
from ...maths import Quat, Vec3
from ..geometry.form import FormPointer

NEAREST, EVERY, BATCH, PLAIN = range(4)  # what `cast_rays` does
NOT_PLAIN = -1  # its answer to an unchecked ray that is odd in any way
SPHERE_CAST, OVERLAP, AT_POINT, TOUCHING, CAN_COLLIDE = range(5)  # what `probe` does
FARTHEST = 1e9  # m from the origin, as for a Transform
LONGEST = 1e12  # m; beyond everything, and still finite when it is squared
SHORTEST_DIRECTION = 1e-6  # that a kernel is left to normalise


class Hit(Struct):
    entity: Long
    distance: float
    point: Vec3
    normal: Vec3


class Question(Struct):
    origin: Vec3
    direction: Vec3
    max_distance: float
    mask: Bits
    include_triggers: bool
    hit_from_inside: bool
    ignored_count: int


class Query(Struct):
    question: Question
    ignored: Table[Long]  # sorted entities
    hits: Table[Hit]

    rotation: Quat  # the shape that is cast or overlapped
    dimensions: Vec3
    kind: int
    form: FormPointer
    row: int  # or the entities that are asked about
    other_row: int

    origins: Table[Vec3]  # a batch
    directions: Table[Vec3]
    distances: Table[float]
    points: Table[Vec3]
    normals: Table[Vec3]
    entities: Table[Long]
