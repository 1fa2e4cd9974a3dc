"""The file around a save: its kind, its format and its checksum."""

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ..errors import GambolError, InvalidValueError, SaveError
from ..files import write_atomically

FORMAT = 1
_KIND = "save"
_LARGEST = 1 << 30  # bytes; a hundred thousand bodies take a tenth of that


def located(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InvalidValueError(f"A save is given by its path, not by {path!r}")
    return Path(os.path.abspath(path))


def spelled(content: dict[str, Any]) -> bytes:
    content = {"build": build(), **content}
    whole = {"gambol": _KIND, "format": FORMAT, "checksum": _checksum(content), **content}
    lines = (f"{json.dumps(name)}: {_text(value)}" for name, value in whole.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def write(path: Path, data: bytes) -> None:
    try:
        with suppress(OSError):  # then the writing says why
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    except GambolError as error:
        raise SaveError(str(error)) from None


def read(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST:
            raise SaveError(f"{path} is no save: one has at most {_LARGEST >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None


def parsed(path: Path, data: bytes) -> tuple[dict[str, Any], bool]:
    """Its content, and whether that is just as it was written."""
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        raise SaveError(
            f"{path} is no save of a Gambol game, or is damaged or cut short."
        ) from None
    if not isinstance(content, dict) or content.pop("gambol", None) != _KIND:
        raise SaveError(f"{path} is no save of a Gambol game.")
    if (version := content.pop("format", None)) != FORMAT:
        raise SaveError(f"{path} has format {version}, but this Gambol reads only {FORMAT}.")
    if (checksum := content.pop("checksum", None)) not in (None, _checksum(content)):
        raise SaveError(f'{path} is damaged. If you have edited it, delete its "checksum" line.')
    return content, checksum is not None


@cache
def build() -> str:
    """Caches are the kernels' own memory, so they fit only the code that wrote them."""
    digest = blake2b(digest_size=12)
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _checksum(content: dict[str, Any]) -> str:
    return blake2b(_text(content).encode(), digest_size=16).hexdigest()


def _text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
