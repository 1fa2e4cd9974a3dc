"""Deals contacts into batches. Contacts of one colour share no dynamic body."""

from ...kernel.jit import inlined
from ...kernel.lanes import LANES, lowest_bit
from ...kernel.layout import Table
from ...kernel.scene_graph import NOBODY
from ..narrow.manifold import MOST_POINTS
from ..state import DYNAMIC, Contact, World
from .batch import COLOURS


@inlined
def deal(world: World) -> bool:
    """False if the batches ran out.

    A body may touch more others than there are colours. Its other contacts wait for a further
    round, which has all the colours again.
    """
    world.batch_count, waiting = 0, world.touching_count
    queue = world.touching
    while waiting:
        _colour(world, waiting, queue)
        if not _open_batches(world):
            return False
        left = 0
        for index in range(waiting):
            if world.contacts[queue[index]].colour < COLOURS:
                _seat(world, queue[index])
            else:
                world.uncoloured[left] = queue[index]
                left += 1
        queue, waiting = world.uncoloured, left
    return True


@inlined
def _slot(contact: Contact) -> int:
    """Within a colour, contacts with as many points sit together, so that few lanes idle."""
    return contact.colour * MOST_POINTS + contact.count - 1


@inlined
def _colour(world: World, count: int, queue: Table[int]) -> None:
    for index in range(world.awake_count):
        world.bodies[world.awake_rows[index]].colours = 0
    for slot in range(COLOURS * MOST_POINTS):
        world.slots[slot] = 0
    for index in range(count):
        contact = world.contacts[queue[index]]
        a, b = world.bodies[contact.body_a], world.bodies[contact.body_b]
        contact.colour = colour = lowest_bit(~(a.colours | b.colours))
        if colour < COLOURS:
            # Any number of lanes may share a body that no impulse can move.
            a.colours |= (a.kind == DYNAMIC) << colour
            b.colours |= (b.kind == DYNAMIC) << colour
            world.slots[_slot(contact)] += 1


@inlined
def _open_batches(world: World) -> bool:
    """Turn the size of each slot into the place of its first contact."""
    for colour in range(COLOURS):
        place = start = world.batch_count * LANES
        for slot in range(colour * MOST_POINTS, (colour + 1) * MOST_POINTS):
            size, world.slots[slot] = world.slots[slot], place
            place += size
        if place == start:  # colours are taken from the lowest up
            break
        world.batch_count = (place + LANES - 1) // LANES
        if world.batch_count > len(world.batches):
            return False
        last = world.batches[world.batch_count - 1]
        for spare in range(place - (world.batch_count - 1) * LANES, LANES):
            last.a[spare] = last.b[spare] = last.contact[spare] = NOBODY
            last.collider_a[spare] = last.collider_b[spare] = NOBODY
    return True


@inlined
def _seat(world: World, index: int) -> None:
    contact = world.contacts[index]
    place = world.slots[_slot(contact)]
    world.slots[_slot(contact)] = place + 1
    batch, lane = world.batches[place // LANES], place % LANES
    batch.a[lane], batch.b[lane], batch.contact[lane] = contact.body_a, contact.body_b, index
    batch.collider_a[lane], batch.collider_b[lane] = contact.a, contact.b
