"""Between two bodies' motion and the six numbers at a contact's centre. See `batch.py`."""

from typing import NamedTuple

from ...kernel.jit import inlined
from ...kernel.lanes import select
from ...kernel.vec import ZERO, Sym3, apply, cross, rotate, unrotate
from ...maths import Vec3
from .batch import Batch, Row

GREATEST = 1e28  # N s; times the longest arm, it is still finite


class Pair(NamedTuple):
    """Two bodies' velocities, or their movements."""

    linear_a: Vec3
    angular_a: Vec3
    linear_b: Vec3
    angular_b: Vec3


@inlined
def sound(impulse: Vec3) -> Vec3:
    """Zero, if it has overflowed. It would spoil even what cannot move, and all that is on it."""
    return select(abs(impulse.x) + abs(impulse.y) + abs(impulse.z) < GREATEST, impulse, ZERO)


@inlined
def relative(batch: Batch, pair: Pair) -> tuple[Vec3, Vec3]:
    """Slip and spin."""
    on_a = pair.linear_a + cross(pair.angular_a, batch.arm_a)
    on_b = pair.linear_b + cross(pair.angular_b, batch.arm_b)
    return unrotate(batch.frame, on_b - on_a), unrotate(
        batch.frame, pair.angular_b - pair.angular_a
    )


@inlined
def pushed(batch: Batch, pair: Pair, impulse: Vec3, torque: Vec3) -> Pair:
    """After b takes this impulse and torque, which are in world axes, and a the opposite."""
    impulse, torque = sound(impulse), sound(torque)
    return Pair(
        pair.linear_a - impulse * batch.inverse_mass_a,
        pair.angular_a - apply(batch.inverse_inertia_a, torque + cross(batch.arm_a, impulse)),
        pair.linear_b + impulse * batch.inverse_mass_b,
        pair.angular_b + apply(batch.inverse_inertia_b, torque + cross(batch.arm_b, impulse)),
    )


# Only three of the six numbers have to do with the normal: spin.x, spin.y and slip.z. Together
# they are a "rock" here, and the matching torque.x, torque.y and impulse.z are a "load".


@inlined
def rock_of(slip: Vec3, spin: Vec3) -> Vec3:
    return Vec3(spin.x, spin.y, slip.z)


@inlined
def opening(row: Row, rock: Vec3) -> float:
    """How fast a point's gap grows."""
    return rock.z + rock.x * row.y - rock.y * row.x


@inlined
def load_of(row: Row, impulse: float) -> Vec3:
    return Vec3(impulse * row.y, -impulse * row.x, impulse)


@inlined
def rocked(batch: Batch, load: Vec3) -> Vec3:
    """The rock that a load adds."""
    turn, lever = batch.turn, batch.lever.z
    response = Sym3(
        Vec3(turn.diagonal.x, turn.diagonal.y, batch.slide.diagonal.z),
        Vec3(lever.y, lever.x, turn.off.z),
    )
    return apply(response, load)


@inlined
def loaded(batch: Batch, pair: Pair, load: Vec3) -> Pair:
    frame = batch.frame
    return pushed(batch, pair, frame.z * load.z, frame.x * load.x + frame.y * load.y)


@inlined
def loaded_and_dragged(
    batch: Batch, pair: Pair, load: Vec3, x: float, y: float, torque: Vec3
) -> Pair:
    """After a load, a friction impulse (x, y) and a friction torque."""
    impulse, torque = Vec3(x, y, load.z), Vec3(torque.x + load.x, torque.y + load.y, torque.z)
    return pushed(batch, pair, rotate(batch.frame, impulse), rotate(batch.frame, torque))
