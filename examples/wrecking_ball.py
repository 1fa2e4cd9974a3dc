"""Joints: a ball on a rope swings into a wall. Space cuts the rope."""

from itertools import product

import esper
from gambol.components import (
    Box,
    Camera,
    Collider,
    Distance,
    Joint,
    Mesh,
    OrbitCamera,
    Plane,
    RigidBody,
    Sphere,
    Transform,
)
from gambol.engine import App, Input
from gambol.engine.ui import Label
from gambol.game import default_installers

with App(*default_installers()) as app:
    esper.create_entity(Collider(Plane()), Mesh(color="darkseagreen"))
    esper.create_entity(Transform((0, 7.15, 0)), Mesh(Box((0.3, 0.3, 8)), color="goldenrod"))
    esper.create_entity(Transform(), Camera(), OrbitCamera((0, 3.5, 0), distance=15))
    for y, z in product(range(6), range(-3, 4)):
        pose = Transform((1, 0.3 + 0.6 * y, 0.62 * z))
        esper.create_entity(pose, RigidBody(mass=15), Collider(Box(0.6)), Mesh(color="indianred"))
    ball = esper.create_entity(
        Transform((-6, 7, 0)), RigidBody(mass=400), Collider(Sphere(0.7)), Mesh(color="dimgray")
    )
    # A joint has an entity of its own. Without a second body, its other end is in the world.
    rope = esper.create_entity(Joint(Distance(max_length=6), ball, anchor_b=(0, 7, 0)), Mesh())

    def cut(input: Input) -> None:
        if input.pressed("space"):
            esper.delete_entity(rope)

    app.add_system(cut)
    app.ui.add(Label("Space cuts the rope", color="black"))
    app.run()
