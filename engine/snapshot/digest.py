"""The state hash. It covers what a game can observe, and leaves out caches and row numbers."""

from hashlib import blake2b
from typing import Any

from ..ecs.handle import Handle
from ..ecs.selection import Selection
from ..ecs.store import Store
from ..errors import GambolError
from ..hashing import Hasher
from ..resources import Resources
from .objects import Stateful, has_identity


def state_hash(store: Store, resources: Resources) -> str:
    store.set_columns_aside()
    store.refresh()
    world = store.world
    stand_ins: dict[int, Any] = {id(r): cls.__name__ for cls, r in resources.by_type.items()}
    plain = []
    for entity, components in world.entities.items():
        for cls, component in components.items():
            if has_identity(component):
                stand_ins.setdefault(id(component), (entity, cls.__name__))
            if not isinstance(component, Handle):
                plain.append((entity, cls.__name__, component))
    hasher, total = Hasher(stand_ins), blake2b(digest_size=16)

    def add(owner: str, value: Any) -> None:
        try:
            total.update(owner.encode() + hasher.digest(value))
        except GambolError as error:
            raise GambolError(f"{owner} cannot be hashed: {error}") from error

    add("entities", (world.next_id, sorted(world.entities), world.dead.copy(), store.name_of))
    for entity, name, component in sorted(plain, key=lambda item: item[:2]):
        add(f"The {name} of entity {entity}", component)
    for table in sorted(store.tables.values(), key=lambda table: table.cls.__name__):
        selection = Selection(store, [table])
        if len(selection.entities):  # an empty table may have been made by merely looking
            add(table.cls.__name__, selection.entities)
            for column in table.cls._columns.values():
                if not column.transient:
                    add(column.label, column.observable(table, selection.rows))
    for cls, resource in sorted(resources.in_snapshots.items(), key=lambda item: item[0].__name__):
        state = resource._observable() if isinstance(resource, Stateful) else resource
        add(f"The resource {cls.__name__}", state)
    return total.hexdigest()
