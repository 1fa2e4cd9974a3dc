"""Brings a batch's rows up to the bodies' present poses, and factors K = J M^-1 J'.

Only the locks are eliminated. What is left for a free row is its mass with the locks holding, so a
motor feels the whole door, and not just the door's inertia about its own centre.
"""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import select
from ...kernel.vec import axes_of, cross, dot, projected, rotate, transposed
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
    shift_a, speed_a, curve_a = _follow(world, batch.a)
    shift_b, speed_b, curve_b = _follow(world, batch.b)
    gap = (batch.apart + batch.a.arm - batch.b.arm) + (shift_a - shift_b)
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
def _follow(world: World, side: Side) -> tuple[Vec3, Vec3, Vec3]:
    """Returns the body's shift, and its anchor's velocity and centripetal acceleration."""
    motion = world.motions[side.bodies]
    turn, spin = motion.turn, motion.angular
    side.rotation, side.turn = nudged(side.rotation, turn - side.turn), turn
    axes = axes_of(side.rotation)
    side.inverse_inertia = projected(side.own_inverse_inertia, transposed(axes))
    side.arm = rotate(axes, side.anchor)
    around = cross(spin, side.arm)
    return motion.shift, motion.linear + around, cross(spin, around)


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
