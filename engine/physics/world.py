"""The Python side of physics: it owns the memory, and calls one kernel for each part of a step."""

from dataclasses import astuple
from math import ceil
from typing import Any, Protocol

from ..kernel.block import Block
from ..kernel.jit import Kernel, precompile
from ..kernel.lanes import LANES
from ..maths import Vec3, VectorLike
from .broad import find_pairs
from .changes import absorb_changes, wake_all
from .integrate import POSES_TO_ABSORB, finish_step
from .narrow.update import update_contacts
from .settings import GRAVITY, PhysicsSettings, Tuning
from .solver.step import prepare_contacts, solve
from .state import OUT_OF_ROOM, World

# The slowest to compile come first, so that the workers finish together.
KERNELS: tuple[Kernel, ...] = (
    update_contacts,
    find_pairs,
    absorb_changes,
    prepare_contacts,
    solve,
    finish_step,
    wake_all,
)

_TREES = ("static_tree", "moving_tree")
_SAVED_PER_ROW = ("bodies", "awake", "colliders", "displaced", "planes")
_SAVED_PER_CONTACT = ("contacts", "used", "active")
_PER_ROW = (
    *_SAVED_PER_ROW,
    *("pending", "awake_rows", "rows", "plane_rows", "hits", "motions", "drives"),
    *(f"{tree}.{table}" for tree in _TREES for table in ("nodes", "places", "entries", "stack")),
)
_PER_CONTACT = (*_SAVED_PER_CONTACT, "listed", "uncoloured")
_FIRST_CONTACTS = 256  # a multiple of eight, because flags are read in eights


class Source(Protocol):
    """Where the bodies and colliders come from."""

    def connect(self, block: Block) -> int:
        """Point the world at the present columns; return their length, or 0 if none is needed."""
        ...

    def take_changes(self) -> bool:
        """Whether any row may have changed since the last call."""
        ...

    def stepped(self, changed_poses: bool) -> None:
        """A step has moved bodies."""


class PhysicsWorld:
    """The simulation of an app's bodies and colliders: `app.physics`."""

    def __init__(
        self, source: Source, settings: PhysicsSettings, dt: float, tuning: Tuning | None = None
    ) -> None:
        self._source, self._settings, self._gravity = source, settings, Vec3(*settings.gravity)
        self._block = block = Block(World)
        self._rows = 0
        block["tuning"] = astuple(tuning or Tuning())
        block["gravity"], block["dt"], block["may_sleep"] = self._gravity, dt, settings.sleep
        block["substeps"] = ceil(round(settings.substep_hz * dt, 6))
        block["max_speed"] = settings.max_speed
        block["max_angular_speed"] = settings.max_angular_speed
        self._reserve_contacts(_FIRST_CONTACTS)

    @property
    def settings(self) -> PhysicsSettings:
        """What it was made with."""
        return self._settings

    @property
    def gravity(self) -> Vec3:
        """m/s². Changing it wakes every body."""
        return self._gravity

    @gravity.setter
    def gravity(self, value: VectorLike) -> None:
        if (value := GRAVITY.check(value, "gravity")) != self._gravity:
            self._gravity = self._block["gravity"] = value
            if self._rows and self._absorb():
                wake_all(self._block.address)

    def _absorb(self) -> bool:
        """Take in the game's changes. False if it has never had a body or a collider."""
        if not (rows := self._source.connect(self._block)):
            return False
        self._reserve_rows(rows)
        if self._source.take_changes():
            absorb_changes(self._block.address)
        return True

    def _step(self) -> None:
        if not self._absorb():
            return
        block, address = self._block, self._block.address
        while find_pairs(address) == OUT_OF_ROOM:
            self._reserve_contacts(2 * len(block.tables["contacts"]))
        update_contacts(address)
        while prepare_contacts(address) == OUT_OF_ROOM:
            block.reserve("batches", 2 * len(block.tables["batches"]))
        solve(address)
        if outcome := finish_step(address):
            self._source.stepped(bool(outcome & POSES_TO_ABSORB))

    def _reserve_rows(self, rows: int) -> None:
        if rows > self._rows:
            precompile(KERNELS)  # side by side, and not each as it is first called
            self._rows = rows
            for name in _PER_ROW:
                self._block.reserve(name, rows)

    def _reserve_contacts(self, count: int) -> None:
        for name in _PER_CONTACT:
            self._block.reserve(name, count)
        self._block.reserve("edges", 2 * count)
        self._block.reserve("batches", _FIRST_CONTACTS // LANES)

    def _capture(self) -> dict[str, Any]:
        block = self._block
        names = (*_SAVED_PER_CONTACT, "edges", *(_SAVED_PER_ROW if self._rows else ()))
        return {
            "gravity": self._gravity,
            "counts": block["counts"].item(),
            "sizes": (self._rows, len(block.tables["contacts"])),
            "tables": {name: block.save(name) for name in names},
        }

    def _restore(self, state: dict[str, Any]) -> None:
        block, (rows, contacts) = self._block, state["sizes"]
        self._gravity = block["gravity"] = state["gravity"]
        block["counts"] = state["counts"]
        self._reserve_rows(rows)
        self._reserve_contacts(contacts)
        for name in (*_SAVED_PER_CONTACT, "edges", *(_PER_ROW if self._rows else ())):
            block.load(name, state["tables"].get(name, b""))
        for tree in _TREES:  # they are built again when next needed
            block[f"{tree}.node_count"] = 0

    def _observable(self) -> Vec3:
        return self._gravity
