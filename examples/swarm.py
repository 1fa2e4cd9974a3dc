"""Columns: one line of numpy moves ten thousand entities."""

from itertools import product
from math import hypot

import esper
import numpy as np
from gambol.components import Mesh, Transform
from gambol.engine import App, Time, component
from gambol.game import default_installers


@component(columns=True)
class Bob:
    phase: float


def bob(app: App, time: Time) -> None:
    with app.columns(Transform, Bob) as (transform, wave):
        transform.position[:, 1] = 2 * np.sin(2 * time.elapsed - wave.phase)


with App(*default_installers(), size=(960, 540)) as app:
    for x, z in product(range(-50, 50), repeat=2):
        color = (0.5 + x / 100, 0.6, 0.5 + z / 100)
        esper.create_entity(Transform((x, 0, z)), Mesh(color=color), Bob(hypot(x, z) / 4))
    app.add_system(bob)
    app.run()
