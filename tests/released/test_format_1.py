"""The files in `format_1` were stored with the first release. Never change or remake them.

The two `.held.json` list what the entities then held, after loading the scene and when saving.
"""

import json
import shutil
from pathlib import Path

import pytest
from gambol.components import Joint, Transform
from gambol.systems import DialogSession, QuestLog

from released.format_1 import stored_game
from support.describe import entities, flat

Journal = stored_game.Journal


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(stored_game.__file__).parent, tmp_path / "jeux d'été"))


@pytest.fixture
def game(make_app):
    return make_app(stored_game.install)


def assert_holds(app, path, but=None):
    held = json.loads(path.read_text("utf-8"))
    then, now = flat(held), flat(entities(app, held))
    for key, value in then.items():
        close = pytest.approx(value, rel=1e-4, abs=1e-4) if isinstance(value, float) else value
        assert now.get(key, "gone") == close or f"/{but}/" in key, key


def test_the_scene_opens_whole(game, folder):
    game.load_scene(folder / "level.yaml")
    assert_holds(game, folder / "level.held.json")
    assert game.physics.gravity == (0, -9, 0)
    assert list(game.input.bindings("whistle")) == ["q", "mouse_right", "pad_y"]
    assert [*map(game.resource(QuestLog).state, ("apples", "pie"))] == ["available", "locked"]


def test_the_save_opens_whole(game, folder):
    game.load(folder / "slot.save")
    assert_holds(game, folder / "slot.held.json")
    journal = game.resource(Journal)
    assert (game.time.frame, journal.bells, journal.chimes) == (126, 4, 8)
    assert (journal.odds[1, 2].tolist(), journal.odds["set"]) == ([0, 1, 2], {b"x"})
    assert game.rng.random() == 0.6369616873214543  # the first that PCG64 draws from the seed 0
    assert game.resource(QuestLog).progress("apples") == {"apple": (1, 3)}
    assert game.get("hinge", Joint).angle_deg == pytest.approx(2.1 * 200, abs=1)


def test_the_saved_game_goes_on(game, folder):
    game.load(folder / "slot.save")
    session = game.resource(DialogSession)
    assert session.line.text == "Three apples, please."
    session.advance(), session.choose(0)
    assert session.line.text == "You have 7 coins."
    game.step(60)
    assert (game.resource(Journal).bells, game.resource(Journal).chimes) == (6, 12)
    assert game.get("bell", Transform).position.y == pytest.approx(6 * 3.1 / 8, abs=0.02)
    assert game.get("hinge", Joint).angle_deg == pytest.approx(3.1 * 200, abs=2)
    assert game.get("guard", Transform).position.z == pytest.approx(-2 + 3.1, abs=0.2)
    assert game.get(game.spawn("lamp"), Transform).parent is None


def test_the_recording_plays_whole(game, folder):
    """It loads the save, which it holds, and whistles thrice. Its hash is one version's only."""
    (folder / "slot.save").unlink()
    game.load_scene(folder / "level.yaml")
    game.replay(folder / "run.replay")
    journal = game.resource(Journal)
    assert (journal.whistles, journal.wheel, journal.pointer) == (3, 2, (320, 200))
    assert game.time.elapsed == pytest.approx(2.1 + 3 * 0.05 + 5 / 60)


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_every_component_survives_being_written_as_a_scene(game, make_app, folder, suffix):
    game.load_scene(folder / "level.yaml")
    game.save_scene(path := folder / f"written{suffix}")
    (other := make_app(stored_game.install)).load_scene(path)
    assert_holds(other, folder / "level.held.json", but="Character")  # written as its parts


def test_every_component_survives_a_new_save_bit_for_bit(game, make_app, folder):
    game.load_scene(folder / "level.yaml"), game.step(40)
    game.save(path := folder / "new.save")
    (other := make_app(stored_game.install)).load(path)
    game.step(40), other.step(40)
    assert other.state_hash() == game.state_hash()
