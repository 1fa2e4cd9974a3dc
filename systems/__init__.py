"""Every built-in system. Name one in `before=` or `after=`, or in an installer of your own."""

from .animation.animation import AnimationSystem
from .animation.ik import IKPrepareSystem, IKProcessSystem
from .animation.pose import IKPose
from .camera.orbit import OrbitCameraSystem
from .input.window import InputSystem
from .physics.character import CharacterControllerSystem
from .physics.step import PhysicsStepSystem
from .render.debug import DebugKeySystem, DebugRenderSystem, DebugView
from .render.sprites import SpriteAnimationSystem
from .render.world import WorldRenderSystem
from .ui.widgets import UIRenderSystem, UISystem

__all__ = [
    "AnimationSystem",
    "CharacterControllerSystem",
    "DebugKeySystem",
    "DebugRenderSystem",
    "DebugView",
    "IKPose",
    "IKPrepareSystem",
    "IKProcessSystem",
    "InputSystem",
    "OrbitCameraSystem",
    "PhysicsStepSystem",
    "SpriteAnimationSystem",
    "UIRenderSystem",
    "UISystem",
    "WorldRenderSystem",
]
