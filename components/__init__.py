"""Every built-in component, and the shapes and kinds of joint that go into them."""

from ..engine.ecs.transform import Transform
from ..engine.maths.built_shapes import Compound, ConvexHull, TriangleMesh
from ..engine.maths.shapes import Box, Capsule, Circle, Cylinder, Plane, Rect, Sphere
from .animator import Animator
from .bone_attachment import BoneAttachment
from .camera import Camera, OrbitCamera
from .character import Character
from .character_controller import CharacterController
from .collider import Collider, Material
from .ik import FootIK, FootLock, IKManager
from .joint import Joint
from .joint_kinds import BallSocket, Distance, Hinge, Prismatic, Spring, Weld
from .light import Light, LightKind, Sky
from .mesh import Mesh
from .model import Model
from .rigid_body import RigidBody
from .sprite import Sprite, SpriteAnimation

__all__ = [
    "Animator",
    "BallSocket",
    "BoneAttachment",
    "Box",
    "Camera",
    "Capsule",
    "Character",
    "CharacterController",
    "Circle",
    "Collider",
    "Compound",
    "ConvexHull",
    "Cylinder",
    "Distance",
    "FootIK",
    "FootLock",
    "Hinge",
    "IKManager",
    "Joint",
    "Light",
    "LightKind",
    "Material",
    "Mesh",
    "Model",
    "OrbitCamera",
    "Plane",
    "Prismatic",
    "Rect",
    "RigidBody",
    "Sky",
    "Sphere",
    "Spring",
    "Sprite",
    "SpriteAnimation",
    "Transform",
    "TriangleMesh",
    "Weld",
]
