"""Every built-in component, and the shapes that go into them."""

from ..engine.ecs.transform import Transform
from ..engine.maths.shapes import Box, Capsule, Plane, Sphere
from .camera import Camera, OrbitCamera
from .collider import Collider, Material
from .light import Light, LightKind, Sky
from .mesh import Mesh
from .rigid_body import RigidBody

__all__ = [
    "Box",
    "Camera",
    "Capsule",
    "Collider",
    "Light",
    "LightKind",
    "Material",
    "Mesh",
    "OrbitCamera",
    "Plane",
    "RigidBody",
    "Sky",
    "Sphere",
    "Transform",
]
