"""The two example games, played to a win with the input that a player has."""

from math import atan2, degrees, hypot

import esper
import pytest
from gambol.components import FirstPersonController, RigidBody, Transform
from gambol.engine import Vec3

from support.examples import imported
from support.pointer import tap

puzzler, slingshot = imported("puzzler"), imported("slingshot")


def look_at(app, point):
    def angles(way):
        return degrees(atan2(way.x, -way.z)), degrees(atan2(way.y, hypot(way.x, way.z)))

    eye, aim = app.viewport.ray()
    (yaw, pitch), (to_yaw, to_pitch) = angles(aim), angles(Vec3(*point) - eye)
    each = app.get("player", FirstPersonController).sensitivity_deg
    turn = (to_yaw - yaw + 180) % 360 - 180
    app.input.move_mouse(turn / each, (to_pitch - pitch) / each, relative=True)
    app.step()


def walk_to(app, x, z):
    app.input.press("w")
    for _ in range(240):
        if app.get("player", Transform).position.distance((x, 0, z)) < 0.3:
            break
        look_at(app, (x, 1.6, z))
    app.input.release("w")
    app.step(15)
    return app.get("player", Transform).position.distance((x, 0, z)) < 0.5


def place_of(app, name):
    return app.get(name, Transform).position


@pytest.fixture
def rooms(make_app):
    app = make_app(puzzler.install)
    app.load_scene(puzzler.HERE / "rooms.yaml")
    app.step(2)
    return app


def fetch_a_crate(app):
    assert walk_to(app, -2.5, 1.8)
    look_at(app, place_of(app, "crate[0]"))
    tap(app, "e")


def test_the_puzzler_is_won_and_starts_again(rooms):
    app = rooms
    assert not walk_to(app, 0, -5)  # the door is shut
    fetch_a_crate(app)
    assert walk_to(app, 3, 4)
    assert walk_to(app, 3, 1.7)
    app.step(20)
    tap(app, "e")
    assert walk_to(app, 0, -1)
    assert walk_to(app, 0, -5)
    for name in "left", "right", "mover":
        look_at(app, place_of(app, name))
        tap(app, "mouse_left")
    assert (app.resource(puzzler.Game).score, esper.get_component(puzzler.Target)) == (500, [])
    tap(app, "r")
    app.step(60)
    assert app.resource(puzzler.Game).score == 0
    assert place_of(app, "door") == (0, 1.25, -3)
    assert len(esper.get_component(puzzler.Target)) == 3


def test_the_puzzlers_door_shuts_behind_a_player_and_its_crates_fly(rooms):
    app = rooms
    assert walk_to(app, 3, 0)
    app.step(60)
    assert place_of(app, "door").x == pytest.approx(-1.95)
    fetch_a_crate(app)
    assert place_of(app, "door").x == pytest.approx(0, abs=1e-5)
    look_at(app, (5, 2, 2))
    app.step(30)
    tap(app, "mouse_left")
    assert app.get("crate[0]", RigidBody).velocity.x == pytest.approx(11, rel=0.05)


def sling(app, x, y, wait=240):
    at = place_of(app, "sling")
    app.input.move_mouse(app.viewport.to_screen(at))
    app.input.press("mouse_left")
    app.step()
    app.input.move_mouse(app.viewport.to_screen(at + (x, y, 0)))
    app.step()
    app.input.release("mouse_left")
    app.step(wait)


@pytest.fixture
def meadow(make_app):
    app = make_app(slingshot.install)
    app.load_scene(slingshot.LEVELS[0])
    app.step()
    assert app.paused
    tap(app, "1")
    return app


def shoot_at_the_lowest_imp(app):
    imps = [app.get(entity, Transform).position for entity, _ in esper.get_component(slingshot.Imp)]
    way = min(imps, key=lambda place: place.y) - place_of(app, "sling")
    time = way.x / 15
    pull = (way + (0, 9.81 * time**2 / 2, 0)) / (1 - slingshot.SPEED_PER_METRE * time)
    sling(app, pull.x, pull.y)


def test_the_slingshot_game_is_won(meadow):
    for level in slingshot.LEVELS:
        assert (meadow.scene, meadow.resource(slingshot.Game).stones) == (level, 3)
        for _ in range(3):
            if meadow.scene == level and esper.get_component(slingshot.Imp):
                shoot_at_the_lowest_imp(meadow)
    assert (meadow.paused, meadow.resource(slingshot.Game).message) == (True, "You win!")


def test_towers_stand_until_they_are_hit_and_three_misses_lose(meadow):
    for _ in range(3):
        sling(meadow, 1, 0, wait=130)
    meadow.step(300)
    assert len(esper.get_component(slingshot.Imp)) == 2
    assert (meadow.paused, meadow.resource(slingshot.Game).message) == (True, "Out of stones")
