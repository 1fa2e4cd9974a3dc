"""Shapes and floors of every kind."""

from itertools import product

import numpy as np
from gambol.components import Box, Capsule, Compound, ConvexHull, Cylinder, Sphere, TriangleMesh
from gambol.engine import Quat
from scipy import spatial

from .bodies import ground, solid, terrain

CORNERS = np.array([*product((-0.5, 0.5), repeat=3)])
CUBE_HULL = ConvexHull(CORNERS)
FLOORS = ["plane", "box", "mesh", "tiles", "hull tiles", "mesh tiles", "compound"]
MOVERS = {
    "ball": Sphere(0.3),
    "box": Box((0.8, 0.4, 0.6)),
    "capsule": Capsule(0.25, 0.8),
    "cylinder": Cylinder(0.35, 0.4),
    "hull": ConvexHull([*CORNERS * (0.8, 0.4, 0.6), (0, 0.4, 0)]),
    "compound": Compound(
        [(Box((0.2, 0.4, 0.6)), (-0.3, 0, 0)), (Sphere(0.2), (0.3, 0, 0)), Box((0.6, 0.1, 0.1))]
    ),
}


def closed_mesh(points):
    """The surface of their hull, wound counter-clockwise from outside."""
    hull = spatial.ConvexHull(points)
    a, b, c = hull.points[hull.simplices].swapaxes(0, 1)
    outward = np.einsum("ij,ij->i", np.cross(b - a, c - a), hull.equations[:, :3]) > 0
    return TriangleMesh(points, np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1]))


def box_mesh(size):
    return closed_mesh(CORNERS * size)


def floor(kind, **surface):
    """20 m square, with its top at a height of zero."""
    places = [(x, -0.5, z) for x, z in product(range(-9, 10, 2), repeat=2)]
    tile = Box((2, 1, 2))
    if kind == "plane":
        ground(**surface)
    elif kind == "box":
        solid(Box((20, 1, 20)), (0, -0.5, 0), static=True, **surface)
    elif kind == "mesh":
        solid(terrain(40, 20), static=True, **surface)
    elif kind == "compound":
        solid(Compound([(tile, place) for place in places]), static=True, **surface)
    else:
        others = {"hull tiles": ConvexHull(CORNERS * tile.size), "mesh tiles": box_mesh(tile.size)}
        for place in places:
            solid(others.get(kind, tile), place, static=True, **surface)


def reach(shape, direction):
    """How far it extends along a unit direction of its own space."""
    direction = np.array(direction)
    x, y, z = np.abs(direction)
    match shape:
        case Sphere():
            return shape.radius
        case Box():
            return np.abs(direction) @ shape.size / 2
        case Capsule():
            return shape.radius + y * (shape.height / 2 - shape.radius)
        case Cylinder():
            return np.hypot(x, z) * shape.radius + y * shape.height / 2
        case ConvexHull():
            return (shape.points @ direction).max()
        case TriangleMesh():
            return (shape.vertices @ direction).max()
    return max(reach(s, q.inverse() * direction) + direction @ p for s, p, q in shape.parts)


def lowest_point(shape, rotation=None):
    return -float(reach(shape, (rotation or Quat()).inverse() * (0, -1, 0)))
