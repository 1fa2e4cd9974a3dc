"""Files and worlds beyond the limits. As a script, it tries one under a cap on memory and time."""

import json
import resource
import sys
from pathlib import Path

import esper
from gambol.components import Collider, Model, RigidBody, Sphere, Transform
from gambol.engine import App, GambolError, component
from gambol.game import default_installers
from gambol.systems import DialogSession

MEMORY, CPU_SECONDS = 3 << 30, 30


@component
class Hoard:
    things: object = None


def scene(app, *lines, encoding="utf-8"):
    Path("a.yaml").write_text("\n".join(["format: 1", *lines]), encoding)
    app.load_scene("a.yaml")


def hollow_file(name):
    with open(name, "wb") as file:
        file.truncate(5 << 30)
    return name


def model(**sections):
    Path("a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, **sections}))
    esper.create_entity(Model("a.gltf"))


def zeros(count, nodes):
    model(
        accessors=[{"componentType": 5126, "type": "VEC3", "count": count}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
        nodes=[{"mesh": 0}] * nodes,
    )


def large_buffer(app):
    model(
        buffers=[{"uri": hollow_file("a.bin"), "byteLength": 5 << 30}],
        bufferViews=[{"buffer": 0, "byteLength": 36}],
        accessors=[{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
        nodes=[{"mesh": 0}],
    )


def includes(app, count, next_ones):
    for index in range(count):
        names = ", ".join(f"{each}.yaml" for each in next_ones(index))
        Path(f"{index}.yaml").write_text(f"format: 1\ninclude: [{names}]")
    app.load_scene("0.yaml")


def tenfold(first, step):
    """Twelve anchors, each ten times the one before."""
    steps = (step.replace("@", ", ".join([f"*a{n}"] * 10)) for n in range(12))
    return f"&a0 {first}", *(f"&a{n} {text}" for n, text in enumerate(steps, 1))


def prefabs(app, count, body, order=iter):
    lines = (f"  p{n + 1}: {body.replace('@', f'p{n}')}" for n in order(range(count)))
    scene(app, "prefabs:", "  p0: {}", *lines, f"entities: [{{prefab: p{count}}}]")


def family(app, order):
    lines = (f"- {{name: e{n + 1}, Transform: {{parent: e{n}}}}}" for n in order(range(4000)))
    scene(app, "entities:", "- {name: e0}", *lines)


def bodies_at_one_point(app):
    for _ in range(50_000):
        esper.create_entity(Transform(), RigidBody(), Collider(Sphere()))
    app.step()


def hoard(value, more=""):
    return f"entities: [{{Hoard: {{things: {value}}}{more}}}]"


# Each with words that its refusal must have.
MONSTERS = {
    "large scene": (lambda app: app.load_scene(hollow_file("a.yaml")), "64 MB"),
    "endless scene": (lambda app: app.load_scene("/dev/zero"), "64 MB"),
    "large script": (lambda app: app.resource(DialogSession).load(hollow_file("a.yarn")), "16 MB"),
    "large save": (lambda app: app.load(hollow_file("a.save")), "1024 MB"),
    "large recording": (lambda app: app.replay(hollow_file("a.replay")), "1024 MB"),
    "large sound": (lambda app: app.audio.play(hollow_file("a.wav")), "256 MB"),
    "large model": (lambda app: esper.create_entity(Model(hollow_file("a.glb"))), "512 MB"),
    "large buffer": (large_buffer, "512 MB"),
    "claimed vertices": (lambda app: zeros(10**12, 1), "30,000,000"),
    "repeated mesh": (lambda app: zeros(300_000, 50_000), "30,000,000"),
    "many nodes": (lambda app: model(nodes=[{}] * 200_000), "100,000 nodes"),
    "brackets": (lambda app: scene(app, hoard("[" * 10**6)), "64 deep"),
    "brackets in disguise": (lambda app: scene(app, hoard('["]", ' * 10**6)), "64 deep"),
    "wide dashes": (
        lambda app: scene(app, "entities:", "- " * 10**6, encoding="utf-16"),
        "64 deep",
    ),
    "indents": (lambda app: scene(app, *(" " * n + "a:" for n in range(5000))), "64 deep"),
    "aliased lists": (
        lambda app: scene(app, hoard(f"[{', '.join(tenfold(1, '[@]'))}]")),
        "Aliases",
    ),
    "aliased merges": (
        lambda app: scene(app, f"entities: [{', '.join(tenfold('{}', '{<<: [@]}'))}]"),
        "Aliases",
    ),
    "aliased children": (
        lambda app: scene(app, f"entities: [{', '.join(tenfold('{}', '{children: [@]}'))}]"),
        "Aliases",
    ),
    "alias in itself": (lambda app: scene(app, hoard("&a [*a, *a]")), "contain themselves"),
    "grid": (
        lambda app: scene(app, "entities: [{grid: {count: [9999999, 9999999, 9999999]}}]"),
        "1,000,000 entities",
    ),
    "grid of lists": (
        lambda app: scene(app, hoard([1] * 9999, ", grid: {count: [99, 99, 99]}")),
        "20,000,000 values",
    ),
    "grid of names": (
        lambda app: scene(app, hoard(1, f", name: {'a' * 10**6}, grid: {{count: [99, 99, 9]}}")),
        "1,000 letters",
    ),
    "doubling prefabs": (
        lambda app: prefabs(app, 60, "{children: [{prefab: @}, {prefab: @}]}"),
        "1,000,000 entities",
    ),
    "nested prefabs": (lambda app: prefabs(app, 3000, "{children: [{prefab: @}]}"), "64 deep"),
    "nested prefabs, last first": (
        lambda app: prefabs(app, 300, "{children: [" * 50 + "{prefab: @}" + "]}" * 50, reversed),
        "64 deep",
    ),
    "prefab cycle": (
        lambda app: scene(app, "prefabs: {a: {prefab: b}, b: {children: [{prefab: a}]}}"),
        "a -> b -> a",
    ),
    "include cycle": (
        lambda app: includes(app, 3, lambda n: [(n + 1) % 3]),
        "0.yaml -> 1.yaml -> 2.yaml -> 0.yaml",
    ),
    "deep includes": (lambda app: includes(app, 200, lambda n: [n + 1]), "too deep"),
    "many includes": (
        lambda app: includes(app, 1500, lambda n: range(1, 1500) if n == 0 else []),
        "1,000 files",
    ),
    "family": (lambda app: family(app, iter), "3,000 ancestors"),
    "family, last first": (lambda app: family(app, reversed), "3,000 ancestors"),
    "bodies at one point": (bodies_at_one_point, "2,097,152 pairs"),
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    with App(*default_installers(), headless=True) as game:
        try:
            MONSTERS[sys.argv[1]][0](game)
        except GambolError as error:
            print(error)
        for entity in [*esper.get_entities()]:
            esper.delete_entity(entity)
        game.step()
