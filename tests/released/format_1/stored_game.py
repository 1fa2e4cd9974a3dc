"""The game that the files beside it belong to. Like them, it never changes."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from gambol.engine import App, Entity, Input, component


class Temper(Enum):
    CALM = 1
    CROSS = 2


@dataclass
class Thing:
    name: str
    weight: float


@component
class Knapsack:
    things: list[Thing]
    friend: Entity
    temper: Temper


@component(columns=True)
class Glow:
    power: float = 1.0
    label: str = ""


@dataclass
class Journal:
    bells: int = 0
    chimes: int = 0
    whistles: int = 0
    wheel: float = 0.0
    pointer: tuple = ()
    odds: dict = field(default_factory=lambda: {(1, 2): np.arange(3.0), "set": {b"x"}})


def chime(journal: Journal):
    journal.chimes += 1


def listen(app: App, input: Input, journal: Journal):
    journal.whistles += input.pressed("whistle")
    journal.wheel += input.wheel
    journal.pointer = tuple(input.mouse_position)
    if input.pressed("f9"):
        app.load("slot.save")


def install(app):
    journal = app.add_resource(Journal())
    app.events.on("bell", lambda _: setattr(journal, "bells", journal.bells + 1))
    app.add_system(listen)
