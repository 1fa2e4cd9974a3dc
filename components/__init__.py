"""Every built-in component, and the shapes and kinds of joint that go into them."""

from ..engine.ecs.transform import Transform
from ..engine.maths.built_shapes import Compound, ConvexHull, TriangleMesh
from ..engine.maths.shapes import Box, Capsule, Cylinder, Plane, Sphere
from .camera import Camera, OrbitCamera
from .character_controller import CharacterController
from .collider import Collider, Material
from .joint import Joint
from .joint_kinds import BallSocket, Distance, Hinge, Prismatic, Spring, Weld
from .light import Light, LightKind, Sky
from .mesh import Mesh
from .rigid_body import RigidBody

__all__ = [
    "BallSocket",
    "Box",
    "Camera",
    "Capsule",
    "CharacterController",
    "Collider",
    "Compound",
    "ConvexHull",
    "Cylinder",
    "Distance",
    "Hinge",
    "Joint",
    "Light",
    "LightKind",
    "Material",
    "Mesh",
    "OrbitCamera",
    "Plane",
    "Prismatic",
    "RigidBody",
    "Sky",
    "Sphere",
    "Spring",
    "Transform",
    "TriangleMesh",
    "Weld",
]
