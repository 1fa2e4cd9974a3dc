"""The rules of the velocity mode, on a figure whose legs a clip slides at a known speed."""

import esper
import numpy as np
import pytest
from gambol.components import Box, FootLock, IKManager
from gambol.engine import Quat

from support import feet
from support.bodies import ground, solid
from support.gltf import exported_mannequin

DRIFTS = {"creep": 0.04, "slow": 0.1, "quick": 0.2}  # m/s


@pytest.fixture
def walker(app, tmp_path):
    file = exported_mannequin([])
    for name, speed in {"idle": 0, **DRIFTS}.items():
        keys = [(0, 0.93, 0), (4 * speed, 0.93, 0), (0, 0.93, 0)]
        file.clip(name, (0, "translation", [0, 4, 8], keys, "LINEAR"))
    ground()
    walker = feet.Walker(app, file.save(tmp_path / "a.glb"), foot_lock=None)
    walker.lock = FootLock()
    esper.add_component(walker.entity, walker.lock)
    return walker


def locked(walker):
    return walker.lock.left_locked, walker.lock.right_locked


def history(walker, frames, read=locked):
    return [(walker.app.step(), read(walker))[1] for _ in range(frames)]


BOTH, NEITHER = (True, True), (False, False)


@pytest.mark.parametrize("frames", [1, 2, 5])
def test_it_locks_after_the_stable_frames(walker, frames):
    walker.lock.stable_frames_required = frames
    assert walker.lock.mode == "velocity"
    assert history(walker, frames) == [NEITHER] * (frames - 1) + [BOTH]


def test_a_moving_frame_restarts_the_count(walker):
    walker.lock.stable_frames_required = 4
    walker.app.step(3)
    walker.lock.lock_velocity_threshold = 0
    walker.app.step()
    walker.lock.lock_velocity_threshold = 0.05
    assert history(walker, 4) == [NEITHER] * 3 + [BOTH]


@pytest.mark.parametrize(
    ("clip", "locks", "holds"),
    [("creep", BOTH, BOTH), ("slow", NEITHER, BOTH), ("quick", NEITHER, NEITHER)],
)
def test_it_locks_below_one_speed_and_releases_above_another(walker, clip, locks, holds):
    walker.app.step(5)
    before = walker.soles()
    walker.animator.play(clip, fade=0)
    assert history(walker, 20)[-1] == holds
    assert (np.abs(walker.soles() - before).max() < 0.002) == all(holds)
    walker.lock.enabled = False
    walker.app.step(20)
    walker.lock.enabled = True
    assert history(walker, 20)[-1] == locks


def test_the_weight_falls_over_the_release_time_and_nothing_locks_meanwhile(walker):
    walker.app.step(5)
    walker.lock.release_duration = 0.2
    walker.animator.play("quick", fade=0)
    walker.app.step()
    walker.animator.play("quick", speed=0)
    weights = history(walker, 11, lambda walker: walker.lock.left_weight)
    assert weights == pytest.approx(1 - np.arange(2, 13) / 12, abs=1e-4)
    assert history(walker, 3)[-1] == BOTH


def test_a_lock_turns_with_the_character(walker):
    walker.app.step(5)
    before = walker.soles().reshape(4, 3)
    for _ in range(30):
        walker.transform.rotation *= Quat.from_euler_deg(0, 3, 0)
        assert history(walker, 1) == [BOTH]
    expected = [Quat.from_euler_deg(0, 90, 0) * point for point in before.tolist()]
    assert walker.soles().reshape(4, 3) == pytest.approx(np.array(expected), abs=1e-3)


def test_too_great_a_distance_forces_a_release(walker):
    walker.app.step(5)
    walker.lock.max_lock_distance = 0.1
    walker.animator.play("slow", fade=0)
    assert history(walker, 70).index(NEITHER) == pytest.approx(60, abs=1)


@pytest.mark.parametrize("cause", ["jump", "speed", "weight"])
def test_what_releases_both_feet(walker, cause):
    walker.app.step(5)
    walker.lock.lock_velocity_threshold = walker.lock.release_velocity_threshold = 100
    if cause == "jump":
        walker.controller.jump(5)
    elif cause == "speed":
        walker.controller.move((0, 0, -0.15))
    else:
        walker.app.get(walker.entity, IKManager).weight = 0
    assert set(history(walker, 30)[1:]) == {NEITHER}


def test_foot_ik_leaves_a_locked_foot_alone_until_it_is_released(walker):
    walker.controller.radius = 0.01
    walker.app.step(5)
    before = walker.soles()
    solid(Box((0.1, 0.2, 0.6)), (0.12, 0, 0), static=True)
    assert history(walker, 30) == [BOTH] * 30
    assert walker.soles() == pytest.approx(before, abs=0.002)
    walker.lock.enabled = False
    walker.app.step(30)
    assert walker.soles()[1, :, 1] == pytest.approx((0.1, 0.1), abs=0.002)


def test_it_steadies_an_idle_and_gives_the_stairs_to_foot_ik(app):
    ground()
    for step in range(6):
        solid(Box((4, 0.15, 4)), (3 + 0.3 * step, 0.075 + 0.15 * step, 0), static=True)
    walker = feet.Walker(app, foot_lock="velocity")
    walker.lock = app.get(walker.entity, FootLock)
    assert np.ptp(walker.record(3)[:, :, :2], axis=0).max() < 0.001
    walker.controller.move((1.4, 0, 0))
    walker.wait(0.2)
    states = []
    run = walker.record(2, lambda: states.append(locked(walker)))
    assert set(states) == {NEITHER}
    treads = 0.15 * np.clip(np.floor((run[:, :, :2, 0] - 1.005) / 0.3) + 1, 0, 6)
    assert (run[:, :, :2, 1] - treads).min() > -0.01
    assert walker.transform.position.y == pytest.approx(0.9, abs=0.01)


def test_a_quick_reversal_leaves_no_foot_behind(app):
    ground()
    walker = feet.Walker(app, foot_lock="velocity")
    for speed in 1.4, -1.4, 1.4, 0:
        walker.controller.move((speed, 0, 0))
        assert feet.moves(walker.record(1)).max() < 0.15
    assert app.get(walker.entity, FootLock).left_locked
    assert np.abs(walker.soles() - walker.transform.position).max() < 0.2
