"""Each small scene that ships does what its first line says."""

import runpy

import esper
import numpy as np
import pytest
from gambol.components import CharacterController, Joint, Light, Mesh, RigidBody, Transform
from pytest import approx

from support.bodies import G, run
from support.processes import ROOT


@pytest.fixture
def play(make_app):
    def play(name):
        example = ROOT / "examples" / f"{name}.py"
        app = make_app(*[runpy.run_path(str(example))["install"]] if example.exists() else [])
        app.load_scene(ROOT / "scenes" / f"{name}.yaml")
        return app

    return play


def follow(app, seconds, measure):
    return np.array([app.step() or measure() for _ in range(round(seconds * 60))])


def place(app, name):
    return app.get(name, Transform).position


def widest_gap():
    return max(j.world_anchor_a.distance(j.world_anchor_b) for _, j in esper.get_component(Joint))


def all_asleep():
    return all(body.sleeping for _, body in esper.get_component(RigidBody))


def test_door_lets_the_ball_through_and_closes(play):
    app = play("door")
    angles = follow(app, 8, lambda: app.get("hinge", Joint).angle_deg)
    assert 60 < angles.max() < 100.5
    assert angles[-1] == approx(0, abs=0.5)
    assert place(app, "ball").z < -1.5


def test_rope_bridge_carries_the_barrel_and_its_banks_carry_it_all(play):
    app = play("rope_bridge")
    assert follow(app, 40, widest_gap).max() < 0.18
    assert abs(place(app, "barrel").x) < 1
    assert all_asleep()
    ends = [j for _, j in esper.get_component(Joint) if j.anchor_a.y or j.anchor_b.y]
    assert sum(abs(joint.force.y) for joint in ends) == approx((10 * 6 + 60) * G, rel=0.03)


@pytest.mark.parametrize("mass", [20, 60, 300])
def test_rope_bridge_is_no_trampoline(play, mass):
    app = play("rope_bridge")
    barrel = app.get("barrel", RigidBody)
    barrel.mass, barrel.velocity, app.get("barrel", Transform).position = mass, (0, 0, 0), (0, 3, 0)
    assert follow(app, 3, lambda: place(app, "barrel").y)[30:].max() < 2.9


def test_bungee_stops_the_jumper_above_the_ground(play):
    app = play("bungee")
    heights = follow(app, 60, lambda: place(app, "jumper").y)
    assert 1 < heights.min() < 4
    assert heights[-1] == approx(15 - 5 - 70 * G / 300 - 0.8, abs=0.05)


def test_ragdoll_falls_down_the_stairs_in_one_piece_and_sleeps(play):
    app = play("ragdoll")
    assert follow(app, 10, widest_gap).max() < 0.03
    assert place(app, "head").y < 0.6
    assert all_asleep()


def test_cart_takes_its_load_over_the_hump_at_its_motors_speed(play):
    app = play("motor_cart")
    assert follow(app, 9, lambda: place(app, "cart").y).max() == approx(1.1, abs=0.05)
    assert app.get("cart", RigidBody).velocity == approx((np.radians(240) * 0.35, 0, 0), abs=0.03)
    assert place(app, "load").distance(place(app, "cart")) < 0.8


def test_shooting_range_stops_its_bullet_and_a_click_knocks_a_can_off(play):
    app = play("shooting_range")
    assert follow(app, 0.3, lambda: place(app, "bullet").z).min() > -6
    meshes = len(esper.get_component(Mesh))
    for x, y in (220, 395), (640, 50):  # the top left can, and the ground
        app.input.move_mouse(x, y)
        app.input.press("mouse_left")
        app.step()
        app.input.release("mouse_left")
        run(app, 1)
    assert [place(app, f"can[{i}]").z < -7 for i in range(10)] == [i == 5 for i in range(10)]
    assert len(esper.get_component(Mesh)) == meshes + 1


def test_sensor_zone_lights_its_lamp_for_the_hero_alone(play):
    app = play("sensor_zone")
    app.get("crate", Transform).position = (2.5, 1, 0.9)
    app.input.press("d")
    x, lit = follow(app, 3, lambda: (place(app, "hero").x, app.get("lamp", Light).intensity)).T
    assert (x[lit > 0].min(), x[lit > 0].max()) == approx((2.5 - 1.6, 2.5 + 1.6), abs=0.1)
    assert app.get("hero", CharacterController).grounded


def test_footprints_are_smears_only_without_the_lock(play):
    app = play("footprints")
    app.step(400)
    sides = [pose.position.z > 0 for _, (pose, _) in esper.get_components(Transform, Mesh)]
    assert 20 < sum(sides) < 0.5 * sides.count(False)
    assert place(app, "locked").x == approx(place(app, "free").x)
