"""Each fault says where it is and what to do, and leaves the world as it was."""

import re

import pytest
from gambol.engine import InvalidValueError, SceneError, UnknownNameError, component

from support.bodies import solid

START = "format: 1\nentities:\n  - {name: fine, RigidBody: {}}\n"

# A ^ marks the place that the message must point at.
FAULTS = {
    "  - RigidBody: {^mas: 2}": 'RigidBody has no field "mas". Did you mean "mass"?',
    "  - ^RigdBody: {}": 'Did you mean "RigidBody"?',
    "  - Transform:\n    ^position: [0, 0, 0]": "field of Transform",
    "  - Transform: {position: ^[1 2 3]}": "commas",
    "  - ^Zzyzx: {}": "needs @component",
    "  - RigidBody: {mass: ^-2}": "RigidBody.mass must be",
    "  - RigidBody: {mass: ^.nan}": "RigidBody.mass must be",
    "  - RigidBody: {mass: ^heavy}": 'not "heavy"',
    "  - RigidBody:\n      mass: ^2,5": "not a comma",
    "  - RigidBody: {mass: 2,^5}": "not a comma",
    "  - RigidBody: {kinematic: ^maybe}": "true or false",
    "  - RigidBody: ^[1, 2]": "must be a mapping",
    "  - RigidBody: {mass: 1, ^mass: 2}": "given twice",
    "  - {Mesh: {}, ^mesh: {}}": "given twice",
    "  - Transform: {position: ^[1, 2, 3, 4]}": "three finite numbers",
    "  - Transform: {position: ^[[1], 2, 3]}": "three finite numbers",
    "  - ^Transform: {rotation: [0, 0, 0, 1], rotation_deg: [0, 9, 0]}": "not both",
    "  - Transform: {parent: ^fien}": 'Did you mean "fine"?',
    "  - ^Collider: {is_trigger: false, is_sensor: true}": "not both",
    "  - ^{Tween: {field: Mesh.color, to: red}}": "no Mesh on an unnamed entity",
    "  - ^Collider: {}": 'needs the field "shape"',
    "  - Collider: {shape: ^box}": 'needs a "type"',
    "  - Collider: {shape: {type: ^spere}}": 'Did you mean "sphere"?',
    "  - Collider: {shape: {type: box, size: ^[1, -1, 1]}}": "Box.size",
    "  - Collider: {shape: ^{type: capsule, radius: 2}}": "twice the radius",
    "  - Light: {kind: ^piont}": 'Did you mean "point"?',
    "  - Light: {kind: ^{a: 1}}": "one of sun, point",
    "  - Mesh: {texture: ^nowhere.png}": "there is no file",
    "  - Mesh:\n      color:^ #ff0000": "needs quotes",
    "  - ParticleEmitter:\n      end_color:^ #ff0000": "needs quotes",
    "  - Transform: {position: [^1,5, 2]}": "not a comma",
    "  - Mesh: {color: [1, ^0,5, 0]}": "not a comma",
    "  - Collider: {shape: {type: convex_hull, points: [[0, ^0,5]]}}": "not a comma",
    "  - ^Mesh:\N{NO-BREAK SPACE}{color: red}": "no-break space",
    "  - Mesh: {color: ^#ff0000}": "needs quotes",
    "  - Mesh: {color: ^!!python/name:os.system ''}": "plain data",
    "  - prefab: ^crat\nprefabs: {crate: {}}": 'Did you mean "crate"?',
    "prefabs: {a: {prefab: b}, b: {children: [{prefab: ^a}]}}": "cycle: a -> b -> a",
    "  - name: ^fine": 'two entities named "fine"',
    "  - name: ^earlier": "already",
    "  - grid: ^{count: [2, 0, 1]}": "at least 1",
    "  - grid: {count: [2, ^1.5, 1]}": "whole number",
    "  - ^grid: {count: [9999, 9999, 9999]}": "more than 1,000,000",
    "  - children: [^{RigidBody: {}}]": "cannot have a parent",
    "  - ^{RigidBody: {}, Collider: {shape: {type: plane}}}": "Plane is endless",
    "  - {name: a, Transform: {parent: b}}\n  - ^{name: b, Transform: {parent: a}}": "cycle",
    "  - ^&loop {children: [*loop, *loop]}": "contain themselves",
    "  - ^just text": "must be a mapping",
    "^entitys: []": 'Did you mean "entities"?',
    "settings: {^gravty: [0, 0, 0]}": 'Did you mean "gravity"?',
    "include: [^missing.yaml]": "missing.yaml",
    "include: [^scene.yaml]": "cycle",
    "  - name: a\n^\tMesh: {}": "tab",
    "  - {name: a\n  - name^: b": "not valid YAML",
}
WHOLE_FILES = {
    "^": "empty",
    "^entities: []": "format: 1",
    "format: ^2\nnovelties: []": "has format 2",
    '{\n\t"format": "\\u^d83d"}': "invalid Unicode",
    "^- 1": "must be a mapping",
}


@pytest.mark.parametrize(
    ("marked", "message"),
    [*((START + text, message) for text, message in FAULTS.items()), *WHOLE_FILES.items()],
)
def test_fault(app, write, marked, message):
    app.load_scene(write("format: 1\nentities: [{name: earlier}]", "earlier.yaml"))
    before = app.state_hash()
    lines = marked[: marked.index("^")].split("\n")
    path = write(marked.replace("^", ""))
    with pytest.raises(SceneError) as caught:
        app.load_scene(path)
    assert len(caught.value.faults) == 1
    assert str(caught.value).startswith(f"{path}:{len(lines)}:{len(lines[-1]) + 1}: ")
    assert message in str(caught.value)
    assert app.state_hash() == before


def test_all_faults_are_reported_at_once_each_in_its_own_file(app, write):
    props = write("format: 1\nprefabs:\n  a: {Mesh: {colour: red}}", "props.yaml")
    scene = write(
        START + "  - {prefab: b}\n  - RigidBody: {mas: 1, mass: 0}\ninclude: [props.yaml]"
    )
    with pytest.raises(SceneError) as caught:
        app.load_scene(scene)
    places = sorted(re.match(r".*?:\d+", fault)[0] for fault in caught.value.faults)
    assert places == [f"{props}:3", f"{scene}:4", f"{scene}:5", f"{scene}:5"]


def test_faults_between_components_come_with_the_others_and_none_echoes(app, write):
    lines = [
        "{name: a, RigidBody: {mas: 1}}",
        "{name: b, RigidBody: {}, Collider: {shape: {type: plane}}}",
        "{Animator: {autoplay: wlak}}",
        "{name: c, Transform: {parent: c}}",
        "{Joint: {kind: {type: weld}, body_a: fine, body_b: fine}}",
        "{name: d, Modle: {}, Animator: {autoplay: dance}, children: [BoneAttachment: {bone: x}]}",
    ]
    echoes = [f"{{Joint: {{kind: {{type: weld}}, body_a: {name}}}}}" for name in "ab"]
    before = app.state_hash()
    with pytest.raises(SceneError) as caught:
        app.load_scene(write(START + "".join(f"  - {line}\n" for line in lines + echoes)))
    numbers = sorted(int(re.search(r":(\d+):", fault)[1]) for fault in caught.value.faults)
    assert (numbers, app.state_hash()) == ([4, 5, 6, 7, 8, 9], before)


def test_failed_load_leaves_no_setting_prefab_or_trace_in_the_run(make_app, write):
    extras = "  - children: [{RigidBody: {}}]\nsettings: {gravity: [0, 1, 0]}\nprefabs: {a: {}}"
    hashes = []
    for fails in False, True:
        app = make_app()
        if fails:
            with pytest.raises(SceneError):
                app.load_scene(write(START + extras))
            with pytest.raises(UnknownNameError):
                app.spawn("a")
        for level in range(4):
            solid(position=(0.1 * level, 0.7 * level, 0))
        app.step(30)
        hashes.append(app.state_hash())
    assert hashes[0] == hashes[1]


def test_missing_or_binary_file(app, write, tmp_path):
    with pytest.raises(SceneError, match=r'Did you mean "scene\.yaml"'):
        app.load_scene(write(START).with_name("scen.yaml"))
    with pytest.raises(SceneError, match=r":3:\d+: .*UTF-8"):
        app.load_scene(write(START.replace("fine", "é").encode("latin-1")))
    with pytest.raises(SceneError, match="cannot read"):
        app.load_scene(tmp_path)


def test_error_in_a_games_own_component_is_placed(app, write):
    @component
    class Picky:
        def __post_init__(self):
            raise ValueError("never satisfied")

    with pytest.raises(SceneError, match=":4:5: Picky: never satisfied"):
        app.load_scene(write(START + "  - Picky: {}"))


def test_two_component_classes_of_one_name_are_an_error(app, write):
    twins = [component(type("Twin", (), {"__module__": module})) for module in ("one", "two")]
    with pytest.raises(
        SceneError, match=r"two component classes named Twin: one\.Twin and two\.Twin"
    ):
        app.load_scene(write(START + "  - Twin: {}"))
    del twins
    with pytest.raises(InvalidValueError, match="two component classes named Mesh"):
        component(type("Mesh", (), {}))


@pytest.mark.parametrize("opening", ["[", "{a: ", "- "])
def test_runaway_nesting_is_refused_before_it_overflows_the_stack(app, write, opening):
    with pytest.raises(SceneError, match=r":2:\d+: This is nested more than 64 deep"):
        app.load_scene(write("entities:\n " + opening * 200_000))
