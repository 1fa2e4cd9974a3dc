"""Short ways to set up a physics experiment."""

from typing import NamedTuple

import esper
import numpy as np
from gambol.components import Box, Collider, Joint, Plane, RigidBody, Transform, TriangleMesh

G = 9.81
RATES = [30, 60, 120]
TOLERANCE = {30: 0.04, 60: 0.02, 120: 0.02}
CUBE = Box((1, 1, 1))
_SURFACE = (
    "density",
    "friction",
    "restitution",
    "rolling_resistance",
    "collision_layer",
    "collision_mask",
    "is_trigger",
)
_POSE = ("rotation", "rotation_deg", "scale", "parent")


class Thing(NamedTuple):
    entity: int
    transform: Transform
    collider: Collider
    body: RigidBody | None

    @property
    def position(self):
        return self.transform.position


def _take(fields, names):
    return {name: fields.pop(name) for name in names if name in fields}


def solid(shape=CUBE, position=(0, 0, 0), *, static=False, **fields):
    """An entity with a collider. Each keyword goes to the component that has such a field."""
    transform = Transform(position, **_take(fields, _POSE))
    collider = Collider(shape, **_take(fields, _SURFACE))
    assert not (static and fields)
    body = None if static else RigidBody(**fields)
    return Thing(
        esper.create_entity(*filter(None, (transform, collider, body))), transform, collider, body
    )


def ground(normal=(0, 1, 0), **fields):
    return solid(Plane(normal), static=True, **fields)


def join(kind, a, b=None, **fields):
    joint = Joint(kind, a.entity, b and b.entity, **fields)
    esper.create_entity(joint)
    return joint


def terrain(cells, size, height=lambda x, z: 0 * x):
    """A square of triangles about the origin, facing up."""
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2, indexing="ij")
    corner = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)
    a, b, c, d = corner[:-1, :-1], corner[:-1, 1:], corner[1:, 1:], corner[1:, :-1]
    vertices = np.stack([x, height(x, z), z], -1).reshape(-1, 3)
    return TriangleMesh(vertices, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def listen(app, *kinds):
    """A list that fills with ("enter", event) and so on, for "collision" or "trigger"."""
    heard = []
    for name in (f"{kind}-{moment}" for kind in kinds for moment in ("enter", "stay", "exit")):
        moment = name.split("-")[1]
        app.events.on(f"physics:{name}", lambda event, moment=moment: heard.append((moment, event)))
    return heard


def changes(heard):
    return [moment for moment, _ in heard if moment != "stay"]


def run(app, seconds):
    app.step(round(seconds / app.time.fixed_dt))


def angular_momentum(thing):
    """About the world's origin, for a body whose centre of mass is its position."""
    rotation, body = thing.transform.rotation, thing.body
    own = rotation * (body.inertia_tensor * (rotation.inverse() * body.angular_velocity))
    return own + thing.position.cross(body.velocity * body.mass)


def kinetic_energy(thing):
    body, spin = thing.body, thing.transform.rotation.inverse() * thing.body.angular_velocity
    return (body.mass * body.velocity.length**2 + spin.dot(body.inertia_tensor * spin)) / 2
