"""Stores a manifold in its contact, in a form that stays true while the pair moves as one."""

from ...kernel.jit import inlined, routine
from ...kernel.layout import copy
from ...kernel.vec import ZERO, Mat3, compose, dot, turn, undone, unrotate
from ...maths import Quat, Vec3
from ..solver.batch import UNUSED_GAP
from ..state import Collider, Contact, World
from .manifold import MOST_POINTS, Manifold


@inlined
def relative_pose(a: Collider, b: Collider) -> tuple[Vec3, Quat]:
    """b's, in a's frame."""
    return turn(undone(a.rotation), b.position - a.position), compose(
        undone(a.rotation), b.rotation
    )


@inlined
def reuse_distance(world: World, size: float) -> float:
    tuning = world.tuning.manifolds
    return min(tuning.reuse_distance, tuning.reuse_fraction * size)


@routine
def keep(
    world: World, manifold: Manifold, contact: Contact, at: Vec3, axes: Mat3, size: float
) -> None:
    """Store the manifold, for b posed by `at` and `axes` in a's frame.

    A point near an old one starts from its impulse.
    """
    old_count, match = contact.count, world.tuning.manifolds.match_fraction * size
    for index in range(old_count):
        copy(manifold.old_points[index], contact.points[index])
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
                old = manifold.old_points[each]
                apart = point.on_b - old.on_b
                if dot(apart, apart) < match * match or old_count == manifold.count == 1:
                    point.impulse += old.impulse
                    old.impulse = 0.0
