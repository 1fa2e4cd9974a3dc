"""Arrays with one row for each entity."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..kernel.scene_graph import ABSENT

if TYPE_CHECKING:
    from .handle import Handle
    from .store import Store

Rows = slice | NDArray[np.intp]

# The two arrays that every table has. No field of a user's can have these names.
STATUS, CHANGES = ".status", ".changes"


class Arrays:
    """Named arrays of one length. A row that is not in use holds each array's blank value."""

    def __init__(self) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}
        self.memory: dict[str, Any] = {}  # flat memoryviews: far quicker than numpy for one row
        self._blanks: dict[str, Any] = {}

    def define(self, name: str, dtype: DTypeLike, blank: Any = 0) -> None:
        self._blanks[name] = blank
        self.replace(name, np.zeros(0, dtype))

    def replace(self, name: str, array: NDArray[Any]) -> None:
        self.arrays[name] = array
        self.memory[name] = array if array.dtype == object else array.reshape(-1).data

    def resize(self, capacity: int) -> None:
        self._rebuild(self.arrays, capacity)

    def capture(self, rows: int) -> dict[str, NDArray[Any]]:
        return {name: array[:rows].copy() for name, array in self.arrays.items()}

    def restore(self, captured: dict[str, NDArray[Any]] | None, capacity: int) -> None:
        self._rebuild(captured or self.capture(0), capacity)

    def _rebuild(self, source: dict[str, NDArray[Any]], capacity: int) -> None:
        for name, old in list(source.items()):
            new = np.empty((capacity, *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            if old.dtype == object:
                new[len(old) :].fill(self._blanks[name])  # or numpy would spread a sequence
            else:
                new[len(old) :] = self._blanks[name]
            self.replace(name, new)


class Table(Arrays):
    """The columns of one component class.

    An entity has the same row in every table, for as long as it lives. So kernels need no
    look-up to get from a collider to its pose, and nothing ever has to be moved.
    """

    def __init__(self, store: Store, cls: type[Handle]) -> None:
        super().__init__()
        self.store, self.cls = store, cls
        self.define(STATUS, np.uint8, ABSENT)
        self.define(CHANGES, np.uint8)  # bits that physics has yet to act on
        for column in cls._columns.values():
            self.define(column.name, column.dtype, column.blank)
        self.dirty = 0  # every bit that may be set in `changes`
        # By column: the loan whose backup equals it. Any other write empties this.
        self.backed_up: dict[str, object] = {}
        self.version = 0  # counts the entities that have joined or left

    def mark(self, row: int, bits: int) -> None:
        self.memory[CHANGES][row] |= bits
        self.dirty |= bits
