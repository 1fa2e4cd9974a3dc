"""The unit shapes that instances stretch. A vertex is x y z w, a normal, and u v."""

from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from ..maths.shapes import BOX, CAPSULE, PLANE

Geometry = tuple[NDArray[np.float32], NDArray[np.uint32]]

SEGMENTS = (8, 12, 20, 40)  # around a round shape, at each level of detail
_PLANE_RINGS = (
    0,
    *(4**power for power in range(1, 9)),
)  # m; small triangles near the eye are exact


def geometry(kind: int, detail: int) -> Geometry:
    if kind == BOX:
        return _box()
    return _disc() if kind == PLANE else _round(SEGMENTS[detail], split=kind == CAPSULE)


def faceting(kind: int, detail: int) -> float:
    """How far the middle of a facet lies inside the true surface, in radii."""
    return 0.0 if kind in (BOX, PLANE) else float(np.sin(np.pi / SEGMENTS[detail]) ** 2)


def _box() -> Geometry:
    vertices, indices = [], []
    for axis, side in product(range(3), (1, -1)):
        normal = np.eye(3)[axis] * side
        up = np.array((0, 0, -side) if axis == 1 else (0, 1, 0))
        right = np.cross(up, normal)
        indices += [len(vertices) + corner for corner in (0, 1, 2, 0, 2, 3)]
        for u, v in (0, 0), (1, 0), (1, 1), (0, 1):
            vertices.append((*normal + right * (2 * u - 1) + up * (2 * v - 1), 0, *normal, u, v))
    return np.array(vertices, np.float32), np.array(indices, np.uint32)


def _round(segments: int, split: bool) -> Geometry:
    """A sphere. For a capsule its equator is there twice, and w tells the halves apart."""
    lower = np.linspace(-np.pi / 2, 0, segments // 4 + 1)
    if split:  # the caps take a quarter of the texture each
        rings = [(angle, -1, 0.25 + angle / (2 * np.pi)) for angle in lower]
        rings += [(-angle, 1, 0.75 - angle / (2 * np.pi)) for angle in lower[::-1]]
    else:
        rings = [(angle, 0, 0.5 + angle / np.pi) for angle in (*lower, *-lower[-2::-1])]
    vertices = []
    for (latitude, half, v), u in product(rings, np.linspace(0, 1, segments + 1)):
        around = 2 * np.pi * u  # the seam is at the back
        point = (
            -np.sin(around) * np.cos(latitude),
            np.sin(latitude),
            -np.cos(around) * np.cos(latitude),
        )
        vertices.append((*point, half, *point, u, v))
    triangles = _bands(len(rings), segments)
    # At each pole, half of the triangles have no area.
    keep = np.ones(len(triangles), bool)
    keep[: 2 * segments : 2] = keep[-2 * segments + 1 :: 2] = False
    return np.array(vertices, np.float32), triangles[keep].reshape(-1)


def _disc() -> Geometry:
    segments = SEGMENTS[0]
    vertices = [
        (radius * np.cos(around), 0, radius * np.sin(around), 0, 0, 1, 0, 0, 0)
        for radius in _PLANE_RINGS
        for around in np.arange(segments + 1) % segments * (2 * np.pi / segments)
    ]
    return np.array(vertices, np.float32), _bands(len(_PLANE_RINGS), segments).reshape(-1)


def _bands(rings: int, segments: int) -> NDArray[np.uint32]:
    """Two triangles for each cell between neighbouring rings."""
    triangles = []
    for below, above in pairwise(range(0, rings * (segments + 1), segments + 1)):
        for i in range(segments):
            triangles += [
                (below + i, below + i + 1, above + i + 1),
                (below + i, above + i + 1, above + i),
            ]
    return np.array(triangles, np.uint32)
