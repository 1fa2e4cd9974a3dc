"""Finds what is in each trigger after a step, and what has passed right through one."""

from ..kernel.jit import inlined, kernel, routine
from ..kernel.lists import collect, holds, sort
from ..kernel.scene_graph import NOBODY
from ..kernel.vec import ONES, ZERO, length
from .bodies import collider_box, last_travel
from .filters import may_meet, pair_key
from .index import begin_search, next_collider
from .queries.overlap import overlaps_on_path, pose_couple
from .state import DONE, OUT_OF_ROOM, World

_PASSED = 1  # the lowest bit of a sensed pair: it is no longer inside


@kernel
def sense_triggers(world: World) -> int:
    count = 0
    for index in range(collect(world.triggers, world.graph.row_count, world.rows)):
        count = _sense(world, world.rows[index], count)
    if count + world.counts.inside > len(world.sensed):
        return OUT_OF_ROOM
    sort(world.sensed, count)
    _compare(world, count)
    return DONE


@routine
def _sense(world: World, trigger: int, count: int) -> int:
    (centre, half), travel = collider_box(world, trigger), last_travel(world, trigger)
    begin_search(world, centre, -travel, half + ONES * world.tuning.touches.begin)
    world.search.in_moving_tree = True  # triggers ignore what is static
    while next_collider(world, 1.0):
        row = world.search.found
        other = world.colliders[row]
        if other.body == NOBODY or world.triggers[row] or not may_meet(world, trigger, row):
            continue
        key = pair_key(world.entities[trigger], other.entity)
        was_inside = holds(world.inside, world.counts.inside, key)
        pose_couple(world, trigger, row)
        back = travel - last_travel(world, row)
        # What is inside has to get clear before it leaves, so that it cannot flicker on the border.
        if overlaps_on_path(world, ZERO, world.tuning.touches.begin if was_inside else 0.0):
            found = 2 * key
        elif (
            was_inside
            or length(back) < _thinnest(world, row)
            or not overlaps_on_path(world, back, 0.0)
        ):
            continue
        else:
            found = 2 * key + _PASSED
        if count < len(world.sensed):
            world.sensed[count] = found
        count += 1
    return count


@inlined
def _thinnest(world: World, row: int) -> float:
    """A collider that has moved less than this cannot have passed through anything."""
    collider = world.colliders[row]
    return min(world.bodies[collider.body].thinnest, collider.size)


@inlined
def _compare(world: World, count: int) -> None:
    """Merge the sorted pairs of this step and the last into crossings."""
    old = new = world.crossing_count = 0
    while old < world.counts.inside or new < count:
        has_old, has_new = old < world.counts.inside, new < count
        before, now = world.inside[old] if has_old else 0, world.sensed[new] if has_new else 0
        crossing = world.crossings[world.crossing_count]
        crossing.was_inside = has_old and not (has_new and now // 2 < before)
        is_sensed = has_new and not (has_old and before < now // 2)
        crossing.pair = before if crossing.was_inside else now // 2
        crossing.is_inside = is_sensed and not now & _PASSED
        old, new = old + crossing.was_inside, new + is_sensed
        world.crossing_count += 1
    world.counts.inside = 0
    for index in range(world.crossing_count):
        if world.crossings[index].is_inside:
            world.inside[world.counts.inside] = world.crossings[index].pair
            world.counts.inside += 1
