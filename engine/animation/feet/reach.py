"""Keeps the feet within the legs' reach: a heel that is rising rises more, and the pelvis sinks."""

from ...kernel.jit import inlined, routine
from ...kernel.lanes import sqrt
from ...kernel.vec import NO_TURN, clamp, compose, cross, dot, length, turn, unit
from ...physics.character.sweep import LEVEL, UP
from ...physics.rotation import angle_of, turned
from ..easing import eased, smooth, sprung, towards
from ..skeleton import NO_TOES
from ..state import Actor, Figure, Stage
from .sole import Sole, size_of

_SLACK = 0.3  # of what a leg could straighten; the heel rises before the knee gives much


@inlined
def raise_heel(stage: Stage, actor: Actor, side: int, sole: Sole) -> None:
    """Turn its target about the ball. Toes stay as they are, so a foot without any cannot."""
    figure, leg = stage.animators.figure[actor.row], actor.skeleton.legs[side]
    foot = figure.feet[side]
    foot.heel_turn = NO_TURN
    hip = stage.bones[actor.first_bone + leg.thigh].position
    hip += UP * (figure.pelvis_offset + figure.dip / max(figure.scale.y, 1e-6))
    ankle = stage.bones[actor.first_bone + leg.ankle].position
    animated = length(stage.bones[actor.first_bone + leg.thigh].position - ankle)
    easy = animated + _SLACK * (_reach(stage, actor, side) - animated)
    excess = length(hip - foot.target_position) - easy
    if leg.toe == NO_TOES or excess <= 0.0:
        return
    back = sole.heel - sole.ball
    pitch = angle_of(back.y, dot(sole.heading, -back))
    arm, axis = -turn(foot.target_rotation, leg.ball), -turn(foot.target_rotation, leg.across)
    way = unit(hip - foot.target_position)
    gain = dot(cross(axis, arm), way)  # m/rad; it falls as the foot comes into line with the leg
    spare = pitch * smooth(back.y / (stage.tuning.contact.leave * size_of(actor, figure)) - 0.8)
    most = min(min(2.0 * spare, stage.tuning.legs.highest_heel - pitch), gain / length(arm))
    if most > 0.0:
        wanted = 1.2 * excess / gain
        foot.heel_turn = turned(
            NO_TURN, axis * (wanted * most / sqrt(wanted * wanted + most * most))
        )
        foot.target_position += turn(foot.heel_turn, arm) - arm
        foot.target_rotation = compose(foot.heel_turn, foot.target_rotation)


@inlined
def carry_pelvis(stage: Stage, actor: Actor, figure: Figure, rise: float, dt: float) -> None:
    """Over the feet's ground, and not the capsule's, which takes each stair with a jerk."""
    tuning, scale = stage.tuning, max(figure.scale.y, 1e-6)
    left, right = figure.feet[0].support, figure.feet[1].support
    goal = min(left, right) + tuning.ground.pelvis_bias * abs(left - right)
    if not figure.is_placed:
        figure.pelvis, figure.pelvis_speed, figure.dip, rise = goal, 0.0, 0.0, 0.0
    span = actor.skeleton.legs[0].length * scale
    lag = clamp(figure.pelvis + rise - goal, -0.5 * span, 0.5 * span)
    lag, figure.pelvis_speed = sprung(lag, figure.pelvis_speed, tuning.ground.pelvis_rate, dt)
    figure.pelvis = goal + lag
    offset = (figure.pelvis - figure.position.y - actor.skeleton.floor * scale) * figure.crouching

    dip = max(
        _shortfall(stage, actor, figure, 0, offset), _shortfall(stage, actor, figure, 1, offset)
    )
    dip = min(
        dip,
        tuning.legs.deepest_dip * span
        + max(offset - (min(left, right) - figure.position.y), 0.0) * figure.crouching,
    )
    if dip < figure.dip:
        figure.dip = eased(figure.dip, dip, tuning.legs.rise_time, dt)
    else:
        most = tuning.legs.dip_speed * size_of(actor, figure) * dt if figure.is_placed else dip
        figure.dip = towards(figure.dip, dip, most)
    figure.pelvis_offset = (offset - figure.dip) / scale


@routine
def _shortfall(stage: Stage, actor: Actor, figure: Figure, side: int, offset: float) -> float:
    """How much lower the hip must be for the leg to reach its target without straightening."""
    foot, leg, scale = figure.feet[side], actor.skeleton.legs[side], max(figure.scale.y, 1e-6)
    hip, reach = stage.bones[actor.first_bone + leg.thigh].position, _reach(stage, actor, side)
    way = hip + UP * (offset / scale) - foot.target_position
    allowed = sqrt(max(reach * reach - dot(way * LEVEL, way), 0.0))
    clear = 2.0 * stage.tuning.contact.step_height * size_of(actor, figure)
    return max(way.y - allowed, 0.0) * scale * (1.0 - smooth(foot.lift / clear))


@routine
def _reach(stage: Stage, actor: Actor, side: int) -> float:
    """In model space. It is never less than its clip stretches it."""
    bones, first, leg = stage.bones, actor.first_bone, actor.skeleton.legs[side]
    hip, knee = bones[first + leg.thigh].position, bones[first + leg.knee].position
    ankle = bones[first + leg.ankle].position
    span = length(hip - knee) + length(knee - ankle)
    return max(length(hip - ankle), stage.tuning.legs.straightest * span)
