"""`app.columns`: numpy access to every entity that has a set of components."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import GambolError, InvalidValueError, suggest
from ..maths.domains import (
    FINITE,
    FRACTION,
    UNIT_TOLERANCE,
    Integer,
    Number,
    Optional,
    Rotation,
    Vector,
)
from .domains import Colors
from .handle import Column, Handle
from .store import Store
from .table import STATUS, Table


class Selection:
    """The entities that are in all of some tables, in order, and their rows."""

    def __init__(self, store: Store, tables: list[Table]) -> None:
        self.versions = {table: table.version for table in tables}
        statuses = [table.arrays[STATUS][: store.row_count] for table in tables]
        rows = np.flatnonzero(np.logical_and.reduce(statuses))
        entities = store.hierarchy.arrays["entity"][rows]
        if (entities[1:] < entities[:-1]).any():  # a later entity took a freed row
            order = np.argsort(entities, kind="stable")
            rows, entities = rows[order], entities[order]
            lined_up = False
        else:
            lined_up = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        entities.flags.writeable = False
        self.entities, self.indices = entities, rows
        self.rows = slice(rows[0], rows[-1] + 1) if lined_up else rows

    def is_stale(self, table: Table) -> bool:
        """Whether entities have joined or left the table since."""
        return table.version != self.versions[table]


class OpenColumn:
    """One field of the selected entities, lent to a game until its `with` block ends."""

    def __init__(self, table: Table, column: Column[Any, Any], selection: Selection) -> None:
        self.table, self.column, self.selection = table, column, selection
        column.refresh(table)
        whole = table.arrays[column.name]
        self.is_view = isinstance(selection.rows, slice) and not selection.is_stale(table)
        self.array = (
            whole[selection.rows] if self.is_view else whole.take(selection.indices, axis=0)
        )
        self.array.flags.writeable = column.settable and not column.structural
        self.original = self.array.copy()

    def set_aside(self) -> None:
        """Leave the lent memory to the game, and give the table a copy with the old values."""
        if self.is_view:
            whole = self.table.arrays[self.column.name].copy()
            whole[self.selection.rows] = self.original
            self.table.replace(self.column.name, whole)
            self.table.store.layout_version += 1
            self.is_view = False

    def review(self) -> NDArray[np.bool_] | None:
        """Which entities' values differ, if any do. Raises if one is not in the field's domain."""
        differs = self.array != self.original
        if not differs.any():
            return None
        changed = _any_in_row(differs)
        domain = self.column.domain
        inner = domain.inner if isinstance(domain, Optional) else domain
        bounds = inner.each if isinstance(inner, Vector) else _BOUNDS.get(type(inner), inner)
        if isinstance(bounds, Number | Integer) and not (
            bounds.low < self.array.min().item() and self.array.max().item() <= bounds.high
        ):  # NaN fails this too, as do values at the very edge, which need a closer look
            values = self.array.astype(np.float64)
            suspect = _any_in_row(~((bounds.low < values) & (values <= bounds.high))) & changed
            self._check_rows(np.flatnonzero(suspect))
        if isinstance(inner, Rotation):
            self._normalise(changed)
        return changed

    def _check_rows(self, indices: NDArray[np.intp]) -> None:
        domain = self.column.domain
        _, firsts = np.unique(self.array[indices], axis=0, return_index=True)
        for index in indices[np.sort(firsts)]:
            value = self.array[index].tolist()
            who = self.table.store.describe(int(self.selection.entities[index]))
            if not (isinstance(domain, Optional) and not np.any(value)):
                domain.check(value, f"{self.column.label} of {who}")

    def _normalise(self, changed: NDArray[np.bool_]) -> None:
        lengths = np.sqrt(np.einsum("ij,ij->i", self.array, self.array, dtype=np.float64))
        self._check_rows(np.flatnonzero(lengths == 0))
        off = np.flatnonzero(changed & (np.abs(lengths - 1) > UNIT_TOLERANCE))
        self.array[off] /= lengths[off, None]

    def commit(self, changed: NDArray[np.bool_]) -> None:
        table, rows, indices = self.table, self.selection.rows, self.selection.indices
        if self.selection.is_stale(table):
            same_entity = table.store.hierarchy.arrays["entity"][rows] == self.selection.entities
            changed &= same_entity & table.arrays[STATUS][rows].astype(bool)
        if not self.is_view:
            picked: Any = slice(None) if changed.all() else np.flatnonzero(changed)
            _as_items(table.arrays[self.column.name])[indices[picked]] = _as_items(self.array)[
                picked
            ]
        self.column.written(table, rows, changed, self.original)

    def roll_back(self) -> None:
        if self.is_view:
            self.table.arrays[self.column.name][self.selection.rows] = self.original


_BOUNDS = {Rotation: FINITE, Colors: FRACTION}


def _any_in_row(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`flags.any(axis=1)`, which numpy does twenty times slower for rows this short."""
    if flags.ndim == 1 or not flags.size:
        return flags.reshape(-1)
    width, flat = flags.shape[1], flags.reshape(-1)
    end = len(flat) - width + 1
    merged = flat[:end].copy()
    for shift in range(1, width):
        merged |= flat[shift : end + shift]
    return merged[::width].copy()


def _as_items(array: NDArray[Any]) -> NDArray[Any]:
    """Each row as one opaque item, which numpy scatters several times faster."""
    return array if array.ndim == 1 else array.view(f"V{array.strides[0]}").reshape(-1)


class ColumnSet:
    """One component's fields as arrays, with one row for each of `entities`."""

    __slots__ = ("_open", "_selection", "_table")
    _open: dict[str, OpenColumn] | None
    _selection: Selection
    _table: Table

    def __init__(self, table: Table, selection: Selection) -> None:
        for name, value in ("_table", table), ("_selection", selection), ("_open", {}):
            object.__setattr__(self, name, value)

    @property
    def entities(self) -> NDArray[np.int64]:
        return self._selection.entities

    def __len__(self) -> int:
        return len(self._selection.entities)

    def __getattr__(self, name: str) -> NDArray[Any]:
        if self._open is None:
            raise GambolError(
                "Columns can be used only inside their `with app.columns(...)` block."
            )
        if name not in self._open:
            cls = self._table.cls
            column = getattr(cls, name, None)
            if not isinstance(column, Column) or column.dtype == object:
                arrays = [
                    n for n, c in cls._columns.items() if hasattr(cls, n) and c.dtype != object
                ]
                raise AttributeError(
                    f'{cls.__name__} has no column "{name}".{suggest(name, arrays)}'
                )
            self._open[name] = OpenColumn(self._table, column, self._selection)
            self._table.store.open_columns.append(self._open[name])
        return self._open[name].array

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "entities":
            raise AttributeError("entities cannot be assigned")
        if value is not (array := getattr(self, name)):  # `+=` assigns the array to itself
            try:
                array[...] = value
            except (TypeError, ValueError) as error:
                raise InvalidValueError(f"{self._table.cls.__name__}.{name}: {error}") from None

    def _close(self) -> list[OpenColumn]:
        opened = list((self._open or {}).values())
        object.__setattr__(self, "_open", None)
        return opened


@contextmanager
def open_columns(store: Store, classes: tuple[type, ...]) -> Iterator[tuple[ColumnSet, ...]]:
    """Lend the arrays. If the block raises, or leaves a bad value, none of its writes count."""
    tables = [_table_of(store, cls) for cls in classes]
    selection = store.selections.get(classes)
    if selection is None or any(map(selection.is_stale, tables)):
        selection = store.selections[classes] = Selection(store, tables)
    sets = tuple(ColumnSet(table, selection) for table in tables)
    opened: list[OpenColumn] = []
    try:
        try:
            yield sets
        finally:
            opened = [column for column_set in sets for column in column_set._close()]
            store.open_columns = [column for column in store.open_columns if column not in opened]
        reviews = [column.review() for column in opened]
    except BaseException:
        for column in reversed(opened):
            column.roll_back()
        raise
    else:
        for column, changed in zip(opened, reviews, strict=True):
            if changed is not None:
                column.commit(changed)
    finally:
        for column in opened:
            column.array.flags.writeable = False  # a later write would go unchecked or be lost


def _table_of(store: Store, cls: type) -> Table:
    if not (isinstance(cls, type) and issubclass(cls, Handle)):
        name = getattr(cls, "__name__", repr(cls))
        raise InvalidValueError(f"{name} has no columns: declare it @component(columns=True)")
    return store.table(cls)
