"""Kernels that turn the mesh columns into instances, and choose how each is drawn."""

from typing import Annotated

from ..kernel.jit import inlined, kernel
from ..kernel.lanes import highest, lowest
from ..kernel.layout import Array, Byte, Long, Struct, Table
from ..kernel.scene_graph import PRESENT, SMALLEST_EXTENT, SceneGraph, drawn_pose, scaled_dimensions
from ..kernel.vec import ONES, dot, largest, length
from ..maths import Quat, Vec2, Vec3
from ..maths.color import Color
from ..maths.shapes import BOX, NO_SHAPE, PLANE

# A key is texture * LOOKS + kind * DETAILS + detail; see-through instances have theirs negated.
DETAILS = 4
LOOKS = 8 * DETAILS
UNSEEN = 0
_FINER = 3.0  # each level of detail serves a shape this many times larger on screen
_COARSEST = 4.0  # pixels of radius up to which the first level serves


class MeshColumns(Struct):
    status: Table[Byte]
    visible: Table[bool]
    shape_kind: Table[Long]
    shape_dimensions: Table[Vec3]
    color: Table[Color]
    emissive: Table[Color]
    texture_id: Table[Long]
    uv_scale: Table[Vec2]


class ShapeColumns(Struct):
    shape_kind: Table[Long]
    shape_dimensions: Table[Vec3]


class Instance(Struct):  # the shaders read it as `LAYOUT`
    position: Vec3
    rotation: Quat
    half_size: Vec3
    color: Color
    emissive: Vec3
    uv_scale: Vec2
    radius: float
    kind: int
    texture: int


LAYOUT = {
    "position": "3f x4",
    "rotation": "4f",
    "half_size": "3f x4",
    "color": "4f",
    "emissive": "3f x4",
    "uv_scale": "2f 5x4",
}


class Side(Struct):  # of a view: what is inside has dot(normal, point) + offset >= 0
    normal: Vec3
    offset: float


class Drawing(Struct):
    graph: SceneGraph
    meshes: MeshColumns
    colliders: ShapeColumns
    instances: Table[Instance]
    count: int
    lower: Vec3  # the bounds of all but planes
    upper: Vec3

    sides: Annotated[Array[Side], 4]
    depth: Side  # gives a point's distance along the view
    pixels_per_metre: float  # at a distance of one metre, if the view has perspective
    has_perspective: bool
    texture_has_alpha: Table[bool]
    keys: Table[int]
    depths: Table[float]


@kernel
def gather_instances(drawing: Drawing, alpha: float) -> None:
    meshes, colliders = drawing.meshes, drawing.colliders
    count, lower, upper = 0, ONES * 1e30, ONES * -1e30
    for row in range(drawing.graph.row_count):
        if meshes.status[row] != PRESENT or not meshes.visible[row]:
            continue
        pose, instance = drawn_pose(drawing.graph, row, alpha), drawing.instances[count]
        kind, dimensions = meshes.shape_kind[row], meshes.shape_dimensions[row]
        if kind == NO_SHAPE and colliders.shape_kind[row] != NO_SHAPE:  # draw just what collides
            kind = colliders.shape_kind[row]
            half = scaled_dimensions(kind, colliders.shape_dimensions[row], pose.scale)
        elif kind == PLANE:
            half = scaled_dimensions(kind, dimensions, pose.scale)
        else:
            kind, dimensions = (BOX, ONES * 0.5) if kind == NO_SHAPE else (kind, dimensions)
            half = highest(dimensions * pose.scale, ONES * SMALLEST_EXTENT)
        instance.position, instance.rotation, instance.half_size = (
            pose.position,
            pose.rotation,
            half,
        )
        instance.radius = length(half) if kind == BOX else largest(half)
        instance.kind, instance.texture = kind, meshes.texture_id[row]
        instance.color, instance.uv_scale = meshes.color[row], meshes.uv_scale[row]
        glow = meshes.emissive[row]
        instance.emissive = Vec3(glow.r, glow.g, glow.b)
        if kind != PLANE:
            lower = lowest(lower, pose.position - ONES * instance.radius)
            upper = highest(upper, pose.position + ONES * instance.radius)
        count += 1
    drawing.count, drawing.lower, drawing.upper = count, lower, upper


@kernel
def classify_instances(drawing: Drawing) -> None:
    """Give each instance its key and depth for one view."""
    for index in range(drawing.count):
        instance = drawing.instances[index]
        depth, key = _height(drawing.depth, instance.position), UNSEEN
        if instance.kind == PLANE or _in_view(drawing, instance):
            key = (
                instance.texture * LOOKS
                + instance.kind * DETAILS
                + _detail(drawing, instance, depth)
            )
            if instance.color.a < 1.0 or drawing.texture_has_alpha[instance.texture]:
                key = -key
        drawing.keys[index], drawing.depths[index] = key, depth


@inlined
def _height(side: Side, point: Vec3) -> float:
    return dot(side.normal, point) + side.offset


@inlined
def _in_view(drawing: Drawing, instance: Instance) -> bool:
    inside = True
    for index in range(len(drawing.sides)):
        inside &= _height(drawing.sides[index], instance.position) >= -instance.radius
    return inside


@inlined
def _detail(drawing: Drawing, instance: Instance, depth: float) -> int:
    if instance.kind in (BOX, PLANE):
        return 0
    pixels = max(instance.half_size.x, instance.half_size.z) * drawing.pixels_per_metre
    if drawing.has_perspective:
        pixels /= max(depth, instance.radius)
    detail = 0
    while pixels > _COARSEST and detail < DETAILS - 1:
        pixels /= _FINER
        detail += 1
    return detail
