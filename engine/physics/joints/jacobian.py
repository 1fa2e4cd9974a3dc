"""Brings a batch's rows up to the bodies' present poses, and factors K = J M^-1 J'.

Only the locks are eliminated. What is left for a free row is its mass with the locks holding, so a
motor feels the whole door, and not just the door's inertia about its own centre.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import select
from ...kernel.vec import TINY, axes_of, cross, dot, limited, projected, rotate, transposed
from ...maths import Vec3
from ..columns import BALL_SOCKET, HINGE, PRISMATIC, WELD
from ..rotation import nudged
from ..state import World
from .ball_socket import ball_socket_rows
from .distance import distance_rows
from .hinge import hinge_rows
from .prismatic import prismatic_rows
from .rows import Stance, lock_anchors, lock_frames
from .state import JointBatch, Side

_RESOLUTION = 1e-6  # of a diagonal entry; what is left below this after elimination is rounding


@routine
def update_rows(world: World, batch: JointBatch) -> None:
    a, b = batch.a, batch.b
    moved = _follow(world, a) - _follow(world, b)
    gap = (batch.apart + a.arm - b.arm) + moved
    if batch.lock_count and batch.kind != PRISMATIC:
        # Forces at two points would make a torque, which speeds up or brakes whatever spins.
        share = a.inverse_mass / max(a.inverse_mass + b.inverse_mass, TINY)
        closed = limited(gap, world.tuning.joints.widest_gap)
        a.arm, b.arm = a.arm - closed * share, b.arm + closed * (1.0 - share)
    (speed_a, curve_a), (speed_b, curve_b) = _anchor_motion(world, a), _anchor_motion(world, b)
    stance = Stance(gap, speed_a - speed_b, curve_a - curve_b)
    if batch.kind == BALL_SOCKET:
        ball_socket_rows(batch, stance)
    elif batch.kind == HINGE:
        hinge_rows(batch, stance)
    elif batch.kind == PRISMATIC:
        prismatic_rows(batch, stance)
    elif batch.kind == WELD:
        lock_anchors(batch, stance)
        lock_frames(batch, 3)
    else:
        distance_rows(batch, stance)
    _factor(batch)


@routine
def _follow(world: World, side: Side) -> Vec3:
    """Turn the side with its body, and return how far that has moved."""
    motion = world.motions[side.bodies]
    side.rotation, side.turn = nudged(side.rotation, motion.turn - side.turn), motion.turn
    axes = axes_of(side.rotation)
    side.inverse_inertia = projected(side.own_inverse_inertia, transposed(axes))
    side.arm = rotate(axes, side.anchor)
    return motion.shift


@routine
def _anchor_motion(world: World, side: Side) -> tuple[Vec3, Vec3]:
    """Its velocity, and the acceleration that keeps it on its arc."""
    motion = world.motions[side.bodies]
    spin = motion.angular
    around = cross(spin, side.arm)
    lag = dot(spin, spin) * (world.dt / (3.0 * world.substeps))  # the arc's third-order term
    return motion.linear + around, cross(spin, around) - around * lag


@inlined
def _factor(batch: JointBatch) -> None:
    """For j <= i, `rows[i].coupling[j]` ends as K_ij after elimination: K = L D L', as L D."""
    rows, inverse_mass = batch.rows, batch.a.inverse_mass + batch.b.inverse_mass
    for i in range(batch.row_count):
        row = rows[i]
        entry = whole = inverse_mass
        for j in range(i + 1):
            other = rows[j]
            whole = inverse_mass * dot(row.direction, other.direction)
            entry = whole = whole + dot(row.lever_a, other.spin_a) + dot(row.lever_b, other.spin_b)
            for lock in range(min(j, batch.lock_count)):
                entry -= row.coupling[lock] * rows[lock].mass * other.coupling[lock]
            row.coupling[j] = entry
        row.coupling[i] = entry = max(entry, _RESOLUTION * whole)
        row.mass = select(entry > 0.0, batch.whole / entry, 0.0)
