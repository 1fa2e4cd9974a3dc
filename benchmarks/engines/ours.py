"""Gambol, through its public API alone. A step is a whole `app.step()`."""

from __future__ import annotations

import math

import esper
import numpy as np
from gambol.components import (
    BallSocket,
    Box,
    Capsule,
    Circle,
    Collider,
    Joint,
    Rect,
    RigidBody,
    Sphere,
    Transform,
)
from gambol.engine import App, PhysicsSettings
from gambol.game import default_installers

from scenes import Body, Floats, Scene, Vec3


def _shape(body: Body, dimensions: int) -> Box | Sphere | Capsule | Rect | Circle:
    if dimensions == 2:
        return Rect(body.size[:2]) if body.shape == "box" else Circle(body.radius)
    if body.shape == "box":
        return Box(body.size)
    return Sphere(body.radius) if body.shape == "sphere" else Capsule(body.radius, body.size[1])


class Gambol:
    def __init__(self, scene: Scene, threads: int) -> None:
        settings = PhysicsSettings(gravity=scene.gravity, sleep=False, threads=threads)
        self._app = App(*default_installers(settings), headless=True, fixed_hz=1 / scene.dt)
        self._physics, entities = self._app.physics, []
        for body in scene.bodies:
            collider = Collider(
                _shape(body, scene.dimensions), body.density, body.friction, body.restitution
            )
            moving = () if body.static else (RigidBody(),)
            pose = Transform(body.position, body.rotation)
            entities.append(esper.create_entity(pose, collider, *moving))
        for joint in scene.joints:
            bodies = entities[joint.a], entities[joint.b]
            esper.create_entity(Joint(BallSocket(), *bodies, joint.local_a, joint.local_b))

    def step(self) -> None:
        self._app.step()

    def poses(self) -> Floats:
        with self._app.columns(Transform) as (transform,):
            return np.hstack([transform.position, transform.rotation])

    def ray(self, origin: Vec3, direction: Vec3, length: float) -> float:
        hit = self._physics.raycast(origin, direction, length)
        return math.inf if hit is None else hit.distance

    def ray_batch(self, origins: Floats, directions: Floats, length: float) -> Floats:
        return self._physics.raycast_batch(origins, directions, length).distance
