"""Mass, centre of mass and inertia, from a body's colliders."""

from math import pi

from ..kernel.jit import inlined, routine
from ..kernel.lanes import highest
from ..kernel.scene_graph import NOBODY, next_in_family
from ..kernel.vec import (
    ONES,
    ZERO,
    ZERO_TENSOR,
    Sym3,
    axes_of,
    clamp,
    dot,
    inverted,
    largest,
    length,
    plus,
    projected,
    same,
    times,
    transposed,
)
from ..maths import Vec3
from ..maths.shapes import BOX, NO_SHAPE, PLANE
from .state import DYNAMIC, Body, Collider, World

LIGHTEST, HEAVIEST = 1e-9, 1e15  # kg; mass, inertia and their inverses all stay within float32
_BARE_MASS = 1.0  # kg of a body that has no collider
_BARE_RADIUS = 0.5  # m of the solid ball whose inertia it has
_THINNEST = 1e-5  # least moment, as a part of the greatest; float32 cannot invert a thinner rod


@routine
def weigh(world: World, row: int) -> None:
    """Gather the body's colliders, and work out what the game has not given."""
    body, columns = world.bodies[row], world.body_columns
    _gather_colliders(world, row)
    total, moment = 0.0, ZERO
    member = body.first_collider
    while member != NOBODY:
        mass = _mass_of(world, member)
        total += mass
        moment += world.colliders[member].own_position * mass
        member = world.colliders[member].next_collider
    body.centre = moment / total if total > 0.0 else ZERO

    if not columns.mass_given[row]:
        columns.mass[row] = min(total, HEAVIEST) if total > 0.0 else _BARE_MASS
    gyration = _gyration(world, body, total)
    if columns.inertia_tensor_given[row]:
        body.own_inertia = Sym3(columns.inertia_tensor[row], ZERO)
    else:
        body.own_inertia = times(gyration, columns.mass[row])
    diagonal, products = body.own_inertia.diagonal, body.own_inertia.off
    columns.inertia_tensor[row], columns.inertia_products[row] = diagonal, products
    columns.centre_of_mass[row] = body.centre

    turns = body.kind == DYNAMIC and not columns.lock_rotation[row]
    body.inverse_mass = 1.0 / columns.mass[row] if body.kind == DYNAMIC else 0.0
    body.own_inertia = Sym3(highest(diagonal, ONES * (largest(diagonal) * _THINNEST)), products)
    body.own_inverse_inertia = inverted(body.own_inertia) if turns else ZERO_TENSOR
    body.tumbles = turns and not (same(diagonal, ONES * diagonal.x) and same(products, ZERO))


@inlined
def _gather_colliders(world: World, row: int) -> None:
    body, member = world.bodies[row], row
    body.first_collider = NOBODY
    while member != NOBODY:
        collider = world.colliders[member]
        if collider.kind != NO_SHAPE and collider.body == row:
            collider.next_collider, body.first_collider = body.first_collider, member
        member = next_in_family(world.graph.links, member, row)


@inlined
def _gyration(world: World, body: Body, total: float) -> Sym3:
    """The inertia tensor for each kilogram. It sets the body's radius on the way."""
    if total == 0.0:
        body.radius = _BARE_RADIUS
        return Sym3(ONES * (0.4 * _BARE_RADIUS * _BARE_RADIUS), ZERO)
    body.radius, gyration, member = 0.0, ZERO_TENSOR, body.first_collider
    while member != NOBODY:
        collider = world.colliders[member]
        if collider.kind != PLANE:
            arm = collider.own_position - body.centre
            body.radius = max(body.radius, length(arm) + collider.size)
            own = projected(
                Sym3(_moments(collider), ZERO), transposed(axes_of(collider.own_rotation))
            )
            products = Vec3(arm.y * arm.z, arm.z * arm.x, arm.x * arm.y)
            parallel_axis = Sym3(ONES * dot(arm, arm) - arm * arm, -products)
            gyration = plus(
                gyration, times(plus(own, parallel_axis), _mass_of(world, member) / total)
            )
        member = collider.next_collider
    return gyration


@routine
def _mass_of(world: World, row: int) -> float:
    collider = world.colliders[row]
    half = collider.dimensions
    if collider.kind == PLANE:
        return 0.0
    volume = 8.0 * half.x * half.y * half.z
    if collider.kind != BOX:  # a sphere is a capsule without a middle
        volume = pi * half.x * half.x * (2.0 * half.y - 2.0 / 3.0 * half.x)
    return clamp(volume * world.collider_columns.density[row], LIGHTEST, HEAVIEST)


@inlined
def _moments(collider: Collider) -> Vec3:
    """The principal moments for each kilogram."""
    half = collider.dimensions
    if collider.kind == BOX:
        square = half * half
        return Vec3(square.y + square.z, square.z + square.x, square.x + square.y) / 3.0
    radius, middle = half.x, half.y - half.x  # `middle` is half the cylinder's length
    cylinder = middle / (middle + 2.0 / 3.0 * radius)  # its share of the mass
    caps, square = 1.0 - cylinder, radius * radius
    along = cylinder * 0.5 * square + caps * (0.4 * square)
    across = cylinder * (0.25 * square + middle * middle / 3.0)
    across += caps * (0.4 * square + middle * middle + 0.75 * middle * radius)
    return Vec3(across, along, across)
