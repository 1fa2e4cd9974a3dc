"""Every built-in system. Name one in `before=` or `after=`, or in an installer of your own."""

from .camera.orbit import OrbitCameraSystem
from .input.window import InputSystem
from .physics.step import PhysicsStepSystem
from .render.world import WorldRenderSystem

__all__ = ["InputSystem", "OrbitCameraSystem", "PhysicsStepSystem", "WorldRenderSystem"]
