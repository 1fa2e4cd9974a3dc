"""Keeps the points of each active contact true, finding them anew only when it has to."""

from ...kernel.jit import inlined, kernel, routine
from ...kernel.layout import copy
from ...kernel.lists import collect
from ...kernel.vec import (
    ONES,
    ZERO,
    Mat3,
    axes_of,
    compose,
    cross,
    dot,
    imaginary,
    length,
    turn,
    undone,
    unrotate,
)
from ...maths import Quat, Vec3
from ...maths.shapes import BOX, PLANE, SPHERE
from ..contacts import rounding, wake
from ..solver.batch import UNUSED_GAP
from ..state import Collider, Contact, World
from .boxes import box_box
from .manifold import MOST_POINTS, Manifold
from .plane import plane_box, plane_segment
from .rounded import box_point, box_segment


@kernel
def update_contacts(world: World) -> None:
    """Afterwards `world.listed` starts with the contacts that have points, in order."""
    woke = False
    count = collect(world.active, world.counts.contacts, world.listed)
    for index in range(count):
        contact = world.contacts[world.listed[index]]
        _update(world, contact)
        if contact.count:
            woke |= _wake_sides(world, contact)
    while woke:  # the contacts of woken islands are still true, and may touch further islands
        woke, count = False, collect(world.active, world.counts.contacts, world.listed)
        for index in range(count):
            contact = world.contacts[world.listed[index]]
            if contact.count:
                woke |= _wake_sides(world, contact)

    touching = 0
    for index in range(count):
        contact = world.contacts[world.listed[index]]
        if contact.count:
            world.listed[touching] = world.listed[index]
            touching += 1
        elif not (world.awake[contact.body_a] | world.awake[contact.body_b]):
            world.active[world.listed[index]] = 0
    world.touching_count = touching


@inlined
def _wake_sides(world: World, contact: Contact) -> bool:
    woke = False
    for body in contact.body_a, contact.body_b:
        if world.body_columns.sleeping[body]:
            wake(world, body)
            woke = True
    return woke


@inlined
def _update(world: World, contact: Contact) -> None:
    a, b = world.colliders[contact.a], world.colliders[contact.b]
    between = b.position - a.position
    offset = turn(undone(a.rotation), between)
    rotation = compose(undone(a.rotation), b.rotation)

    # The coming motion, as a straight move of the smaller shape and a swing of its outline.
    small_b = b.size <= a.size
    travel = b.travel - a.travel - cross(a.turn if small_b else b.turn, between)
    swing = length(b.turn - a.turn) * (b.swing if small_b else a.swing)

    # No point of b has moved farther than this in a's frame. It is measured from when the points
    # were found and not from the last step, so that slow creep cannot add up unseen.
    twisted = length(imaginary(compose(undone(contact.rotation), rotation)))
    drift = length(offset - contact.offset) + 2.0 * b.swing * twisted
    contact.lively = not drift + length(travel) + swing < contact.slack
    if contact.lively:
        _rebuild(world, contact, offset, rotation, travel, swing)


@routine
def _rebuild(
    world: World, contact: Contact, offset: Vec3, rotation: Quat, travel: Vec3, swing: float
) -> None:
    """Find the points at the pose in which the pair will meet, if that is within this step.

    Points found at the present pose would stop a fast body at a corner that it is about to miss.
    Each round advances b to where it would cross the plane that separates the two now.
    """
    a, b = world.colliders[contact.a], world.colliders[contact.b]
    manifold, tuning, axes = world.manifold, world.tuning.manifolds, axes_of(rotation)
    path, swing = turn(undone(a.rotation), travel), min(swing, tuning.widest_swing)
    margin = tuning.margin + swing + length(path)
    time = gap = closing = 0.0
    for rounds_left in range(tuning.sweep_iterations - 1, -1, -1):
        gap = _find_spots(manifold, a, b, offset + path * time, axes, path * (1.0 - time), margin)
        closing = -dot(manifold.normal, path)
        clear = gap - swing
        will_cross = tuning.arrival < clear < closing * (1.0 - time)
        if not (will_cross and rounds_left and length(path) > tuning.margin):
            break
        time += clear / closing
    passed = time > 0.0 and closing <= 0.0
    if passed or gap > tuning.margin + swing + max(closing, 0.0) * (1.0 - time):
        manifold.count = 0

    size = min(a.size, b.size)
    contact.offset, contact.rotation, contact.lead = offset, rotation, travel * time
    if time > 0.0 or (manifold.count and a.kind == SPHERE):  # its normal would roll with it
        contact.slack = 0.0
    elif manifold.count:
        contact.slack = min(tuning.reuse_distance, tuning.reuse_fraction * size)
    else:
        contact.slack = gap - tuning.margin
    if manifold.count or contact.count:
        _keep(world, contact, offset + path * time, axes, tuning.match_fraction * size)


@inlined
def _find_spots(
    manifold: Manifold, a: Collider, b: Collider, at: Vec3, axes: Mat3, path: Vec3, margin: float
) -> float:
    manifold.count = 0
    if b.kind == BOX:
        if a.kind == PLANE:
            return plane_box(manifold, a.dimensions, at, axes, b.dimensions, margin)
        return box_box(manifold, a.dimensions, at, axes, b.dimensions, path, margin)
    arm, radius = axes.y * b.swing, rounding(a) + rounding(b)
    if a.kind == PLANE:
        return plane_segment(manifold, a.dimensions, at, arm, radius, margin)
    core = a.dimensions - ONES * rounding(a)
    if b.swing > 0.0:
        return box_segment(manifold, core, at, arm, radius, margin)
    return box_point(manifold, core, at, radius, margin)


@inlined
def _keep(world: World, contact: Contact, at: Vec3, axes: Mat3, match: float) -> None:
    """Store the manifold in the contact. A point near an old one starts from its impulse."""
    manifold, old_count = world.manifold, contact.count
    for index in range(old_count):
        copy(world.old_points[index], contact.points[index])
    contact.normal, contact.count = manifold.normal, manifold.count
    if manifold.count == 0:
        contact.friction = contact.spin = ZERO
    for index in range(MOST_POINTS):
        point, spot = contact.points[index], manifold.spots[index]
        point.on_b, point.level, point.impulse = ZERO, -UNUSED_GAP, 0.0
        if index < manifold.count:
            point.on_b = unrotate(axes, spot.at - at)
            point.level = dot(manifold.normal, spot.at) - spot.gap
            for each in range(old_count):
                old = world.old_points[each]
                apart = point.on_b - old.on_b
                if dot(apart, apart) < match * match or old_count == manifold.count == 1:
                    point.impulse += old.impulse
                    old.impulse = 0.0
