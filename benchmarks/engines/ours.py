"""Gambol, through its public API alone. A step is a whole `app.step()`."""

from __future__ import annotations

import esper
import numpy as np
from gambol.components import Box, Capsule, Collider, RigidBody, Sphere, Transform
from gambol.engine import App, PhysicsSettings
from gambol.game import default_installers

from scenes import Body, Floats, Scene, Vec3


def _shape(body: Body) -> Box | Sphere | Capsule:
    if body.shape == "box":
        return Box(body.size)
    return Sphere(body.radius) if body.shape == "sphere" else Capsule(body.radius, body.size[1])


class Gambol:
    def __init__(self, scene: Scene, threads: int) -> None:
        if scene.joints or scene.rays or scene.dimensions != 3:
            raise NotImplementedError("Gambol has no joints, ray casts or 2D shapes")
        settings = PhysicsSettings(gravity=scene.gravity, sleep=False, threads=threads)
        self._app = App(*default_installers(settings), headless=True, fixed_hz=1 / scene.dt)
        for body in scene.bodies:
            collider = Collider(_shape(body), body.density, body.friction, body.restitution)
            moving = () if body.static else (RigidBody(),)
            esper.create_entity(Transform(body.position, body.rotation), collider, *moving)

    def step(self) -> None:
        self._app.step()

    def poses(self) -> Floats:
        with self._app.columns(Transform) as (transform,):
            return np.hstack([transform.position, transform.rotation])

    def ray(self, origin: Vec3, direction: Vec3, length: float) -> float:
        raise NotImplementedError
