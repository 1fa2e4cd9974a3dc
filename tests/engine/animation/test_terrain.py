"""Feet on ground that is not level, or does not keep still."""

from math import radians, tan

import esper
import numpy as np
import pytest
from gambol.components import (
    Box,
    Collider,
    FootIK,
    FootLock,
    IKManager,
    Plane,
    RigidBody,
    Transform,
)
from gambol.engine import Quat

from support import feet
from support.data import sample
from support.feet import Walker

RISE, TREAD, STAIRS = 0.17, 0.3, 10

every_rig = pytest.mark.parametrize("rig", ["mannequin", "quaternius", "knight"])
every_lock = pytest.mark.parametrize("lock", ["contact", None])


def block(low, high, *others):
    centre, size = np.add(low, high) / 2, np.subtract(high, low)
    return esper.create_entity(Transform(centre), Collider(Box(size)), *others)


def floor():
    esper.create_entity(Transform(), Collider(Plane()))


def stairs():
    """They rise along +X from x = 1. Returns their height at any x."""
    floor()
    for step in range(STAIRS):
        block((1 + TREAD * step, 0, -2), (9, RISE * (step + 1), 2))
    return lambda x: RISE * np.clip(np.floor((x - 1) / TREAD) + 1, 0, STAIRS)


def slope(degrees):
    floor()
    normal = Quat.from_euler_deg(0, 0, degrees) * (0, 1, 0)
    esper.create_entity(Transform((1, 0, 0)), Collider(Plane(normal)))
    return lambda x: np.maximum(x - 1, 0) * tan(radians(degrees))


def clearances(run, height_at):
    """Of heel and ball. A point within 5 mm of a riser counts as over the lower tread."""
    return run[:, :, :2, 1] - height_at(run[:, :, :2, 0] - 0.005)


def slide_on(run, degrees):
    axes = [Quat.from_euler_deg(0, 0, degrees) * axis for axis in np.eye(3).tolist()]
    level = (run - (1, 0, 0)) @ np.transpose(axes)
    return feet.slide(level, level, 60)


def walk(walker, direction, metres):
    speed = walker.animator.clip_speed("walk")
    walker.controller.move(np.multiply(direction, speed))
    return walker.record(metres / speed)


def stand(walker):
    walker.controller.move((0, 0, 0))
    return walker.record(1.5)


@every_rig
@every_lock
def test_stairs_up_and_down(app, rig, lock):
    height_at, walker = stairs(), Walker(app, sample(rig), foot_lock=lock)
    for direction in 1, -1:
        run = walk(walker, (direction, 0, 0), 5)
        assert walker.transform.position.y == pytest.approx(
            RISE * STAIRS * (direction > 0), abs=0.02
        )
        assert clearances(run, height_at).min() > -0.01
        assert (clearances(run, height_at).min(axis=(1, 2)) < 0.02).mean() > 0.7
        assert (
            np.abs(np.diff(run[:, 0, 2, 1])).max() < RISE / 3
        )  # the hips do not take a stair at once
        assert feet.moves(run)[..., :2].max() < RISE


@every_rig
@pytest.mark.parametrize("metres", [2.0, 2.1, 2.2])
@pytest.mark.parametrize("facing", [(1, 0, 0), (0, 0, 1), (-1, 0, 0)])
def test_standing_on_stairs(app, rig, metres, facing):
    height_at, walker = stairs(), Walker(app, sample(rig))
    walk(walker, (1, 0, 0), metres)
    walk(walker, facing, 0.5)
    gaps = clearances(stand(walker), height_at)[-1]
    assert gaps.min() > -0.005
    tips = walker.soles()[:, 1] + 0.4 * np.diff(walker.soles(), axis=1)[:, 0]
    tip_gaps = tips[:, 1] - height_at(tips[:, 0] - 0.005)
    assert tip_gaps.min() > -0.005
    resting = (walker.soles()[..., 1] - height_at(walker.soles()[..., 0])).min(axis=1) < 0.01
    assert resting.any() if rig == "knight" else resting.all()  # it may straddle more than its legs


@every_rig
@every_lock
@pytest.mark.parametrize("degrees", [15, 30])
def test_slopes_up_across_and_down(app, rig, lock, degrees):
    height_at, walker = slope(degrees), Walker(app, sample(rig), foot_lock=lock)
    for direction, metres in ((1, 0, 0), 5), ((0, 0, 1), 2), ((-1, 0, 0), 2):
        run = walk(walker, direction, metres)
        assert clearances(run, height_at).min() > -0.01
        standing = stand(walker)
        assert np.abs(clearances(standing, height_at)[-1]).max() < 0.01
        if lock:
            assert (
                slide_on(np.vstack([run[len(run) // 2 :], standing]), degrees) < 0.004 * degrees
            )  # after its turn


@every_rig
def test_one_foot_over_a_ledge_does_not_pull_the_pelvis_down(app, rig):
    block((-5, -3, -5), (0, 0, 5))
    walker = Walker(app, sample(rig), position=(-2, 0, 0))
    hips = walker.animator.bone_position("hips").y
    walker.transform.position = (-0.01, 0, 0)
    walker.wait(2.5 if rig == "quaternius" else 3.2)
    assert walker.soles()[1, :, 0].min() > 0
    assert walker.animator.bone_position("hips").y == pytest.approx(hips, abs=0.02)
    assert np.abs(walker.soles()[..., 1]).max() < 0.01


def test_one_foot_on_a_kerb_lowers_the_pelvis(app):
    floor()
    block((-5, 0, -5), (0, 0.15, 5))
    walker = Walker(app, position=(-2, 0.15, 0))
    hips = walker.animator.bone_position("hips").y
    walker.transform.position = (-0.01, 0.15, 0)
    walker.wait(3.2)
    assert walker.soles()[..., 1] == pytest.approx(np.array([[0.15] * 2, [0] * 2]), abs=0.005)
    assert walker.animator.bone_position("hips").y == pytest.approx(hips - 0.15, abs=0.02)


@every_rig
@pytest.mark.parametrize("degrees_a_second", [45, 180, -360])
def test_turning_on_the_spot_takes_steps(rig, degrees_a_second):
    def script(walker):
        def turn():
            walker.transform.rotation *= Quat.from_euler_deg(0, degrees_a_second / 60, 0)

        return np.vstack([walker.record(2, turn), walker.record(1)])

    locked, free = feet.on_a_plane(script, sample(rig))
    assert feet.slide(locked, free, 60) < 0.15 * feet.slide(free, free, 60)
    assert feet.steps_begun(locked) >= 2
    assert np.linalg.norm(locked[-1] - free[-1], axis=-1)[:, :2].max() < 0.05


@every_rig
@pytest.mark.parametrize("gait", ["walk", "run"])
def test_quick_reversals(rig, gait):
    def script(walker):
        runs = []
        for turn in range(6):
            walker.controller.move((walker.animator.clip_speed(gait) * (-1) ** turn, 0, 0))
            runs.append(walker.record(1.5 + 0.13 * turn)[1:])
        return np.vstack(runs)

    locked, free = feet.on_a_plane(script, sample(rig))
    assert feet.slide(locked, free, 60) < 0.6 * feet.slide(free, free, 60)
    assert locked[:, :, :2, 1].min() > -0.002
    assert feet.moves(locked)[..., :2].max() < feet.moves(free)[..., :2].max() + 0.04


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize(
    ("velocity", "spin"), [((2, 0, 1), 0), ((0, 1.5, 0), 0), ((0, -1.5, 0), 0), ((1, 0.2, 0), 0.8)]
)
def test_feet_ride_a_platform(app, fps, velocity, spin):
    platform = block((-4, -0.5, -4), (4, 0, 4), body := RigidBody(kinematic=True))
    walker, pose = Walker(app, fps=fps, position=(1.5, 0, 0)), app.get(platform, Transform)
    body.velocity, body.angular_velocity, own = velocity, (0, spin, 0), []
    for _ in range(2 * fps):
        app.step(1, 1 / fps)
        points = walker.soles().reshape(4, 3) - pose.drawn_position
        own.append([pose.drawn_rotation.inverse() * point for point in points.tolist()])
    assert np.ptp(own, axis=0).max() < 0.003
    assert pose.position.distance((0, -0.25, 0)) > 2


def test_walking_on_a_platform(app):
    platform = block((-9, -0.5, -9), (9, 0, 9), body := RigidBody(kinematic=True))
    walker, pose = Walker(app), app.get(platform, Transform)
    body.velocity, drawn = (-2, 0.5, 1), [(0, 0, 0)]
    walker.controller.move((0, 0, -1.4))
    run = walker.record(3, lambda: drawn.append(pose.drawn_position))
    run -= np.array([*drawn[1:], pose.drawn_position])[:, None, None] + (0, 0.25, 0)
    assert feet.slide(run, run, 60) < 0.03


@pytest.mark.parametrize("way", [(50, 0, 0), (0.8, 0, 0), (0, 20, 0)])
def test_a_teleport_takes_the_feet_along(app, way):
    floor()
    block((-1, 19, -1), (1, 20, 1))
    walker = Walker(app)
    before = walker.soles()
    walker.transform.position += way
    for soles in walker.record(0.5)[1:, :, :2]:
        assert soles == pytest.approx(before + way, abs=0.01)


def test_a_paused_frame_changes_nothing(app):
    floor()
    walker = Walker(app)
    walk(walker, (1, 0, 0), 2)
    walker.controller.move((0, 0, 0))
    walker.wait(0.15)
    start, app.paused = app.snapshot(), True
    paused = walker.record(0.2)
    assert np.ptp(paused, axis=0).max() == 0
    app.paused = False
    resumed = walker.record(1)
    app.restore(start)
    app.paused = False
    assert np.array_equal(walker.record(1), resumed)


@pytest.mark.parametrize("moment", np.arange(5) / 5)
@pytest.mark.parametrize("how", ["disable", "remove", "remove the module", "mode"])
def test_losing_the_lock_in_mid_stride(how, moment):
    def script(walker):
        app, entity = walker.app, walker.entity
        walk(walker, (1, 0, 0), 2 + 1.4 * moment)
        walker.controller.move((0, 0, 0))
        walker.wait(0.2)
        if lock := esper.try_component(entity, FootLock):
            {
                "disable": lambda: setattr(lock, "enabled", False),
                "remove": lambda: esper.remove_component(entity, FootLock),
                "remove the module": lambda: app.get(entity, IKManager).remove_module(lock),
                "mode": lambda: setattr(lock, "mode", "velocity"),
            }[how]()
        return walker.record(1)

    locked, free = feet.on_a_plane(script)
    assert feet.moves(locked).max() < 0.07
    assert locked[-1, :, :2, 1] == pytest.approx(0, abs=0.01)
    assert how == "mode" or locked[-1] == pytest.approx(free[-1], abs=0.001)


def test_the_lock_works_without_foot_ik(app):
    height_at, walker = slope(15), Walker(app, foot_ik=False)
    assert not esper.has_component(walker.entity, FootIK)
    run = np.vstack([walk(walker, (1, 0, 0), 4), stand(walker)])
    assert np.abs(clearances(run, height_at)[-1]).max() < 0.01
    assert slide_on(run[90:], 15) < 0.04


def test_a_jump_releases_both_feet_and_a_landing_locks_them(app):
    floor()
    walker = Walker(app)
    lock = app.get(walker.entity, FootLock)
    assert lock.left_locked
    walker.controller.jump(5)
    rising = walker.record(0.4)
    assert not lock.left_locked
    assert not lock.right_locked
    assert walker.soles()[..., 1].min() > 1
    run = np.vstack([rising, walker.record(2)])
    assert lock.left_locked
    assert lock.right_locked
    assert run[:, :, :2, 1].min() > -0.002
    assert feet.moves(run).max() < 0.16


@pytest.mark.parametrize("way", [(1.4, 0, 0), (-1, 0, 1), (0, 0, 1.4), (3, 0, -1)])
def test_strafing_turns_the_legs_and_not_the_chest(way):
    def script(walker):
        walker.controller.face_movement = False
        walker.controller.move(way)
        walker.wait(1)
        run = walker.record(3)
        assert (walker.animator.bone_rotation("chest") * (0, 0, -1)).z < -0.9
        return run

    locked, free = feet.on_a_plane(script)
    assert feet.slide(locked, free, 60) < 0.15
    assert np.linalg.norm(locked[:, 0, 3:] - locked[:, 1, 3:], axis=-1).min() > 0.05


def test_running_upstairs_is_smoother_than_the_capsule(app):
    stairs()
    walker, capsule = Walker(app, position=(-3, 0, 0)), []
    walker.controller.move((4, 0, 0))
    run = walker.record(2.5, lambda: capsule.append(walker.transform.drawn_position.y))
    assert np.abs(np.diff(run[:, 0, 2, 1], 2)).mean() < 0.6 * np.abs(np.diff(capsule, 2)).mean()


def test_a_platform_that_is_moved_at_once_flings_no_foot(app):
    platform = block((-4, -0.5, -4), (4, 0, 4), RigidBody(kinematic=True))
    walker = Walker(app)
    app.get(platform, Transform).position += (1.5, 0, 0)
    run = walker.record(0.5)
    assert np.abs(run[:, :, 4] - run[:, :, 2])[..., ::2].max() < 0.1
