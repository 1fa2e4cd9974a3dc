"""The moves that a character's step is made of. Each returns where the feet end up."""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import sqrt
from ...kernel.vec import TINY, ZERO, cross, dot, length, unit
from ...maths import Vec3
from ..geometry.pieces import NEVER
from ..state import World
from .loads import is_light, push
from .sweep import LEVEL, UP, Bump, along, sweep, tread_at

_STILL = 1e-6  # m; a shorter move is not worth a sweep
_SAME_SURFACE = 0.999  # a cosine
_SAME_WALL = 0.995
_OVERHEAD = -0.5  # the y of the normal of a ceiling; anything steeper deflects a jump


@routine
def shove(world: World, row: int, feet: Vec3, path: Vec3) -> Vec3:
    """Be moved by something else, sliding along whatever is in the way."""
    for _ in range(world.tuning.characters.slides if length(path) > _STILL else 0):
        bump = sweep(world, row, feet, path)
        if bump.time == NEVER:
            return feet + path
        feet, path = feet + path * bump.time, along(path * (1.0 - bump.time), bump.normal)
    return feet


@routine
def walk(world: World, row: int, feet: Vec3, path: Vec3) -> Vec3:
    """The level part: up slopes and steps, and along walls. A slope costs no level speed."""
    character = world.characters[row]
    character.wall, last_wall = ZERO, character.wall
    for _ in range(world.tuning.characters.slides):
        if length(path) < _STILL:
            break
        bump = sweep(world, row, feet, path)
        if bump.time == NEVER:
            return feet + path
        feet, path = feet + path * bump.time, path * LEVEL * (1.0 - bump.time)
        climbs = not is_light(world, row, bump.collider) or bump.collider == character.ground
        if climbs and bump.normal.y >= character.flattest and can_stand(world, row, bump):
            path -= UP * (dot(path, bump.normal) / bump.normal.y)
            continue
        if climbs and character.grounded and bump.normal.y > _OVERHEAD:
            stepped, landing = _step_up(world, row, feet, path)
            if landing.time < NEVER:
                character.level = landing.point.y
                return stepped
        wall = unit(bump.normal * LEVEL)
        giving_way = push(world, row, bump, wall)
        character.velocity -= wall * min(dot(character.velocity, wall) + giving_way, 0.0)
        character.ride, path = along(character.ride, wall), along(path, wall)
        if world.character_columns.planar[row]:
            path = ZERO
        # In a blunt corner its momentum would carry it to and fro between the walls.
        is_new_wall = 0.0 < dot(last_wall, wall) < _SAME_WALL
        overshoots = is_new_wall and dot(path, world.character_columns.wish[row]) < 0.0
        if overshoots or dot(path, character.wall) < -_STILL or dot(wall, wall) == 0.0:
            character.velocity *= UP
            break
        character.wall = wall
    return feet


@routine
def fall(world: World, row: int, feet: Vec3, height: float) -> tuple[Vec3, Bump]:
    """The vertical part, upwards if `height` is positive. Returns the ground or ceiling too."""
    character, path, slope = world.characters[row], UP * height, ZERO
    for _ in range(world.tuning.characters.slides):
        bump = sweep(world, row, feet, path)
        if bump.time == NEVER:
            return feet + path, bump
        feet, path, normal = feet + path * bump.time, path * (1.0 - bump.time), bump.normal
        if normal.y < _OVERHEAD if height > 0.0 else can_stand(world, row, bump):
            return feet, bump
        path = along(path, normal)
        if dot(path, slope) < -_STILL:  # between two slopes: slide along the crease, or stand in it
            crease = unit(cross(slope, normal))
            if sqrt(max(1.0 - crease.y * crease.y, 0.0)) >= character.flattest:
                return feet, bump
            path = crease * dot(path, crease)
        slope = normal
    return feet, Bump(NEVER, ZERO, ZERO, 0.0, 0)


@routine
def can_stand(world: World, row: int, bump: Bump) -> bool:
    """On a slope that is not too steep, or on the edge of a step that is not too high."""
    character = world.characters[row]
    highest = (
        character.level + world.character_columns.step_height[row] + world.tuning.characters.skin
    )
    is_low = bump.point.y <= highest
    if bump.normal.y <= 0.0 or (is_low and bump.normal.y >= character.flattest):
        return bump.normal.y > 0.0
    tread = tread_at(world, row, bump)
    return tread.y >= character.flattest and (is_low or dot(tread, bump.normal) > _SAME_SURFACE)


@inlined
def _step_up(world: World, row: int, feet: Vec3, path: Vec3) -> tuple[Vec3, Bump]:
    """Up, forward and down again. The bump is the new ground, or never comes if that failed."""
    character, skin = world.characters[row], world.tuning.characters.skin
    highest = character.level + world.character_columns.step_height[row] + skin
    lift = max(highest - feet.y, TINY)
    lift *= min(sweep(world, row, feet, UP * lift).time, 1.0)
    raised = feet + UP * lift
    free = min(sweep(world, row, raised, path).time, 1.0)
    if length(path) * free > _STILL:
        raised += path * free
        landing = sweep(world, row, raised, UP * -lift)
        stepped = raised - UP * (lift * min(landing.time, 1.0))
        if landing.time < NEVER and landing.point.y <= highest and can_stand(world, row, landing):
            return stepped, landing
    return feet, Bump(NEVER, ZERO, ZERO, 0.0, 0)
