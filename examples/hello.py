"""Bodies: boxes fall onto the ground. Right-drag orbits, and the wheel zooms."""

import esper
from gambol.components import Box, Collider, Mesh, Plane, RigidBody, Transform
from gambol.engine import App
from gambol.game import default_installers

with App(*default_installers()) as app:
    esper.create_entity(Collider(Plane()), Mesh(color="darkseagreen"))
    for level in range(12):
        pose = Transform((0.1 * level, 1 + 1.2 * level, 0), rotation_deg=(0, 20 * level, 0))
        esper.create_entity(pose, RigidBody(), Collider(Box(1)), Mesh(color="peru"))
    app.run()
