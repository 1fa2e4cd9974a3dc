"""Particles: a stream, and a burst wherever you click."""

import esper
from gambol.components import Camera, Cylinder, Mesh, ParticleEmitter, Plane, Sky, Transform
from gambol.engine import App, Input
from gambol.engine.ui import Label
from gambol.game import default_installers


def burst(app: App, input: Input) -> None:
    if input.pressed("mouse_left"):
        sparks = ParticleEmitter(
            burst=200, speed=6, spread_deg=180, drag=2, color="gold", delete=True
        )
        esper.create_entity(Transform(app.viewport.to_world(input.mouse_position)), sparks)


with App(*default_installers()) as app:
    esper.create_entity(Transform((0, 2.5, 9)), Camera(), Sky("#0b1026", "#27325c", ambient=0.4))
    water = ParticleEmitter(
        900, speed=9, spread_deg=9, gravity=(0, -9.81, 0), lifetime=1.9, color="skyblue"
    )
    esper.create_entity(Transform(), Mesh(Cylinder(1.8, 0.3)), water)
    esper.create_entity(Transform((0, -0.15, 0)), Mesh(Plane(), color="#2c3550"))
    app.add_system(burst)
    app.ui.add(Label("Click for sparks", shadow=True))
    app.run()
