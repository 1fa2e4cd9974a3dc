"""Gives an app its physics world."""

from ...engine import App, PhysicsSettings, PhysicsWorld
from ...engine.ecs.store import Store
from ...engine.kernel.jit import KernelList
from ...engine.physics.world import KERNELS
from ...engine.scene.stage import Stage
from .source import ColumnSource


def add_physics_world(app: App, settings: PhysicsSettings) -> None:
    store = app.resource(Store)
    source = ColumnSource(store)
    physics = app.add_resource(PhysicsWorld(source, settings, app.time.fixed_dt))

    def refresh(mass_only: bool) -> None:
        if not mass_only or source.mass_is_stale():
            physics._absorb()

    store.refreshers.append(refresh)
    app.resource(Stage).setters["gravity"] = lambda value: setattr(physics, "gravity", value)
    app.resource(KernelList).extend(KERNELS)
