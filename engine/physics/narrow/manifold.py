"""The result of a narrow-phase test, and the clipping and thinning that lead to it."""

from typing import Annotated

from ...kernel.jit import inlined, routine
from ...kernel.layout import Array, Indices, Struct
from ...kernel.vec import ZERO, cross, dot
from ...maths import Vec3

MOST_POINTS = 4  # enough to hold any face flat
MOST_CORNERS = 48  # one face of 16 corners cut by another has 32; rounding may add a few

_DISTINCT = 1e-4  # of the size squared: the least area or squared distance that adds a point
_SUNK = 0.001  # m
_TILT = Vec3(0.003, 0.005, 0.007)  # picks the same corner of a level face every time


class Spot(Struct):
    at: Vec3  # on b; for a round shape, on the point or line at its core
    gap: float


class Point(Struct):  # a spot, as a contact keeps it
    on_b: Vec3  # in b's frame, so that it stays true while the pair moves as one
    level: float  # its height along the normal, in a's frame, at which the gap is zero
    impulse: float


class Manifold(Struct):
    normal: Vec3  # from a to b
    count: int
    spots: Annotated[Array[Spot], MOST_CORNERS + MOST_POINTS]
    pairs: Indices  # the eight that are being looked at, and their colliders
    a: Indices
    b: Indices
    old_points: Annotated[Array[Point], MOST_POINTS]
    polygon: Annotated[Array[Vec3], MOST_CORNERS]  # scratch space for clipping
    clipped: Annotated[Array[Vec3], MOST_CORNERS]
    rim: Annotated[Array[Vec3], MOST_CORNERS]


class Sighting(Struct):
    """Two convex pieces that may meet in this step."""

    piece_a: int
    piece_b: int
    normal: Vec3
    point: Vec3  # on b's core, once b has moved by `lead`
    lead: Vec3
    gap: float  # there
    distance: float  # that the two have to go in all
    margin: float
    pierces: bool  # whether b has gone through a's triangle
    done: bool


@inlined
def add_spot(manifold: Manifold, at: Vec3, gap: float, margin: float) -> None:
    if gap <= margin:
        spot = manifold.spots[manifold.count]
        spot.at, spot.gap = at, gap
        manifold.count += 1


@routine
def thin_out(manifold: Manifold, normal: Vec3, size_squared: float) -> None:
    """Keep the deepest spot, the farthest from it, and the farthest on each side of that line."""
    spots, count = manifold.spots, manifold.count
    first = across = ZERO
    manifold.count = 0
    for turn in range(MOST_POINTS if count else 0):
        best, best_score = 0, -1e30
        for index in range(manifold.count, count):
            away = spots[index].at - first
            if turn == 0:
                score = dot(away, _TILT) - spots[index].gap
            else:
                score = dot(away, away) if turn == 1 else dot(away, across)
            if score > best_score:
                best, best_score = index, score
        point, gap = spots[best].at, spots[best].gap
        if turn == 0 or best_score > _DISTINCT * size_squared:
            kept = spots[manifold.count]
            spots[best].at, spots[best].gap, kept.at, kept.gap = kept.at, kept.gap, point, gap
            manifold.count += 1
        first = point if turn == 0 else first
        across = cross(normal, point - first) if turn == 1 else -across
    for index in range(manifold.count, count):
        _keep_if_deepest(manifold, spots[index])


@inlined
def _keep_if_deepest(manifold: Manifold, spot: Spot) -> None:
    """The tilt may have passed over a corner that has sunk in. It replaces the nearest spot."""
    nearest, least = manifold.spots[0], 1e30
    for index in range(manifold.count):
        kept = manifold.spots[index]
        if kept.gap < spot.gap + _SUNK:
            return
        if dot(kept.at - spot.at, kept.at - spot.at) < least:
            nearest, least = kept, dot(kept.at - spot.at, kept.at - spot.at)
    nearest.at, nearest.gap = spot.at, spot.gap


@inlined
def clip(source: Array[Vec3], count: int, target: Array[Vec3], normal: Vec3, limit: float) -> int:
    """Copy the part of a polygon in which dot(normal, point) <= limit."""
    kept = 0
    last = source[max(count - 1, 0)]
    last_over = dot(normal, last) - limit
    for index in range(count):
        point = source[index]
        over = dot(normal, point) - limit
        if (last_over > 0.0) != (over > 0.0):
            target[kept] = last + (point - last) * (last_over / (last_over - over))
            kept += 1
        if over <= 0.0:
            target[kept] = point
            kept += 1
        last, last_over, kept = point, over, min(kept, len(target) - 2)
    return kept
