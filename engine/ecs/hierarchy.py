"""Which row belongs to which entity, and which rows are whose children."""

from collections.abc import Iterator

import numpy as np

from ..kernel.scene_graph import NOBODY
from .table import Arrays


class Hierarchy(Arrays):
    """Children are a doubly linked list of rows, so that kernels can walk a family too."""

    def __init__(self) -> None:
        super().__init__()
        self.version = 0  # counts the changes of parent
        self.define("entity", np.int64)
        for name in ("parent", "first_child", "next_sibling", "previous_sibling"):
            self.define(name, np.int32, NOBODY)

    def link(self, row: int, parent: int) -> None:
        """Move a row under another, or under `NOBODY`."""
        self.version += 1
        parents, first = self.memory["parent"], self.memory["first_child"]
        following, preceding = self.memory["next_sibling"], self.memory["previous_sibling"]
        if parents[row] != NOBODY:
            if preceding[row] != NOBODY:
                following[preceding[row]] = following[row]
            else:
                first[parents[row]] = following[row]
            if following[row] != NOBODY:
                preceding[following[row]] = preceding[row]
        parents[row], preceding[row], following[row] = parent, NOBODY, first[parent]
        if parent != NOBODY:
            if first[parent] != NOBODY:
                preceding[first[parent]] = row
            first[parent] = row

    def lineage(self, row: int) -> Iterator[int]:
        """A row, its parent, and so on."""
        parents = self.memory["parent"]
        while row != NOBODY:
            yield row
            row = parents[row]

    def height(self, row: int) -> int:
        """The generations of its descendants."""
        parents, depths = self.memory["parent"], {row: 0}
        for member in self.descendants(row) if self.memory["first_child"][row] else ():
            depths[member] = depths[parents[member]] + 1
        return max(depths.values())

    def descendants(self, row: int) -> list[int]:
        """Parents before their children."""
        first, following = self.memory["first_child"], self.memory["next_sibling"]
        family = [row]
        for member in family:
            child = first[member]
            while child != NOBODY:
                family.append(child)
                child = following[child]
        return family[1:]
