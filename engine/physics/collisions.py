"""Finds which pairs have begun, gone on and ceased to touch in a step."""

from ..kernel.jit import inlined, routine
from ..kernel.vec import ZERO, dot, turn
from ..maths import Vec3
from .contacts import NO_CONTACT, end_touch, has_points, key_of
from .solver.batch import UNUSED_GAP
from .state import Contact, World

NOTHING, CHANGES, EVERYTHING = range(3)  # how much to report; touches are followed in any case


@inlined
def report_collisions(world: World, detail: int) -> None:
    """After the solver, and before the bodies take their new poses."""
    world.collision_count, tuning = 0, world.tuning.touches
    for listed in range(world.listed_count):
        index = world.listed[listed]
        pair = world.contacts[index]
        if not (has_points(pair) or pair.touching or pair.early_impulse > 0.0):
            continue
        impulse, gap, member = pair.early_impulse, UNUSED_GAP, index
        while member != NO_CONTACT:
            contact = world.contacts[member]
            if contact.count:
                impulse, gap = impulse + contact.impulse, min(gap, contact.gap)
            member = contact.patch

        was_touching, was_early, pair.early_impulse = pair.touching, pair.early_impulse > 0.0, 0.0
        if was_touching and impulse == 0.0 and gap > tuning.end:
            end_touch(world, pair)
        elif was_touching or was_early or gap <= tuning.begin:
            pair.touching = True
            if detail >= (EVERYTHING if was_touching else CHANGES):
                _report(world, index, impulse, not was_touching)
        else:  # so that `enter` has the whole impulse of a hit that straddles two steps
            pair.early_impulse = impulse
    world.parted_count, world.counts.parted = world.counts.parted, 0


@routine
def _report(world: World, index: int, impulse: float, is_new: bool) -> None:
    pair = strongest = world.contacts[index]
    while index != NO_CONTACT:
        contact = world.contacts[index]
        if contact.count and (strongest.count == 0 or contact.impulse > strongest.impulse):
            strongest = contact
        index = contact.patch
    a, b, collision = (
        world.colliders[pair.a],
        world.colliders[pair.b],
        world.collisions[world.collision_count],
    )
    normal = turn(a.rotation, strongest.normal)
    collision.point = _centre(world, strongest) + world.motions[pair.body_a].shift
    collision.pair, collision.normal = (
        key_of(world, pair),
        normal if a.entity < b.entity else -normal,
    )
    collision.impulse, collision.is_new = impulse, is_new
    world.collision_count += 1


@inlined
def _centre(world: World, contact: Contact) -> Vec3:
    """Of the points that are nearest, on a's surface where that stood when the step began."""
    a, b = world.colliders[contact.a], world.colliders[contact.b]
    normal, centre, total, nearest = turn(a.rotation, contact.normal), ZERO, 0.0, UNUSED_GAP
    for index in range(contact.count):
        point = contact.points[index]
        at = b.position + turn(b.rotation, point.on_b) + contact.lead
        gap = dot(normal, at - a.position) - point.level
        if gap < nearest - world.tuning.touches.end:
            centre, total, nearest = ZERO, 0.0, gap
        if gap <= nearest + world.tuning.touches.end:
            centre, total = centre + at - normal * (gap + contact.surface.radius), total + 1.0
    return centre / total if total > 0.0 else b.position
