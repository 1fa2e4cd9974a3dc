"""Puts scenes and prefabs into an app's world, whole or not at all."""

from __future__ import annotations

import gc
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from ..ecs.domains import TEXT
from ..ecs.store import Store
from ..ecs.transform import Transform
from ..errors import InvalidValueError, UnknownNameError, suggest
from .cast import Cast, Member
from .document import Document
from .nodes import Faults, fault
from .template import Part, Prefabs, Template


class Director(Protocol):
    """An installer's part in scenes, beyond their components."""

    def rehearse(self, document: Document | None, cast: Cast, faults: Faults) -> Callable[[], None]:
        """Note the faults of a scene or a spawn. What it returns is called if all goes well."""
        ...

    def sections(self) -> dict[str, Any]:
        """What a saved scene needs of it."""
        ...


class Stage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._prefabs: dict[str, Template] = {}
        self.setters: dict[str, Callable[[Any], None]] = {}  # installers add one for a setting
        self.directors: list[Director] = []
        self.getters: dict[str, Callable[[], Any]] = {}

    def sections(self, is_whole: bool) -> dict[str, Any]:
        """Those of a saved scene, but for its entities."""
        sections = {"settings": {name: get() for name, get in self.getters.items()}}
        for director in self.directors if is_whole else ():
            sections |= director.sections()
        return sections

    def load(self, path: str | os.PathLike[str]) -> dict[str, int]:
        if not isinstance(path, str | os.PathLike):
            raise InvalidValueError(f"load_scene takes a path, not {path!r}")
        with _without_garbage_collection():
            faults = Faults()
            document = Document(Path(path), faults)
            prefabs, cast = Prefabs(self._prefabs, document.prefabs), self._new_cast(faults)
            for name, prefab in document.prefabs.items():
                with faults.noting():
                    prefabs.named(name, prefab.node)
            for template in document.entities:
                with faults.noting():
                    cast.add(prefabs.apply(template))
            names = self._bring_on(cast, faults, document)
        self._prefabs = prefabs.complete
        for name, value in document.settings.items():
            if name in self.setters:
                self.setters[name](value)
        return names

    def spawn(self, prefab: str, pose: dict[str, Any], name: str | None) -> int:
        if TEXT.check(prefab, "prefab") not in self._prefabs:
            raise UnknownNameError(
                f'There is no prefab "{prefab}".{suggest(prefab, self._prefabs)}'
            )
        if name is not None and TEXT.check(name, "name") in _LivingNames(self._store):
            raise InvalidValueError(f'There is an entity named "{name}" already.')
        Transform(**pose)  # a bad value is the caller's fault, and not the scene file's
        template, faults = self._prefabs[prefab], Faults()
        posed = Template(template.node, parts={Transform: Part(template.node, pose)})
        cast = self._new_cast(faults)
        cast.add(template.under(posed), name)
        self._bring_on(cast, faults)
        return cast.members[0].entity

    def rename(self, entity: int, name: str) -> None:
        store = self._store
        if entity not in store.world.entities:
            raise UnknownNameError(f"There is no entity {entity}.")
        if _LivingNames(store).get(name, entity) != entity:
            raise InvalidValueError(f'There is an entity named "{name}" already.')
        if store.names.get(old := store.name_of.get(entity, name)) == entity:
            del store.names[old]
        store.set_name(entity, name)

    def _new_cast(self, faults: Faults) -> Cast:
        return Cast(self._store.world.next_id, _LivingNames(self._store), faults)

    def _bring_on(
        self, cast: Cast, faults: Faults, document: Document | None = None
    ) -> dict[str, int]:
        cast.make_components()
        cues = [director.rehearse(document, cast, faults) for director in self.directors]
        faults.raise_if_any()
        store, world, first_id = self._store, self._store.world, self._store.world.next_id
        names = {name: member.entity for name, member in cast.named.items()}
        shadowed = {name: store.names[name] for name in names if name in store.names}
        try:
            for member in cast.members:  # all of them first: a parent may come after its child
                world.entities.add_empty(member.entity)
            for name, entity in names.items():
                store.set_name(entity, name)
            for last in False, True:
                for member in cast.members:
                    self._attach(member, last, faults)
                faults.raise_if_any()
        except BaseException:
            for member in reversed(cast.members):  # so rows come free in the order they were in
                del world.entities[member.entity]
            store.names |= shadowed
            raise
        world.set_next_id(first_id + len(cast.members))
        for cue in cues:
            cue()
        return names

    def _attach(self, member: Member, last: bool, faults: Faults) -> None:
        items = member.components.items()
        if chosen := {c: each for c, each in items if getattr(c, "_joins_last", False) is last}:
            try:
                self._store.world.entities[member.entity].add_all(chosen)
            except (InvalidValueError, UnknownNameError) as error:
                # An id means nothing in a file, and the place is given anyway.
                message = re.sub(r'"[^"]*"|(\bentity \d+)', _unnamed, str(error))
                faults.add(fault(member.template.node, message))


def _unnamed(found: re.Match[str]) -> str:
    return "an unnamed entity" if found[1] else found[0]


class _LivingNames(Mapping[str, int]):
    """The name of an entity that has been deleted, but not yet cleared, is free again."""

    def __init__(self, store: Store) -> None:
        self._names, self._dead = store.names, store.world.dead

    def __getitem__(self, name: str) -> int:
        if self._names[name] in self._dead:
            raise KeyError(name)
        return self._names[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._names if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Loading makes many objects and no garbage, so collections would only double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
