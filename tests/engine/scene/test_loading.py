import json
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

import esper
import jsonschema
import pytest
import yaml
from gambol import scenes
from gambol.components import Box, Collider, Mesh, RigidBody, Transform
from gambol.engine import App, Entity, InvalidValueError, UnknownNameError, Vec2, Vec3, component
from gambol.engine.scene.schema import scene_schema
from PIL import Image
from pytest import approx

SHIPPED = sorted(Path(scenes.__file__).parent.glob("*.yaml"))


class Mood(Enum):
    CALM = 1
    ANGRY = 2


@dataclass
class Stop:
    at: Entity
    seconds: float = 1.0


@component
class Guard:
    watches: Entity | None = None
    motto: str = ""
    mood: Mood = Mood.CALM
    reach: float = 1.0
    facing: Vec2 = Vec2()
    route: list[Stop] = field(default_factory=list)
    loot: dict[str, int] = field(default_factory=dict)
    extra: object = None


@component(columns=True)
class Wind:
    force: Vec3
    source: Entity | None = None


CRATE = """
format: 1
prefabs:
  crate:
    Transform: {position: [1, 1, 1], rotation_deg: [0, 90, 0]}
    RigidBody: {mass: 20, linear_damping: 0.5}
    Collider: {shape: {type: box, size: [1, 2, 3]}, friction: 0.25}
  iron crate:
    prefab: crate
    RigidBody: {mass: 80}
  post:
    Guard: {watches: lamp}
    children:
      - {name: lamp, Transform: {position: [0, 3, 0]}, Mesh: {color: white}}
      - {name: moth, Guard: {watches: lamp}}
"""


def test_prefab_fields_are_overridden_one_by_one(app, write):
    entity = """
entities:
  - name: a
    prefab: iron crate
    Transform: {rotation: [0, 0, 0, 1]}
    RigidBody: {velocity: [1, 0, 0]}
    Collider: {material: {friction: 0.75}}
"""
    app.load_scene(write(CRATE + entity))
    body, transform, collider = (app.get("a", cls) for cls in (RigidBody, Transform, Collider))
    assert (body.mass, body.linear_damping, body.velocity) == (80, 0.5, (1, 0, 0))
    assert (transform.position, transform.rotation) == ((1, 1, 1), (0, 0, 0, 1))
    assert (collider.shape, collider.friction) == (Box((1, 2, 3)), 0.75)


def test_grid_runs_along_x_then_y_then_z_from_the_position(app, write):
    grid = "entities: [{name: wall, prefab: crate, grid: {count: [3, 2, 2], spacing: [2, 4, 8]}}]"
    names = app.load_scene(write(CRATE + grid))
    assert list(names) == [f"wall[{i}]" for i in range(12)]
    positions = [app.get(f"wall[{i}]", Transform).position for i in (0, 1, 3, 11)]
    assert positions == [(1, 1, 1), (3, 1, 1), (1, 5, 1), (5, 5, 9)]


def test_children_are_named_by_path_and_references_look_nearby_first(app, write):
    entities = """
entities:
  - {name: watcher, Guard: {watches: "row[1]/lamp"}, Transform: {parent: gate}}
  - name: gate
    prefab: post
    Transform: {position: [5, 0, 0]}
    children: [{name: lamp, Mesh: {color: red}}, {name: cat, Guard: {watches: watcher}}]
  - {name: row, prefab: post, grid: {count: [2, 1, 1]}}
"""
    names = app.load_scene(write(CRATE + entities))
    watched = {name: app.get(name, Guard).watches for name in names if "lamp" not in name}
    assert watched["watcher"] == watched["row[1]"] == watched["row[1]/moth"] == names["row[1]/lamp"]
    assert watched["gate"] == watched["gate/moth"] == names["gate/lamp"]
    assert watched["gate/cat"] == names["watcher"]
    assert app.get("gate/lamp", Transform).world_position == (5, 3, 0)
    assert app.get("gate/lamp", Mesh).color == (1, 0, 0, 1)
    assert app.get("watcher", Transform).parent == names["gate"]


def test_games_own_components_are_read_by_their_annotations(app, write):
    scene = """
format: 1
entities:
  - name: guard
    grid: {count: [2, 1, 1]}
    Guard:
      motto: no
      mood: angry
      reach: 1e-3
      facing: [0, "1"]
      route: [{at: well, seconds: 2}]
      loot: {gold: 0x10}
      extra: {list: [1, 2.5, true, null, text, "7"]}
  - {name: well, Wind: {force: [1, 2, 3], source: well}}
"""
    well = app.load_scene(write(scene))["well"]
    first, second = app.get("guard[0]", Guard), app.get("guard[1]", Guard)
    extra = {"list": [1, 2.5, True, None, "text", "7"]}
    assert first == Guard(
        None, "no", Mood.ANGRY, 0.001, Vec2(0, 1), [Stop(well, 2)], {"gold": 16}, extra
    )
    assert first.route[0] is not second.route[0]
    assert app.get(well, Wind) == Wind(Vec3(1, 2, 3), well)


def test_includes_and_paths_are_relative_to_their_own_file(app, write, tmp_path):
    props = "format: 1\nsettings: {gravity: [0, -1, 0]}\n"
    props += 'prefabs: {sign: {Mesh: {texture: "art\\\\é.png"}}}'
    write(props + "\nentities: [{name: once}]", "my props/props.yaml")
    (tmp_path / "my props/art").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "my props/art/é.png")
    write("format: 1\ninclude: [props.yaml]", "my props/more.yaml")
    scene = """
format: 1
include: [my props/props.yaml, my props/more.yaml]
settings: {gravity: [0, -2, 0]}
entities: [{name: a, prefab: sign}]
"""
    assert list(app.load_scene(write(scene))) == ["once", "a"]
    assert app.get("a", Mesh).texture == tmp_path / "my props/art/é.png"
    assert app.physics.gravity == (0, -2, 0)


def test_later_scene_can_use_the_prefabs_and_names_of_an_earlier_one(app, write):
    app.load_scene(write(CRATE + "entities: [{name: a}]"))
    app.load_scene(
        write("format: 1\nentities: [{name: b, prefab: crate, Guard: {watches: a}}]", "b.yaml")
    )
    assert app.get("b", Guard).watches == app.find("a")


def test_spawn(app, write):
    app.load_scene(write(CRATE))
    crate = app.spawn("crate", position=(0, 9, 0))
    assert app.get(crate, Transform).position == (0, 9, 0)
    assert app.get(crate, Transform).rotation_deg == approx((0, 90, 0))
    unnamed, named = app.spawn("post"), app.spawn("post", name="gate", rotation_deg=(0, 5, 0))
    assert app.get(app.get(unnamed, Guard).watches, Transform).parent == unnamed
    assert app.get("gate/lamp", Transform).parent == named
    assert esper.create_entity() == named + 3
    with pytest.raises(UnknownNameError, match='Did you mean "crate"'):
        app.spawn("crat")
    with pytest.raises(InvalidValueError, match="position"):
        app.spawn("crate", position=(1,))
    with pytest.raises(InvalidValueError, match="gate"):
        app.spawn("post", name="gate")
    esper.delete_entity(named)
    again = app.spawn("post", name="gate")
    app.step()
    assert app.find("gate") == again


CLEAN = """\
format: 1
entities:
  - name: é
    Collider: {shape: {type: box, size: [0.001, 2, 3]}, collision_mask: 255}
    Mesh: {}
    Tween: {field: Mesh.color, to: red}
"""


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("Collider", "collider").replace("box", "Box").replace("size", "SIZE"),
        CLEAN.replace("0.001", "1e-3").replace("255", "0xFF").replace(" 2,", ' "2",'),
        CLEAN.replace("Mesh: {}", "Mesh:") + "prefabs:\nsettings:\ninclude:\n",
        CLEAN.replace("Mesh: {}", "<<: &look {Mesh: {}}"),
        CLEAN.replace("Mesh: {}", "mesh: {}\n    <<: [{Mesh: {color: red}}, {MESH: {}}]"),
        CLEAN.replace("{type: box", "{<<: {Type: sphere, SIZE: 2}, type: box"),
        CLEAN.replace("Mesh.color", "mesh.Color"),
        json.dumps(yaml.safe_load(CLEAN), indent="\t"),
        json.dumps(yaml.safe_load(CLEAN), separators=(",", ":")),
    ],
    ids=range(12),
)
def test_other_ways_of_writing_a_file_give_the_same_world(write, variant):
    hashes = set()
    for text in CLEAN, variant:
        with App(headless=True) as app:
            app.load_scene(write(text))
            hashes.add(app.state_hash())
    assert len(hashes) == 1


@pytest.fixture(scope="module")
def validator():
    schema = scene_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_scene_loads_and_fits_the_schema(app, validator, path):
    app.load_scene(path)
    validator.validate(yaml.safe_load(path.read_text("utf-8")))


@pytest.mark.parametrize(
    ("entity", "valid"),
    [
        ({"Guard": {"route": [{"at": "a"}], "mood": "calm"}, "Mesh": None}, True),
        ({"Guard": {"route": [{"seconds": 1}]}}, False),
        ({"RigidBody": {"mas": 1}}, False),
        ({"RigidBody": {"mass": -1}}, False),
        ({"Rigid": {}}, False),
        ({"Collider": {"shape": {"type": "sphere", "size": 1}}}, False),
        ({"children": [{"Transform": {"position": [1]}}]}, False),
    ],
)
def test_schema_tells_right_from_wrong(validator, entity, valid):
    assert validator.is_valid({"format": 1, "entities": [entity]}) == valid
