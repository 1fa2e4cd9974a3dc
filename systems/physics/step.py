"""The system that advances the simulation."""

import esper

from ...engine.physics.world import PhysicsWorld


class PhysicsStepSystem(esper.Processor):
    """Moves every awake body by one fixed step. Apply forces before it; read the result after."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics

    def process(self, dt: float) -> None:
        self._physics._step()
