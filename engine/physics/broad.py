"""Broad phase: keeps a contact for every pair of colliders whose padded boxes overlap."""

from ..kernel.jit import inlined, kernel, routine
from ..kernel.lanes import absolute, highest, lowest
from ..kernel.lists import collect, sort
from ..kernel.scene_graph import NOBODY, pose_under
from ..kernel.vec import (
    AXES,
    ONES,
    ZERO,
    apply,
    axes_of,
    below,
    compose,
    cross,
    dot,
    largest,
    length,
    reach,
    turn,
    undone,
)
from ..maths import Vec3
from ..maths.shapes import BOX, CAPSULE, NO_SHAPE, PLANE, SPHERE
from . import tree
from .bodies import within_limit
from .contacts import NO_EDGE, add_contact, remove_contact
from .rotation import turn_of
from .state import DONE, DYNAMIC, OUT_OF_ROOM, Collider, World
from .tree import Tree


@kernel
def find_pairs(world: World) -> int:
    for index in range(collect(world.awake, world.graph.row_count, world.awake_rows)):
        _predict(world, world.awake_rows[index])
    count = collect(world.displaced, world.graph.row_count, world.rows)
    if count == 0:
        return DONE
    for index in range(count):
        _pad(world, world.colliders[world.rows[index]])
    _update_tree(world, world.static_tree, count, True)
    _update_tree(world, world.moving_tree, count, False)
    for index in range(count):
        _drop_parted(world, world.rows[index])
    planes = collect(world.planes, world.graph.row_count, world.plane_rows)
    for index in range(count):
        if not _add_new(world, world.rows[index], planes):
            return OUT_OF_ROOM
    for index in range(count):
        world.displaced[world.rows[index]] = 0
    return DONE


@inlined
def _predict(world: World, row: int) -> None:
    """Work out where a body is heading, and whether its colliders may leave their boxes."""
    body, columns = world.bodies[row], world.body_columns
    if columns.has_target[row]:
        _aim(world, row)
    linear = columns.velocity[row] + columns.push[row] * body.inverse_mass
    angular = columns.angular_velocity[row] + apply(body.inverse_inertia, columns.twist[row])
    horizon = world.dt + world.dt / world.substeps  # the solver's last pass looks a sub-step ahead
    travel = within_limit(linear, world.max_speed) * horizon
    spin = within_limit(angular, world.max_angular_speed) * horizon
    member = body.first_collider
    while member != NOBODY:
        collider = world.colliders[member]
        collider.travel = travel + cross(spin, collider.position - body.position)
        collider.turn = ZERO if collider.kind == SPHERE else spin
        if collider.kind == CAPSULE:
            axis = turn(collider.rotation, AXES.y)
            collider.turn = spin - axis * dot(axis, spin)
        if collider.kind == PLANE or not _fits(world, collider):
            world.displaced[member] = 1
        member = collider.next_collider


@inlined
def _aim(world: World, row: int) -> None:
    """Give a kinematic body the velocities that take it to its target in one step."""
    body, columns = world.bodies[row], world.body_columns
    parent = pose_under(world.graph, world.graph.links.parent[row], NOBODY)
    rotation = compose(parent.rotation, columns.target_rotation[row])
    origin = parent.position + turn(parent.rotation, columns.target_position[row] * parent.scale)
    columns.velocity[row] = (origin + turn(rotation, body.centre) - body.position) / world.dt
    columns.angular_velocity[row] = turn_of(compose(rotation, undone(body.rotation))) / world.dt


@inlined
def _swept_box(world: World, collider: Collider) -> tuple[Vec3, Vec3]:
    """Bounds of all that the collider can touch in this step."""
    half, tuning = collider.dimensions, world.tuning.manifolds
    if collider.kind == BOX:
        half = reach(axes_of(collider.rotation), half)
    elif collider.kind == CAPSULE:
        half = absolute(turn(collider.rotation, AXES.y)) * collider.swing + ONES * half.x
    half += ONES * (0.5 * tuning.margin + collider.swing * min(length(collider.turn), 1.0))
    start, end = collider.position, collider.position + collider.travel
    return lowest(start, end) - half, highest(start, end) + half


@inlined
def _fits(world: World, collider: Collider) -> bool:
    """Whether the padded box still holds the collider, and is not left over from a faster time."""
    lower, upper = _swept_box(world, collider)
    tuning = world.tuning.pairs
    spare = largest((collider.upper - collider.lower) - (upper - lower))
    allowed = 4.0 * tuning.padding + 2.0 * tuning.look_ahead * largest(absolute(collider.travel))
    return below(collider.lower, lower) & below(upper, collider.upper) & (spare <= allowed)


@inlined
def _pad(world: World, collider: Collider) -> None:
    if collider.kind == PLANE:
        collider.lower, collider.upper = ONES * (-0.5 * tree.FAR), ONES * (0.5 * tree.FAR)
        return
    lower, upper = _swept_box(world, collider)
    ahead, padding = collider.travel * world.tuning.pairs.look_ahead, world.tuning.pairs.padding
    collider.lower = lower + lowest(ahead, ZERO) - ONES * padding
    collider.upper = upper + highest(ahead, ZERO) + ONES * padding


@inlined
def _belongs(collider: Collider, static: bool) -> bool:
    return collider.kind not in (NO_SHAPE, PLANE) and (collider.body == NOBODY) == static


@routine
def _update_tree(world: World, boxes: Tree, count: int, static: bool) -> None:
    """Bring a tree up to date with the first `count` of `world.rows`."""
    tuning, inserts = world.tuning.pairs, 0
    for index in range(count):
        row = world.rows[index]
        if _belongs(world.colliders[row], static):
            inserts += boxes.places[row] == 0
            boxes.wear += 1 if boxes.places[row] else tuning.wear_per_insert
    worn = boxes.wear > tuning.wear_limit * boxes.leaf_count
    if worn or boxes.node_count == 0 or boxes.node_count + inserts > len(boxes.nodes):
        leaves = 0
        for row in range(world.graph.row_count):
            collider = world.colliders[row]
            if _belongs(collider, static):
                entry = boxes.entries[leaves]
                entry.lower, entry.upper, entry.item = collider.lower, collider.upper, row
                leaves += 1
        tree.build(boxes, leaves)
        return
    for index in range(count):
        collider = world.colliders[world.rows[index]]
        if _belongs(collider, static):
            tree.put(boxes, world.rows[index], collider.lower, collider.upper)


@inlined
def _near(a: Collider, b: Collider) -> bool:
    if a.kind == PLANE:
        return _reaches_plane(b, a)
    if b.kind == PLANE:
        return _reaches_plane(a, b)
    return below(a.lower, b.upper) & below(b.lower, a.upper)


@routine
def _reaches_plane(collider: Collider, plane: Collider) -> bool:
    normal = turn(plane.rotation, plane.dimensions)
    to_centre = (collider.lower + collider.upper) * 0.5 - plane.position
    half = (collider.upper - collider.lower) * 0.5
    rise = length(plane.travel) + length(plane.turn) * length(to_centre)
    return collider.kind != PLANE and dot(normal, to_centre) <= dot(absolute(normal), half) + rise


@inlined
def _drop_parted(world: World, row: int) -> None:
    collider = world.colliders[row]
    edge = collider.first_edge
    while edge != NO_EDGE:
        this, edge = edge, world.edges[edge].next
        if not _near(collider, world.colliders[world.edges[this].other]):
            remove_contact(world, this // 2)


@inlined
def _add_new(world: World, row: int, planes: int) -> bool:
    collider, hits = world.colliders[row], world.hits
    dynamic = world.bodies[collider.body].kind == DYNAMIC
    found = tree.query(world.moving_tree, collider.lower, collider.upper, hits, 0)
    if dynamic:
        found = tree.query(world.static_tree, collider.lower, collider.upper, hits, found)
        for index in range(planes):
            hits[found] = world.plane_rows[index]
            found += 1

    _mark_partners(world, collider, 1)
    new = 0
    for index in range(found):
        if not world.pending[hits[index]] and _may_meet(world, collider, hits[index], dynamic):
            hits[new] = hits[index]
            new += 1
    _mark_partners(world, collider, 0)

    sort(hits, new)  # so that the tree's shape has no say in the order of contacts
    for index in range(new):  # noqa: SIM110 (a kernel has no generators)
        if not add_contact(world, row, hits[index]):
            return False
    return True


@inlined
def _may_meet(world: World, collider: Collider, row: int, dynamic: bool) -> bool:
    other = world.colliders[row]
    if not (collider.layer & other.mask and other.layer & collider.mask):
        return False
    movable = dynamic or world.bodies[other.body].kind == DYNAMIC
    return movable and other.body != collider.body and _near(collider, other)


@inlined
def _mark_partners(world: World, collider: Collider, mark: int) -> None:
    edge = collider.first_edge
    while edge != NO_EDGE:
        world.pending[world.edges[edge].other] = mark
        edge = world.edges[edge].next
