"""The installers that define the frame."""

from dataclasses import dataclass, field

from ..engine import App, Phase, PhysicsSettings, PhysicsWorld, RenderSettings
from ..engine.ecs.store import Store
from ..engine.physics import world as physics_world
from ..engine.scene.stage import Stage
from ..systems.physics.step import PhysicsStepSystem
from ..systems.physics.source import ColumnSource


@dataclass(frozen=True)
class PhysicsInstaller:
    """Simulates bodies and colliders, and provides `app.physics`."""

    settings: PhysicsSettings = field(default_factory=PhysicsSettings)

    def install(self, app: App) -> None:
        store = app.resource(Store)
        source = ColumnSource(store)
        physics = app.add_resource(PhysicsWorld(source, self.settings, app.time.fixed_dt))
        store.refreshers.append(lambda mass_only: (not mass_only or source.mass_is_stale()) and physics._absorb())
        app.resource(Stage).setters["gravity"] = lambda value: setattr(physics, "gravity", value)
        app._kernels += physics_world.KERNELS
        app.add_system(PhysicsStepSystem, Phase.FIXED)

def default_installers(physics=PhysicsSettings()):
    return [PhysicsInstaller(physics)]
