"""Finds the ground under a foot, and carries the foot along when that moves."""

from typing import NamedTuple

from ...kernel.jit import inlined, routine
from ...kernel.scene_graph import NOBODY, PRESENT, drawn_pose
from ...kernel.vec import ZERO, compose, dot, length, limited, same, turn, undone, unit
from ...maths import Vec3
from ...physics.bodies import pose_collider
from ...physics.character.sweep import LEVEL, UP
from ...physics.filters import may_meet
from ...physics.geometry.rays import ray_to_shape
from ...physics.index import begin_search, next_collider
from ...physics.state import World
from ..easing import eased
from ..state import LOCKED, Actor, Foot, Stage
from .sole import Sole, size_of

_NOTHING = -1e30
_LONGEST_RIDE = 2.0  # m in a frame; ground that moves farther has been teleported


class Spot(NamedTuple):
    height: float  # _NOTHING if there is no ground within reach
    normal: Vec3
    collider: int


@inlined
def carry(stage: Stage, foot: Foot) -> float:
    """Move what the foot remembers as its ground has moved. Returns how far that rose."""
    if foot.ground == NOBODY or stage.entities[foot.ground] != foot.ground_entity:
        return 0.0
    pose = drawn_pose(stage.graph, foot.ground, stage.alpha)
    before, rotation = foot.ground_position, foot.ground_rotation
    if same(pose.position, before) and pose.rotation == rotation:
        return 0.0
    change, point = compose(pose.rotation, undone(rotation)), foot.place + UP * foot.support
    moved = (pose.position - before) + (turn(change, point - before) - (point - before))
    foot.ground_position, foot.ground_rotation = pose.position, pose.rotation
    if length(moved) > _LONGEST_RIDE:
        return 0.0
    foot.anchor = (foot.place + moved + turn(change, foot.anchor - foot.place)) * LEVEL
    foot.span = turn(change, foot.span) * LEVEL
    foot.place, foot.animated = foot.place + moved * LEVEL, foot.animated + moved * LEVEL
    foot.heading, foot.velocity = (
        unit(turn(change, foot.heading) * LEVEL),
        turn(change, foot.velocity) * LEVEL,
    )
    foot.support, foot.goal = foot.support + moved.y, foot.goal + moved.y
    return moved.y


@routine
def fit(stage: Stage, world: World, actor: Actor, side: int, sole: Sole, dt: float) -> None:
    """Ease the foot's plane onto the highest ground under it, and never let it be below any."""
    figure, tuning = stage.animators.figure[actor.row], stage.tuning.ground
    foot, leg, scale = figure.feet[side], actor.skeleton.legs[side], figure.scale.y
    level = figure.position.y + actor.skeleton.floor * scale
    reach = max(tuning.reach * leg.length * scale, tuning.least_reach * size_of(actor, figure))
    ahead = limited(foot.velocity * tuning.look_ahead, reach)
    half, toes = foot.heading * (leg.half_sole * scale), foot.heading * (leg.toes * scale)

    goal, floor, normal, ground = _NOTHING, _NOTHING, UP, NOBODY
    for point in range(4 if length(ahead) > 0.01 else 3):  # the heel, the ball, the tip, and ahead
        arm = -half if point == 0 else half if point == 1 else half + toes
        arm += ahead if point == 3 else ZERO
        spot = _probe(stage, world, actor.row, foot.place + arm + UP * figure.position.y, reach)
        if spot.height == _NOTHING:
            continue
        slope = spot.normal if spot.normal.y > tuning.steepest else UP
        support = spot.height + dot(slope, arm) / slope.y
        if support > goal + 1e-4:
            goal, normal, ground = support, slope, spot.collider
        if point < (2 if foot.state == LOCKED else 3):
            raised = sole.heel.y if point == 0 else sole.ball.y
            clear = spot.height + dot(foot.normal, arm) / foot.normal.y
            floor = max(floor, clear - raised - foot.lift)

    if goal == _NOTHING:  # over a ledge it stays level with the character
        goal = level
    elif foot.state == LOCKED and figure.is_placed:  # rolling may bring its toes up to a riser
        goal = min(goal, foot.goal)
    foot.goal, fitting = goal, figure.fitting
    time = tuning.foot_time if figure.is_placed else 1e-6
    foot.support = eased(foot.support, level + (goal - level) * fitting, time, dt)
    foot.support += max(floor - foot.support, 0.0) * (1.0 if fitting > 0.5 else 2.0 * fitting)
    tilt = UP + (normal - UP) * fitting
    foot.normal = unit(
        Vec3(
            eased(foot.normal.x, tilt.x, time, dt),
            eased(foot.normal.y, tilt.y, time, dt),
            eased(foot.normal.z, tilt.z, time, dt),
        )
    )
    if foot.state != LOCKED or foot.ground == NOBODY:
        _stand_on(stage, foot, ground if figure.is_grounded else NOBODY)


@inlined
def _stand_on(stage: Stage, foot: Foot, ground: int) -> None:
    pose = drawn_pose(stage.graph, ground, stage.alpha)
    foot.ground, foot.ground_entity = ground, stage.entities[ground]
    foot.ground_position, foot.ground_rotation = pose.position, pose.rotation


@routine
def _probe(stage: Stage, world: World, row: int, point: Vec3, reach: float) -> Spot:
    """The ground within reach of a point's height, where it is drawn. Characters are none."""
    if not stage.has_ground:
        return Spot(point.y, UP, NOBODY)
    origin, nearest, best = point + UP * reach, 2.0 * reach, Spot(_NOTHING, UP, NOBODY)
    walks = stage.characters.status[row] == PRESENT
    begin_search(world, origin, -UP, ZERO)
    while next_collider(world, nearest):
        other = world.search.found
        owner = world.colliders[other].body
        if (
            world.triggers[other]
            or world.bodies[owner].is_character
            or _is_within(stage, row, owner)
        ):
            continue
        if other == row or (walks and not may_meet(world, row, other)):
            continue
        pose_collider(world, other, origin, world.couple.a.whole)
        distance, normal = ray_to_shape(world.couple.a, ZERO, -UP, nearest)
        if distance >= 0.0 and (distance, other) < (nearest, best.collider):
            nearest, best = distance, Spot(origin.y - distance, normal, other)
    if world.colliders[best.collider].body == NOBODY:
        return best
    # Physics is up to a step ahead of the picture.
    collider, pose = (
        world.colliders[best.collider],
        drawn_pose(stage.graph, best.collider, stage.alpha),
    )
    change, arm = (
        compose(pose.rotation, undone(collider.rotation)),
        origin - UP * nearest - collider.position,
    )
    moved, normal = (
        pose.position - collider.position + turn(change, arm) - arm,
        turn(change, best.normal),
    )
    return Spot(best.height + dot(moved, normal) / max(normal.y, 0.1), normal, best.collider)


@inlined
def _is_within(stage: Stage, row: int, ancestor: int) -> bool:
    while row not in (NOBODY, ancestor):
        row = stage.graph.links.parent[row]
    return row != NOBODY
