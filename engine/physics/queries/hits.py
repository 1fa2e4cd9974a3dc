"""What all queries share: which colliders they consider, and where their answers go."""

from ...kernel.jit import inlined
from ...kernel.lists import holds
from ...kernel.scene_graph import NOBODY
from ...maths import Vec3
from ..state import World


@inlined
def is_wanted(world: World, row: int) -> bool:
    """Ignoring an entity ignores its descendants too."""
    query, question = world.query, world.query.question
    if not world.colliders[row].layer & question.mask:
        return False
    if world.triggers[row] and not question.include_triggers:
        return False
    while question.ignored_count and row != NOBODY:
        if holds(query.ignored, question.ignored_count, world.entities[row]):
            return False
        row = world.graph.links.parent[row]
    return True


@inlined
def is_nearer(world: World, row: int, distance: float) -> bool:
    """Than the first hit. A tie goes to the lower entity, whatever the order of the search."""
    best = world.query.hits[0]
    return distance < best.distance or (
        distance == best.distance and world.entities[row] < best.entity
    )


@inlined
def record(world: World, index: int, row: int, distance: float, point: Vec3, normal: Vec3) -> None:
    hit = world.query.hits[index]
    hit.entity, hit.distance, hit.point, hit.normal = world.entities[row], distance, point, normal
