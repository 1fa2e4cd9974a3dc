"""The life of contacts, and the waking that spreads through them."""

from ..kernel.jit import inlined, routine
from ..kernel.lanes import sqrt
from ..kernel.layout import clear
from ..kernel.scene_graph import NOBODY
from ..maths.shapes import CAPSULE
from .state import DYNAMIC, Collider, Contact, Surface, World

NO_EDGE = 0


@routine
def add_contact(world: World, first: int, second: int) -> bool:
    """Take the lowest free slot, which does not depend on history. False if none is left."""
    index = max(world.counts.first_free_contact, 1)
    while index < len(world.contacts) and world.used[index]:
        index += 1
    if index == len(world.contacts):
        return False
    world.counts.first_free_contact = index + 1
    world.counts.contacts = max(world.counts.contacts, index + 1)
    world.used[index] = world.active[index] = 1

    contact = world.contacts[index]
    clear(contact)
    in_order = _comes_first(world.colliders[first], world.colliders[second], first < second)
    contact.a, contact.b = (first, second) if in_order else (second, first)
    contact.body_a = world.colliders[contact.a].body
    contact.body_b = world.colliders[contact.b].body
    mix_surfaces(world, contact)
    _link(world, 2 * index, contact.a, contact.b)
    _link(world, 2 * index + 1, contact.b, contact.a)
    return True


@routine
def remove_contact(world: World, index: int) -> None:
    contact = world.contacts[index]
    _unlink(world, 2 * index, contact.a)
    _unlink(world, 2 * index + 1, contact.b)
    world.used[index] = world.active[index] = 0
    world.counts.first_free_contact = min(world.counts.first_free_contact, index)


@routine
def mix_surfaces(world: World, contact: Contact) -> None:
    columns, a, b = world.collider_columns, contact.a, contact.b
    radius_a, radius_b = rounding(world.colliders[a]), rounding(world.colliders[b])
    radius = min(radius_a, radius_b) if radius_a > 0.0 else radius_b  # b is the rounder kind
    contact.surface = Surface(
        sqrt(columns.friction[a] * columns.friction[b]),
        max(columns.restitution[a], columns.restitution[b]),
        max(columns.rolling_resistance[a], columns.rolling_resistance[b]) * radius,
        radius_b,
    )


@inlined
def rounding(collider: Collider) -> float:
    """A sphere is a point, and a capsule a line, with a layer of this thickness around it."""
    return collider.dimensions.x if collider.kind >= CAPSULE else 0.0


@routine
def wake(world: World, row: int) -> None:
    """Wake a dynamic body together with the island that it fell asleep with."""
    while world.bodies[row].kind == DYNAMIC and not world.awake[row]:
        world.awake[row], world.body_columns.sleeping[row] = 1, False
        world.bodies[row].rest_time = 0.0
        activate_contacts(world, row)
        row = world.bodies[row].island


@routine
def activate_contacts(world: World, body: int) -> None:
    row = world.bodies[body].first_collider
    while row != NOBODY:
        edge = world.colliders[row].first_edge
        while edge != NO_EDGE:
            world.active[edge // 2] = 1
            edge = world.edges[edge].next
        row = world.colliders[row].next_collider


@inlined
def _comes_first(a: Collider, b: Collider, tie: bool) -> bool:
    """The canonical order: the flatter kind, then the larger, so that b turns about a's faces."""
    if a.kind != b.kind:
        return a.kind < b.kind
    return tie if a.size == b.size else a.size > b.size


@inlined
def _link(world: World, index: int, row: int, other: int) -> None:
    edge, collider = world.edges[index], world.colliders[row]
    edge.other, edge.next, edge.previous = other, collider.first_edge, NO_EDGE
    if collider.first_edge != NO_EDGE:
        world.edges[collider.first_edge].previous = index
    collider.first_edge = index


@inlined
def _unlink(world: World, index: int, row: int) -> None:
    edge = world.edges[index]
    if edge.next != NO_EDGE:
        world.edges[edge.next].previous = edge.previous
    if edge.previous != NO_EDGE:
        world.edges[edge.previous].next = edge.next
    else:
        world.colliders[row].first_edge = edge.next
