"""Writes the village's models and sounds."""

from pathlib import Path

import buildings
import land
import props
import sounds

FOLDER = Path(__file__).parents[1] / "scenes/village/art"

if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, model in (buildings.models() | land.models() | props.models()).items():
        (FOLDER / f"{name}.glb").write_bytes(model.as_glb())
    for name, samples in sounds.sounds().items():
        sounds.write(FOLDER / f"{name}.ogg", samples)
