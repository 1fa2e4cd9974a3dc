"""The result of a narrow-phase test."""

from typing import Annotated

from ...kernel.jit import inlined
from ...kernel.layout import Array, Struct
from ...maths import Vec3

MOST_POINTS = 4  # enough to hold any face flat
MOST_CORNERS = 16  # a quadrilateral cut by five planes has nine; rounding may add a few


class Spot(Struct):
    at: Vec3  # on b; for a round shape, on the point or line at its core
    gap: float


class Manifold(Struct):
    normal: Vec3  # from a to b
    count: int
    spots: Annotated[Array[Spot], MOST_POINTS]
    polygon: Annotated[Array[Vec3], MOST_CORNERS]  # scratch space for clipping
    clipped: Annotated[Array[Vec3], MOST_CORNERS]


@inlined
def add_spot(manifold: Manifold, at: Vec3, gap: float, margin: float) -> None:
    if gap <= margin:
        spot = manifold.spots[manifold.count]
        spot.at, spot.gap = at, gap
        manifold.count += 1
