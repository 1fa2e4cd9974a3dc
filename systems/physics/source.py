"""Shows physics the component columns."""

from ...components import Collider, RigidBody
from ...engine.ecs.store import Store
from ...engine.kernel.block import Block
from ...engine.kernel.scene_graph import MOVED, REPLACED
from ...engine.physics.columns import REWEIGHED


class ColumnSource:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bodies, self._colliders = store.table(RigidBody), store.table(Collider)
        self._layout_version = self._row_count = -1

    def connect(self, block: Block) -> int:
        store = self._store
        if not (self._bodies.version or self._colliders.version):
            return 0  # a game without physics never waits for its kernels to compile
        store.watched = True
        if store.open_columns:
            store.set_columns_aside()
        if store.layout_version != self._layout_version:
            store.bind_graph(block)
            store.bind(block, "body_columns", self._bodies)
            store.bind(block, "collider_columns", self._colliders)
            self._layout_version = store.layout_version
        if store.row_count != self._row_count:
            self._row_count = block["graph.row_count"] = store.row_count
        return store.capacity

    def take_changes(self) -> bool:
        transforms = self._store.transforms
        changed = transforms.dirty | self._bodies.dirty | self._colliders.dirty
        transforms.dirty = self._bodies.dirty = self._colliders.dirty = 0
        return changed != 0

    def stepped(self, changed_poses: bool) -> None:
        self._store.any_eases = True
        if changed_poses:
            self._store.transforms.dirty |= MOVED

    def mass_is_stale(self) -> bool:
        # Moving a child moves its collider within the body, so even that may count.
        parts = (self._bodies.dirty | self._colliders.dirty) & (REPLACED | REWEIGHED)
        return bool(parts or self._store.transforms.dirty)
