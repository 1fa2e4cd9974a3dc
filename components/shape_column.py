"""The column behind a `shape` field."""

from typing import Any

from ..engine.ecs.domains import Variant
from ..engine.ecs.handle import Column, Get, Set
from ..engine.ecs.table import Rows, Table
from ..engine.maths import Vec3
from ..engine.maths.domains import VECTOR, Integer
from ..engine.maths.shapes import NO_SHAPE, SHAPES

SHAPE = Variant(*SHAPES)


class ShapeColumn(Column[Get, Set]):
    """Keeps the shape itself, and for the kernels its kind and dimensions in two more columns."""

    def write(self, table: Table, row: int, value: Any) -> None:
        super().write(table, row, value)
        table.memory["shape_kind"][row] = value.kind if value else NO_SHAPE
        dimensions = value._dimensions if value else None
        table.cls._columns["shape_dimensions"].write(table, row, dimensions)

    def observable(self, table: Table, rows: Rows) -> Any:
        return table.arrays["shape_kind"][rows], table.arrays["shape_dimensions"][rows]


def kind_column() -> Column[int, int]:
    return Column(Integer(), NO_SHAPE, settable=False, transient=True)


def dimensions_column() -> Column[Vec3, Vec3]:
    return Column(VECTOR, Vec3(), settable=False, transient=True)
