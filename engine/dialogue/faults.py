"""Gathers a script's faults, so that one reading reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import DialogError
from .syntax import Place

_MOST = 50  # more are nearly always echoes of the first


class Faults:
    def __init__(self) -> None:
        self.found: dict[str, None] = {}

    def add(self, place: Place, message: str) -> None:
        self.found[f"{place}: {message}"] = None

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except DialogError as error:
            self.found |= dict.fromkeys(error.faults)

    def raise_if_any(self) -> None:
        if self.found:
            raise DialogError(*[*self.found][:_MOST])
