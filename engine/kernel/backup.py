"""Keeping a copy of an array that will most likely never be read again."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .block import Block
from .jit import kernel
from .lanes import LANES, Wide, lane_bits, widened
from .layout import Struct, Table, allocate, stream

_LARGE = 1 << 19  # bytes; a smaller copy does the cache no harm
_EVERY_LANE = (1 << LANES) - 1


class Copy(Struct):
    source: Table[Wide]
    target: Table[Wide]
    rest: Table[float]  # what is left of the source after the last eight
    target_rest: Table[float]


@kernel
def copy_past_cache(job: Copy, low: float, high: float) -> int:
    """Returns 1 if every value lies from `low` to `high`, which NaN does not."""
    inside = widened(low) <= high
    for index in range(len(job.source)):
        values = job.source[index]
        inside &= (low <= values) & (values <= high)
        stream(job.target, index, values)
    for index in range(len(job.rest)):
        job.target_rest[index] = value = job.rest[index]
        inside &= (widened(low) <= value) & (value <= widened(high))
    return 1 if lane_bits(inside) == _EVERY_LANE else 0


class Backup:
    """An ordinary copy of a large array would push the array itself out of the cache."""

    def __init__(self, source: NDArray[Any]) -> None:
        self._source, self._job = source, None
        self.copy = allocate(np.dtype((source.dtype, source.shape[1:])), len(source))
        self.is_large = source.nbytes >= _LARGE and source.dtype == np.float32
        if self.is_large:
            self._job, whole = Block(Copy), source.size - source.size % LANES
            for name, rest, array in (
                ("source", "rest", source),
                ("target", "target_rest", self.copy),
            ):
                self._job.bind(name, array.reshape(-1)[:whole].reshape(-1, LANES))
                self._job.bind(rest, array.reshape(-1)[whole:])

    def take(self, low: float = 0.0, high: float = 0.0) -> bool:
        """True if a large array was seen, on the way, to lie within these bounds."""
        if self._job is None:
            self.copy[...] = self._source
            return False
        return bool(copy_past_cache(self._job.address, low, high))
