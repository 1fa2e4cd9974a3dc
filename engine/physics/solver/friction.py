"""Coulomb friction, and resistance to twisting and rolling. With N the contact's normal impulse:

    slip.xy = 0  with  |drag| <= friction N
    spin.z  = 0  with  |torque.z| <= grip N
    spin.xy = 0  with  |torque.xy| <= rolling N

Where a limit is reached, the impulse opposes what motion is left.
"""

from ...kernel.jit import inlined
from ...kernel.lanes import select, sqrt, widened
from ...kernel.vec import TINY, Sym3, clamp
from ...maths import Vec3
from .batch import Batch
from .pair import Pair, loaded_and_dragged


@inlined
def apply_friction(
    batch: Batch, pair: Pair, slip: Vec3, spin: Vec3, load: Vec3, time: float
) -> Pair:
    """The pair after both `load` and friction. `slip` and `spin` are from before either."""
    pressure = widened(0.0)
    for point in range(batch.point_count):
        pressure += batch.rows[point].impulse
    slide, lever, turn = batch.slide, batch.lever, batch.turn
    slip_x = slip.x + slide.off.y * load.z + lever.x.x * load.x + lever.x.y * load.y
    slip_y = slip.y + slide.off.x * load.z + lever.y.x * load.x + lever.y.y * load.y
    slip_x, slip_y = slip_x - batch.curve_x * time, slip_y - batch.curve_y * time
    x, y = _resist(slide, slip_x, slip_y, batch.drag_x, batch.drag_y, batch.friction * pressure)
    x, y, batch.drag_x, batch.drag_y = x - batch.drag_x, y - batch.drag_y, x, y

    spin += lever.x * x + lever.y * y + lever.z * load.z
    spin += Vec3(turn.diagonal.x, turn.off.z, turn.off.y) * load.x
    spin += Vec3(turn.off.z, turn.diagonal.y, turn.off.x) * load.y
    before, limit = batch.torque, batch.grip * pressure
    twist = clamp(before.z - spin.z / max(turn.diagonal.z, TINY), -limit, limit)
    roll_x, roll_y = before.x, before.y
    if batch.resists_rolling:
        roll_x, roll_y = _resist(turn, spin.x, spin.y, roll_x, roll_y, batch.rolling * pressure)
    batch.torque = Vec3(roll_x, roll_y, twist)
    return loaded_and_dragged(batch, pair, load, x, y, batch.torque - before)


@inlined
def _resist(
    give: Sym3, speed_x: float, speed_y: float, x: float, y: float, limit: float
) -> tuple[float, float]:
    """The new total of an impulse (x, y) in the contact's plane, at most `limit` long."""
    # Scaled by the trace, so that the determinant stays within float32 for any mass.
    scale = 1.0 / max(give.diagonal.x + give.diagonal.y, TINY)
    xx, yy, xy = give.diagonal.x * scale, give.diagonal.y * scale, give.off.z * scale
    mass = scale / max(xx * yy - xy * xy, 1e-6)
    stuck_x = x - (yy * speed_x - xy * speed_y) * mass
    stuck_y = y - (xx * speed_y - xy * speed_x) * mass
    sticks = stuck_x * stuck_x + stuck_y * stuck_y < limit * limit
    # Shortening that impulse would skew it; one mass for both axes keeps it against the motion.
    x, y = x - speed_x * scale * 2.0, y - speed_y * scale * 2.0
    shorten = min(limit / max(sqrt(x * x + y * y), TINY), 1.0)
    return select(sticks, stuck_x, x * shorten), select(sticks, stuck_y, y * shorten)
