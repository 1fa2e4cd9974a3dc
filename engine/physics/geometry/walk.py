"""Visits the leaves of a tree that a moving box touches, roughly the nearest first."""

from ...kernel.jit import inlined
from ...kernel.lanes import absolute, highest, lane, lane_bits, lowest, lowest_bit
from ...kernel.layout import Struct, Table
from ...kernel.vec import ONES, largest, signs, smallest
from ...maths import Vec3
from ..tree import ROOT, Node

# A level of a form's tree at least halves a range of float32 numbers, and adds seven to the stack.
DEEPEST_STACK = 4096
NO_LEAF = 0
_STILL = 1e-15  # stands for a path of zero, whose inverse would not be finite
_ROUNDING = 1e-6  # of the largest coordinate


class Waiting(Struct):
    child: int
    time: float  # at which the box reaches it


class Walk(Struct):
    origin: Vec3
    inverse: Vec3  # of the path
    half: Vec3
    depth: int
    stack: Table[Waiting]


@inlined
def begin(walk: Walk, origin: Vec3, path: Vec3, half: Vec3) -> None:
    walk.origin, walk.inverse = origin, signs(path) / highest(absolute(path), ONES * _STILL)
    walk.half = half + ONES * (_ROUNDING * (1.0 + largest(absolute(origin))))
    restart(walk)


@inlined
def restart(walk: Walk) -> None:
    walk.depth, walk.stack[0].child, walk.stack[0].time = 1, ROOT, 0.0


@inlined
def _span(walk: Walk, lower: Vec3, upper: Vec3) -> tuple[float, float]:
    """When the moving box enters and leaves another."""
    first = (lower - (walk.origin + walk.half)) * walk.inverse
    second = (upper - (walk.origin - walk.half)) * walk.inverse
    enters, leaves = largest(lowest(first, second)), smallest(highest(first, second))
    return max(enters, 0.0), leaves * (1.0 + _ROUNDING)


@inlined
def reaches(walk: Walk, lower: Vec3, upper: Vec3) -> bool:
    """Whether a leaf with this box would be visited within one path."""
    enters, leaves = _span(walk, lower, upper)
    return enters <= min(leaves, 1.0)


@inlined
def next_leaf(walk: Walk, nodes: Table[Node], limit: float) -> int:
    """The next item that the box touches within `limit` paths, or `NO_LEAF`."""
    stack, depth = walk.stack, walk.depth
    limit *= 1.0 + 10.0 * _ROUNDING  # so that a tie is never settled by the shape of the tree
    while depth:
        depth -= 1
        child = stack[depth].child
        if stack[depth].time > limit:
            continue
        if child < 0:
            walk.depth = depth
            return -child
        node, base = nodes[child], depth
        enters, leaves = _span(walk, node.lower, node.upper)
        hits = lane_bits((enters <= min(leaves, limit)) & (node.lower.x <= node.upper.x))
        while hits:
            index, place = lowest_bit(hits), depth
            hits &= hits - 1
            time = lane(enters, index)
            while place > base and stack[place - 1].time < time:
                stack[place].child, stack[place].time = (
                    stack[place - 1].child,
                    stack[place - 1].time,
                )
                place -= 1
            stack[place].child, stack[place].time = node.children[index], time
            depth += 1
    walk.depth = 0
    return NO_LEAF
