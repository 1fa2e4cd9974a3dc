"""Saving, and widgets: drop balls, save, drop more, and go back."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

import esper
from gambol.components import (
    Camera,
    Collider,
    Mesh,
    OrbitCamera,
    Plane,
    RigidBody,
    Sphere,
    Transform,
)
from gambol.engine import App
from gambol.engine.ui import Button, Column, Label
from gambol.game import default_installers

SAVE = Path(gettempdir()) / "gambol-quicksave.save"


@dataclass
class Tally:  # a resource, so that a save holds it
    balls: int = 0


with App(*default_installers()) as app:
    tally = app.add_resource(Tally())
    esper.create_entity(Collider(Plane()), Mesh(color="darkseagreen"))
    esper.create_entity(Transform(), Camera(), OrbitCamera(distance=12))

    def drop() -> None:
        tally.balls += 1
        pose = Transform(app.rng.normal((0, 5, 0), 0.3).tolist())
        ball = Collider(Sphere(), restitution=0.5, rolling_resistance=0.1)
        esper.create_entity(pose, RigidBody(), ball, Mesh(color="tomato"))

    menu = Column(
        Label(lambda: f"{tally.balls} balls"),
        Button("Drop (Space)", drop, key="space"),
        Button("Save (F5)", lambda: app.save(SAVE), key="f5"),
        Button("Load (F9)", lambda: app.load(SAVE), key="f9", enabled=SAVE.exists),
        panel=True,
    )
    app.ui.add(menu)
    app.run()
