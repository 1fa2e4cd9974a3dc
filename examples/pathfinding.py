"""Paths: click the ground, and the character finds its way there."""

from itertools import pairwise

import esper
from gambol.components import Box, Camera, Collider, Mesh, NavAgent, OrbitCamera, Plane, Transform
from gambol.engine import App, Input
from gambol.engine.ui import Label
from gambol.game import default_installers, spawn_character


def send(app: App, input: Input) -> None:
    agent = app.get("walker", NavAgent)
    if input.pressed("mouse_left"):
        hit = app.physics.raycast(*app.viewport.ray(input.mouse_position))
        agent.target = hit and hit.point
    for start, end in pairwise([app.get("walker", Transform).position, *agent.path]):
        app.draw.line(start, end, "gold", width=3)


with App(*default_installers()) as app:
    esper.create_entity(Collider(Plane()), Mesh(color="darkseagreen"))
    for row in range(4):
        place = (3 if row % 2 else -3, 0.5, 4.5 - 3 * row)
        esper.create_entity(Transform(place), Collider(Box((12, 1, 0.3))), Mesh())
    esper.create_entity(Transform(), Camera(), OrbitCamera(distance=16, yaw_deg=0, pitch_deg=50))
    walker = spawn_character(app, position=(-2, 0, 7))
    esper.add_component(walker, NavAgent(target=(2, 0, -7), speed=3))
    app.name(walker, "walker")
    app.add_system(send)
    app.ui.add(Label("Click the ground", color="black"))
    app.run()
