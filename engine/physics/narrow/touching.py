"""Lists the contacts that the solver is to take, and wakes the bodies that they reach."""

from ...kernel.jit import inlined, kernel
from ...kernel.lists import collect
from ..contacts import NO_CONTACT, has_points, wake
from ..solver.load import load_bodies
from ..state import DYNAMIC, Contact, World
from .shields import drop_if_shielded


@kernel
def list_touching(world: World) -> None:
    """Only then is it known who is awake, so it ends by loading those."""
    woke = True
    while woke:  # the contacts of woken islands are still true, and may touch further islands
        woke, world.touching_count = False, 0
        world.listed_count = collect(world.active, world.counts.contacts, world.listed)
        for index in range(world.listed_count):
            pair = world.contacts[world.listed[index]]
            if has_points(pair):
                _list(world, world.listed[index])
                woke |= _wake_sides(world, pair)
            elif not (world.awake[pair.body_a] | world.awake[pair.body_b]):
                world.active[world.listed[index]] = 0
    load_bodies(world)


@inlined
def _list(world: World, index: int) -> None:
    pair = world.contacts[index]
    while index != NO_CONTACT:
        contact = world.contacts[index]
        contact.lively = pair.lively
        if pair.lively and contact.count and world.bodies[pair.body_a].kind != DYNAMIC:
            drop_if_shielded(world, pair, contact)
        if contact.count:
            world.touching[world.touching_count] = index
            world.touching_count += 1
        index = contact.patch


@inlined
def _wake_sides(world: World, contact: Contact) -> bool:
    woke = False
    for body in contact.body_a, contact.body_b:
        if world.body_columns.sleeping[body]:
            wake(world, body)
            woke = True
    return woke
