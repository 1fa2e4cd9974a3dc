"""Keeps the points of each active contact true, finding them anew only when it has to."""

from ...kernel.jit import inlined, kernel, routine
from ...kernel.lists import collect
from ...kernel.vec import (
    ONES,
    Mat3,
    axes_of,
    compose,
    cross,
    dot,
    imaginary,
    length,
    turn,
    undone,
)
from ...maths import Quat, Vec3
from ...maths.shapes import BOX, PLANE, SPHERE
from ..contacts import rounding
from ..state import Collider, Contact, World
from .boxes import box_box
from .flat import flat_pair
from .keep import keep, relative_pose, reuse_distance
from .manifold import Manifold
from .plane import plane_box, plane_segment
from .rounded import box_point, box_segment


@kernel
def update_contacts(world: World) -> int:
    """Returns how many contacts it has left for `update_patches`."""
    world.outdated_count = 0
    for index in range(collect(world.active, world.counts.contacts, world.listed)):
        _update(world, world.listed[index])
    return world.outdated_count


@inlined
def _update(world: World, index: int) -> None:
    contact = world.contacts[index]
    a, b = world.colliders[contact.a], world.colliders[contact.b]
    between, (offset, rotation) = b.position - a.position, relative_pose(a, b)

    # The coming motion, as a straight move of the smaller shape and a swing of its outline.
    small_b = b.size <= a.size
    travel = b.travel - a.travel - cross(a.turn if small_b else b.turn, between)
    swing = length(b.turn - a.turn) * (b.swing if small_b else a.swing)

    # No point of b has moved farther than this in a's frame. It is measured from when the points
    # were found and not from the last step, so that slow creep cannot add up unseen.
    twisted = length(imaginary(compose(undone(contact.rotation), rotation)))
    drift = length(offset - contact.offset) + 2.0 * b.swing * twisted
    contact.lively = not drift + length(travel) + swing < contact.slack
    if contact.lively and contact.plain:
        _rebuild(world, contact, offset, rotation, travel, swing)
    elif contact.lively:
        world.outdated[world.outdated_count] = index
        world.outdated_count += 1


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
    contact.distance = length(path) * time + gap
    if time > 0.0 or (manifold.count and a.kind == SPHERE):  # its normal would roll with it
        contact.slack = 0.0
    elif manifold.count:
        contact.slack = reuse_distance(world, size)
    else:
        contact.slack = gap - tuning.margin
    if manifold.count or contact.count:
        keep(world, contact, offset + path * time, axes, size)


@inlined
def _find_spots(
    manifold: Manifold, a: Collider, b: Collider, at: Vec3, axes: Mat3, path: Vec3, margin: float
) -> float:
    manifold.count = 0
    if b.is_flat and (a.is_flat or a.kind == PLANE):
        return flat_pair(manifold, a, b, at, axes, path, margin)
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
