"""The two passes over IK modules. The feet of all characters take one kernel in each."""

from collections.abc import Iterator
from typing import Any

import esper

from ...components import IKManager
from .pose import IKPose
from .troupe import Troupe


class _Pass(esper.Processor):
    def __init__(self, troupe: Troupe) -> None:
        self._troupe = troupe
        self._managers = troupe.store.table(IKManager)

    def _sync(self) -> bool:
        """A handler or a module may have spawned a character since the last pose."""
        troupe = self._troupe
        is_animated = troupe.sync()
        if is_animated and not troupe.is_posed:
            troupe.animate(0.0)
        return is_animated

    def _modules(self, column: str) -> Iterator[tuple[Any, IKPose]]:
        """The games' own, in entity order."""
        store, modules = self._troupe.store, self._managers.arrays[column]
        for entity in sorted(
            map(store.entity_at, modules[: store.row_count].nonzero()[0].tolist())
        ):
            manager: Any = store.world.entities.get(entity, {}).get(IKManager)
            for module in getattr(manager, f"_{column}", ()):
                is_animated = self._sync() and manager._row in self._troupe.studio.rigs
                if is_animated and getattr(module, "enabled", True):
                    yield module, IKPose(self._troupe, entity, manager)


class IKPrepareSystem(_Pass):
    """Calls every module's `prepare`: each sees the pose as it is animated."""

    def process(self, dt: float) -> None:
        if self._sync():
            for module, pose in self._modules("early"):
                module.prepare(pose, dt)
            self._sync()
            self._troupe.studio.prepare_feet(dt)
            for module, pose in self._modules("late"):
                module.prepare(pose, dt)


class IKProcessSystem(_Pass):
    """Calls every module's `process`, which changes the pose; then moves what is on a bone."""

    def process(self, dt: float) -> None:
        if self._sync():
            for module, pose in self._modules("early"):
                module.process(pose)
            self._sync()
            self._troupe.studio.solve_legs()
            for module, pose in self._modules("late"):
                module.process(pose)
            self._troupe.pose()
            self._troupe.follow_bones()
