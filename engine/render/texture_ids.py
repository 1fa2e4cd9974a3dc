"""A number for each image file, so that a kernel can group meshes by texture."""

from pathlib import Path

NO_TEXTURE = 0

# For the whole process, so that a snapshot's numbers mean the same in every app.
_ids: dict[Path | None, int] = {None: NO_TEXTURE}
texture_paths: list[Path | None] = [None]


def texture_id(path: Path | None) -> int:
    if path not in _ids:
        _ids[path] = len(texture_paths)
        texture_paths.append(path)
    return _ids[path]
