"""Which colliders may meet."""

from ..kernel.jit import inlined, routine
from ..kernel.lists import holds
from ..kernel.scene_graph import NOBODY
from .joints.state import NO_LINK
from .state import World


@inlined
def pair_key(first: int, second: int) -> int:
    """Two entities as one number, which sorts as the pair would."""
    return first << 32 | second


@inlined
def may_meet(world: World, row: int, other_row: int) -> bool:
    one, other = world.colliders[row], world.colliders[other_row]
    if not (one.layer & other.mask and other.layer & one.mask):
        return False
    return (one.body != other.body or one.body == NOBODY) and not _exempt(world, row, other_row)


@routine
def _exempt(world: World, row: int, other_row: int) -> bool:
    """A joint or `ignore_pair` exempts two entities together with their descendants."""
    parents = world.graph.links.parent
    while row != NOBODY:
        other = other_row if world.first_link[row] != NO_LINK or len(world.ignored) else NOBODY
        while other != NOBODY:
            first, second = world.entities[row], world.entities[other]
            key = pair_key(min(first, second), max(first, second))
            if _joined(world, row, other) or holds(world.ignored, len(world.ignored), key):
                return True
            other = parents[other]
        row = parents[row]
    return False


@inlined
def _joined(world: World, row: int, other: int) -> bool:
    link = world.first_link[row]
    while link != NO_LINK:
        joint = world.joints[link // 2]
        if joint.ends[1 - link % 2].holder == other and not joint.collide_connected:
            return True
        link = joint.ends[link % 2].next_link
    return False
