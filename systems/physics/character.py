"""The system that moves character controllers."""

import esper

from ...engine.physics.world import PhysicsWorld


class CharacterControllerSystem(esper.Processor):
    """Walks every `CharacterController` by one fixed step. Call `move` and `jump` before it."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._simulation = physics._simulation

    def process(self, dt: float) -> None:
        self._simulation.walk_characters()
