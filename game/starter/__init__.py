"""The project that `gambol new` makes. Its files lie here, each with `.in` after its name."""

from contextlib import suppress
from pathlib import Path

from ...engine import GambolError


def new_project(folder: Path) -> list[str]:
    """All of its files or none. Returns their names."""
    sources = sorted(Path(__file__).parent.glob("*.in"))
    files = {folder / source.stem: source.read_bytes() for source in sources}
    if taken := [path.name for path in files if path.exists() or path.is_symlink()]:
        raise GambolError(f"{folder} has {', '.join(taken)} already, so nothing has been written.")
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
    except OSError as error:
        for path in written:
            with suppress(OSError):
                path.unlink()
        raise GambolError(
            f"{error.filename or folder} cannot be written: {error.strerror}."
        ) from None
    return [path.name for path in files]
