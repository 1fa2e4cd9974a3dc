"""Copying an array that will most likely never be read again."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .block import Block
from .jit import kernel
from .lanes import LANES, Wide
from .layout import Struct, Table, allocate, stream

_LARGE = 1 << 19  # bytes; a smaller copy does the cache no harm


class Copy(Struct):
    source: Table[Wide]
    target: Table[Wide]


@kernel
def copy_past_cache(job: Copy) -> None:
    for index in range(len(job.source)):
        stream(job.target, index, job.source[index])


class Backup:
    """Room for a copy of an array. An ordinary copy would push a large one out of the cache."""

    def __init__(self, source: NDArray[Any]) -> None:
        self._source, self._job = source, None
        self.copy = allocate(np.dtype((source.dtype, source.shape[1:])), len(source))
        if source.nbytes >= _LARGE and source.dtype == np.float32:
            self._job, whole = Block(Copy), source.size - source.size % LANES
            for name, array in ("source", source), ("target", self.copy):
                self._job.bind(name, array.reshape(-1)[:whole].reshape(-1, LANES))

    def take(self) -> None:
        if self._job is None:
            self.copy[...] = self._source
        else:
            copy_past_cache(self._job.address)
            self.copy[-LANES:] = self._source[-LANES:]
