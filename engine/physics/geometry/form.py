"""The convex pieces of a hull, compound or triangle mesh, as kernels read them."""

from typing import Annotated

from ...kernel.layout import POINTED_AT, Struct, Table
from ...kernel.vec import Mat3, Sym3
from ...maths import Vec3
from ..tree import Node

MOST_RIM_CORNERS = 16  # a face with more is held up by this many of them


class Face(Struct):
    normal: Vec3
    offset: float  # from its piece's centroid
    first_corner: int  # in `Form.rims`
    end_corner: int


class Piece(Struct):
    position: Vec3  # of its centroid
    axes: Mat3
    half: Vec3  # as `Collider.dimensions`
    kind: int

    # The rest is for a polytope, whose rotation is baked into its vertices.
    first_vertex: int
    end_vertex: int
    first_face: int
    end_face: int
    inner: float  # radii of spheres about its centroid, inside and around it
    outer: float
    volume: float
    spread: Sym3  # the mean of r r' over it


class Form(Struct):
    """It belongs to its shape, which may be shared by any number of colliders and apps."""

    serial: int  # no other form in this process has had it
    centre: Vec3  # its bounding box
    half: Vec3
    radius: float  # from its origin to the farthest point
    closed: bool  # whether a mesh has no open edge, and so has an inside
    nodes: Table[Node]  # a tree whose items are the pieces or triangles, counted from 1
    triangles: Table[Mat3]
    pieces: Table[Piece]
    vertices: Table[Vec3]
    faces: Table[Face]
    rims: Table[Vec3]


FormPointer = Annotated[Form, POINTED_AT]
