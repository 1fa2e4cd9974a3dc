"""Slow, plain answers to queries, in float64 and by other means than the engine's."""

import numpy as np
from gambol.components import Box, Capsule, Compound, ConvexHull, Cylinder, Plane, Sphere
from scipy import optimize, spatial


def _to_triangles(point, triangles):
    a, b, c = triangles.swapaxes(0, 1)
    normal = np.cross(b - a, c - a)
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    over, to_edges = True, []
    for start, end in (a, b), (b, c), (c, a):
        edge, away = end - start, point - start
        over &= (np.cross(edge, away) * normal).sum(1) >= 0
        share = np.clip((away * edge).sum(1) / (edge * edge).sum(1), 0, 1)
        to_edges.append(np.linalg.norm(away - edge * share[:, None], axis=1))
    return np.where(over, abs(((point - a) * normal).sum(1)), np.min(to_edges, axis=0)).min()


def _outside_and_inside(beyond):
    return np.linalg.norm(np.maximum(beyond, 0)) + min(max(beyond), 0)


def field(shape, position=(0, 0, 0), rotation=(0, 0, 0, 1)):
    """The signed distance from a point to a posed shape. A mesh must be closed and convex."""
    axes, own = spatial.transform.Rotation.from_quat(rotation).as_matrix(), _own_field(shape)
    return lambda point: float(own((np.array(point) - position) @ axes))


def _own_field(shape):
    match shape:
        case Sphere():
            return lambda p: np.linalg.norm(p) - shape.radius
        case Plane():
            return lambda p: p @ shape.normal
        case Box():
            return lambda p: _outside_and_inside(abs(p) - np.array(shape.size) / 2)
        case Capsule():
            half = np.array((0, shape.height / 2 - shape.radius, 0))
            return lambda p: np.linalg.norm(p - np.clip(p, -half, half)) - shape.radius
        case Cylinder():
            size = shape.radius, shape.height / 2
            return lambda p: _outside_and_inside(np.array((np.hypot(p[0], p[2]), abs(p[1]))) - size)
        case Compound():
            parts = [field(*part) for part in shape.parts]
            return lambda p: min(part(p) for part in parts)
    hull = spatial.ConvexHull(shape.points if isinstance(shape, ConvexHull) else shape.vertices)

    def distance(p):
        height = (hull.equations @ (*p, 1)).max()
        return height if height <= 0 else _to_triangles(p, hull.points[hull.simplices])

    return distance


def march(distance_to, origin, direction, radius=0.0):
    """How far a sphere gets, or inf; and whether it only grazes, so that rounding may decide."""
    travelled, nearest = 0.0, np.inf
    for _ in range(400):
        clear = distance_to(origin + direction * travelled) - radius
        if clear < 1e-7:
            return travelled, distance_to(origin + direction * (travelled + 0.002)) - radius > -1e-4
        if travelled > 1e3:
            return np.inf, nearest < 1e-3
        travelled, nearest = travelled + clear, min(nearest, clear)
    return np.inf, True


def deepest_overlap(one, other, start):
    """For two convex fields: how deep a point can be in both. Negative if they are apart."""
    best = np.array(start, float)
    for _ in range(4):  # the simplex stalls on a crease, so it is started afresh
        found = optimize.minimize(
            lambda p: max(one(p), other(p)),
            best,
            method="Nelder-Mead",
            options={"initial_simplex": best + np.eye(4, 3) * 0.2, "xatol": 1e-3, "fatol": 1e-3},
        )
        best = found.x
    return -float(found.fun)
