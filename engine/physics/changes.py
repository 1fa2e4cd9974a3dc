"""Takes in what the game has done to transforms, bodies and colliders since physics last looked."""

from ..kernel.jit import inlined, kernel, routine
from ..kernel.layout import clear, eight_flags
from ..kernel.lists import collect
from ..kernel.scene_graph import (
    NOBODY,
    PRESENT,
    REPLACED,
    Pose,
    next_in_family,
    pose_under,
    scaled_dimensions,
)
from ..kernel.vec import NO_TURN, ZERO, length, turn
from ..maths.shapes import BOX, NO_SHAPE, PLANE
from . import tree
from .bodies import place_body
from .columns import DISTURBED, REWEIGHED
from .contacts import NO_EDGE, activate_contacts, mix_surfaces, remove_contact, wake
from .mass import weigh
from .state import DYNAMIC, KINEMATIC, STATIC, Collider, World

# Bits of `World.pending`.
_LISTED = 1
_POSED = 2  # its world pose, its scale or the body that it belongs to may have changed
_TO_WEIGH = 4

_ENDLESS = 1e18  # m; a plane's size


@kernel
def absorb_changes(world: World) -> None:
    count = _list_changed(world)
    for index in range(count):
        _update_body(world, world.rows[index])
    for index in range(count):
        _update_collider(world, world.rows[index])
    # That has added the bodies whose colliders changed.
    for index in range(collect(world.pending, world.graph.row_count, world.rows)):
        row = world.rows[index]
        if world.bodies[row].kind != STATIC:
            _settle_body(world, row)
        world.pending[row] = world.body_columns.changes[row] = 0
        world.collider_columns.changes[row] = 0


@kernel
def wake_all(world: World) -> None:
    for row in range(world.graph.row_count):
        wake(world, row)


@inlined
def _list_changed(world: World) -> int:
    moves, links = world.graph.transforms.changes, world.graph.links
    bodies, colliders = world.body_columns, world.collider_columns
    for start in range(0, world.graph.row_count, 8):
        any_part = eight_flags(bodies.changes, start) | eight_flags(colliders.changes, start)
        for row in range(start, start + 8 if any_part | eight_flags(moves, start) else start):
            if bodies.changes[row] | colliders.changes[row]:
                world.pending[row] |= _LISTED
            member = row if moves[row] | (bodies.changes[row] & REPLACED) else NOBODY
            moves[row] = 0
            while member != NOBODY:
                if bodies.status[member] | colliders.status[member]:
                    world.pending[member] |= _LISTED | _POSED
                member = next_in_family(links, member, row)
    return collect(world.pending, world.graph.row_count, world.rows)


@inlined
def _update_body(world: World, row: int) -> None:
    body, columns, transforms = world.bodies[row], world.body_columns, world.graph.transforms
    kind = STATIC
    if columns.status[row] == PRESENT and transforms.status[row] == PRESENT:
        kind = KINEMATIC if columns.kinematic[row] else DYNAMIC
    transforms.simulated[row] = kind != STATIC
    if kind != body.kind or columns.changes[row] & REPLACED:
        wake(world, row)  # or it would leave a hole in its island's ring
        clear(body)
        body.kind, world.awake[row], columns.sleeping[row] = kind, kind != STATIC, False
        columns.changes[row] |= REPLACED
    if columns.changes[row] & (REPLACED | REWEIGHED):
        world.pending[row] |= _TO_WEIGH


@inlined
def _update_collider(world: World, row: int) -> None:
    collider, columns = world.colliders[row], world.collider_columns
    if not (columns.changes[row] | (world.pending[row] & _POSED)):
        return
    owner = row
    while owner != NOBODY and world.bodies[owner].kind == STATIC:
        owner = world.graph.links.parent[owner]
    nowhere = world.body_columns.status[row] == PRESENT and owner != row  # it lacks a Transform
    kind = columns.shape_kind[row] if columns.status[row] == PRESENT and not nowhere else NO_SHAPE
    replaced = (columns.changes[row] | world.body_columns.changes[owner]) & REPLACED
    if replaced or kind != collider.kind or owner != collider.body:
        _take_out(world, row)
    if kind == NO_SHAPE:
        return

    collider.kind, collider.body = kind, owner
    collider.layer, collider.mask = columns.collision_layer[row], columns.collision_mask[row]
    _shape(world, row, pose_under(world.graph, row, NOBODY))
    world.displaced[row], world.planes[row] = 1, kind == PLANE
    _reweigh_later(world, owner)
    edge = collider.first_edge
    while edge != NO_EDGE:
        contact = world.contacts[edge // 2]
        _wake_if_touching(world, edge // 2)
        mix_surfaces(world, contact)
        contact.slack, world.active[edge // 2] = 0.0, 1
        edge = world.edges[edge].next


@inlined
def _shape(world: World, row: int, pose: Pose) -> None:
    collider: Collider = world.colliders[row]
    dimensions = world.collider_columns.shape_dimensions[row]
    collider.dimensions = half = scaled_dimensions(collider.kind, dimensions, pose.scale)
    if collider.kind == PLANE:
        collider.size = collider.swing = _ENDLESS
    elif collider.kind == BOX:
        collider.size = collider.swing = length(half)
    else:
        collider.size, collider.swing = half.y, half.y - half.x
    collider.position, collider.rotation = pose.position, pose.rotation
    collider.own_position, collider.own_rotation = ZERO, NO_TURN
    if collider.body not in (NOBODY, row):
        own = pose_under(world.graph, row, collider.body)
        collider.own_position = own.position * pose_under(world.graph, collider.body, NOBODY).scale
        collider.own_rotation = own.rotation


@routine
def _take_out(world: World, row: int) -> None:
    collider = world.colliders[row]
    while collider.first_edge != NO_EDGE:
        _wake_if_touching(world, collider.first_edge // 2)
        remove_contact(world, collider.first_edge // 2)
    tree.remove(world.static_tree, row)
    tree.remove(world.moving_tree, row)
    _reweigh_later(world, collider.body)
    # `next_collider` stays: its old body's list runs through here until that is weighed again.
    collider.kind, collider.body, collider.travel, collider.turn = NO_SHAPE, NOBODY, ZERO, ZERO
    world.displaced[row] = world.planes[row] = 0


@inlined
def _reweigh_later(world: World, body: int) -> None:
    if body != NOBODY:
        world.pending[body] |= _LISTED | _TO_WEIGH


@routine
def _wake_if_touching(world: World, index: int) -> None:
    contact = world.contacts[index]
    if contact.count:
        wake(world, contact.body_a)
        wake(world, contact.body_b)


@inlined
def _settle_body(world: World, row: int) -> None:
    body, pending = world.bodies[row], world.pending[row]
    if pending & _TO_WEIGH:
        weigh(world, row)
    if pending & (_TO_WEIGH | _POSED):
        pose = pose_under(world.graph, row, NOBODY)
        place_body(world, body, pose.position + turn(pose.rotation, body.centre), pose.rotation)
    if pending & (_TO_WEIGH | _POSED) or world.body_columns.changes[row] & DISTURBED:
        wake(world, row)
        body.rest_time = 0.0
        if not world.awake[row]:  # kinematic; the step finds out whether it really moves
            world.awake[row] = 1
            activate_contacts(world, row)
