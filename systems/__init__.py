"""Every built-in system. Name one in `before=` or `after=`, or in an installer of your own."""

from .camera.orbit import OrbitCameraSystem
from .input.window import InputSystem
from .physics.character import CharacterControllerSystem
from .physics.step import PhysicsStepSystem
from .render.debug import DebugKeySystem, DebugRenderSystem, DebugView
from .render.world import WorldRenderSystem

__all__ = [
    "CharacterControllerSystem",
    "DebugKeySystem",
    "DebugRenderSystem",
    "DebugView",
    "InputSystem",
    "OrbitCameraSystem",
    "PhysicsStepSystem",
    "WorldRenderSystem",
]
