"""A game with some of everything that a save has to hold."""

from collections import Counter, deque
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from random import Random
from typing import NamedTuple

import esper
import numpy as np
from gambol import scenes
from gambol.components import (
    Animator,
    Box,
    Collider,
    Compound,
    ConvexHull,
    NavAgent,
    ParticleEmitter,
    RigidBody,
    Sphere,
    Transform,
)
from gambol.engine import App, Entity, Vec3, component
from gambol.game import spawn_character
from gambol.systems import DialogSession, QuestLog

SCENES = Path(scenes.__file__).parent


class Mood(Enum):
    CALM = 1
    CROSS = 2


class Deed(NamedTuple):
    what: str
    where: Vec3


@dataclass
class Item:
    name: str
    inside: "list[Item]" = field(default_factory=list)


@component
class Satchel:
    items: list[Item]
    owner: Entity | None = None
    mood: Mood = Mood.CALM
    odds: dict = field(default_factory=dict)


@component(columns=True)
class Shimmer:
    power: float = 1.0
    label: str = ""


class Diary:
    def __init__(self):
        self.deeds, self.dice, self.rings, self.events = deque(maxlen=9), Random(4), 0, Counter()


def ring(app: App, diary: Diary):
    diary.rings += 1
    diary.deeds.append(Deed("ring", Vec3(diary.dice.random(), app.rng.random(), 0)))


def install(app):
    diary = app.add_resource(Diary())
    for name in "trigger-enter", "trigger-exit", "collision-enter", "collision-exit":
        app.events.on(f"physics:{name}", lambda _, name=name: diary.events.update([name]))


def begin(app):
    """It leaves the game in mid-air, in mid-quest and in mid-sentence."""
    app.load_scene(SCENES / "windfall.yaml")
    hull = ConvexHull([(x, y, z) for x in (0, 0.5) for y in (0, 0.4) for z in (0, 0.3)])
    shapes = Box(0.5), Sphere(0.3), hull, hull, Compound([Box(0.3), (Sphere(0.2), (0, 0.3, 0))])
    for index, shape in enumerate(shapes * 3):
        pose = Transform((-6 + 0.1 * (index % 3), 0.5 + 0.7 * index, 0))
        esper.create_entity(pose, RigidBody(), Collider(shape), Shimmer(index / 3, "é\n\ud800"))
    esper.create_entity(
        Transform((-6, 0, 0)), Collider(Box(3), is_trigger=True), ParticleEmitter(30)
    )
    esper.add_component(spawn_character(app, position=(6, 0, 6)), NavAgent((3, 0, -4)))
    app.get("pedlar", Animator).play("jump", hold=True)
    odds = {(1, 2): {"$": np.arange(6, dtype="f4").reshape(2, 3)}, 3: {float("inf"), b"x", 10**30}}
    esper.add_component(
        app.find("hero"), Satchel([Item("box", [Item("key")])], 2, Mood.CROSS, odds)
    )
    app.every(0.4, ring)
    app.tween("chest", "Mesh.color", "gold", 3)
    app.resource(QuestLog).start("apples"), app.resource(QuestLog).advance("apples", "apple")
    app.step(70)
    session = app.resource(DialogSession)
    session.variables["gold"] = 7
    session.start("pedlar"), session.advance()
