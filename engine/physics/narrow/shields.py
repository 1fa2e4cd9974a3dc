"""Drops the contacts that would trip a body on a seam.

For one step a contact is an endless plane. So while a body is held on one side of it, it cannot hit
what lies wholly on the other, such as the edge of the next tile of a flush floor.
"""

from ...kernel.jit import inlined, routine
from ...kernel.vec import ZERO, dot, turn
from ...maths import Vec3
from ..bodies import pose_collider
from ..contacts import NO_CONTACT, NO_EDGE
from ..geometry.pieces import pose_piece
from ..geometry.solid import Solid, extent
from ..state import DYNAMIC, Contact, World

SAME_NORMAL = 0.9999995  # the cosine of 1 mrad; at 10 m/s such a kink lifts a ball by 5 µm


@routine
def is_shielded(
    obstacle: Solid, body: Solid, normal: Vec3, shield: Vec3, plane: float, gap: float, flush: float
) -> bool:
    """The shield is the plane dot(shield, point) = plane, from which its own contact is `gap`."""
    flush = min(flush, 0.05 * body.size)
    return (
        dot(normal, shield) <= SAME_NORMAL
        and extent(obstacle, shield) <= plane + flush
        and -extent(body, -shield) >= plane + min(gap, 0.0) - flush
    )


@routine
def drop_if_shielded(world: World, pair: Contact, contact: Contact) -> None:
    """`contact` is the pair or one of its patches. Only what cannot be pushed makes a shield."""
    edge = world.colliders[pair.b].first_edge
    nearest = contact.distance + world.tuning.manifolds.flush
    while edge != NO_EDGE:
        index, edge = edge // 2, world.edges[edge].next
        other = world.contacts[index]
        if other.a == pair.a or world.bodies[other.body_a].kind == DYNAMIC:
            continue
        while index != NO_CONTACT:
            shield = world.contacts[index]
            if shield.count and shield.distance <= nearest and _hides(world, shield, contact):
                contact.count, contact.friction, contact.spin, pair.slack = 0, ZERO, ZERO, 0.0
                return
            index = shield.patch


@inlined
def _hides(world: World, shield: Contact, contact: Contact) -> bool:
    a, b, origin = world.couple.a, world.couple.b, world.colliders[contact.b].position
    up = turn(world.colliders[shield.a].rotation, shield.normal)
    normal = turn(world.colliders[contact.a].rotation, contact.normal)
    if dot(up, normal) > SAME_NORMAL:
        return False
    pose_collider(world, shield.a, origin, a.whole)
    pose_piece(a.whole, shield.piece_a, a.piece)
    plane = extent(a.piece, up)
    pose_collider(world, contact.a, origin, a.whole)
    pose_piece(a.whole, contact.piece_a, a.piece)
    pose_collider(world, contact.b, origin, b.whole)
    pose_piece(b.whole, contact.piece_b, b.piece)
    flush = world.tuning.manifolds.flush
    return is_shielded(a.piece, b.piece, normal, up, plane, shield.distance, flush)
