"""Writes a file whole or not at all, and tells when one has changed."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from .errors import GambolError

Stamp = tuple[int, int] | None  # none for a file that is not there


def stamp_of(path: str | os.PathLike[str]) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def write_atomically(path: Path, content: bytes) -> None:
    """A crash or a full disk leaves the old file as it was."""
    path = Path(os.path.realpath(path))  # so that a link stays one
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise GambolError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
