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
from .indicator import (
    IndicatorCommand,
    IndicatorType,
    OverheadIndicator,
    OverheadIndicatorAnimation,
)
from .interaction import Chest, Dialog, Interactable, Npc, NpcRole, Player, Role
from .joint import Joint
from .joint_kinds import BallSocket, Distance, Hinge, Prismatic, Spring, Weld
from .light import Light, LightKind, Sky
from .mesh import Mesh
from .model import Model
from .quest import Quest, QuestObjective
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
    "Chest",
    "Circle",
    "Collider",
    "Compound",
    "ConvexHull",
    "Cylinder",
    "Dialog",
    "Distance",
    "FootIK",
    "FootLock",
    "Hinge",
    "IKManager",
    "IndicatorCommand",
    "IndicatorType",
    "Interactable",
    "Joint",
    "Light",
    "LightKind",
    "Material",
    "Mesh",
    "Model",
    "Npc",
    "NpcRole",
    "OrbitCamera",
    "OverheadIndicator",
    "OverheadIndicatorAnimation",
    "Plane",
    "Player",
    "Prismatic",
    "Quest",
    "QuestObjective",
    "Rect",
    "RigidBody",
    "Role",
    "Sky",
    "Sphere",
    "Spring",
    "Sprite",
    "SpriteAnimation",
    "Transform",
    "TriangleMesh",
    "Weld",
]
