"""Times a level of 100,000 triangles, from its numbers to the first ray that hits it."""

import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import esper
import numpy as np
import yaml
from gambol.components import Collider, TriangleMesh
from gambol.engine import App
from gambol.game import default_installers

CELLS = 224  # along each side; two triangles in each


def hills() -> dict[str, list[list[float]]]:
    x, z = np.mgrid[: CELLS + 1, : CELLS + 1].astype(float)
    corner = np.arange(x.size).reshape(x.shape)
    a, b, c, d = corner[:-1, :-1], corner[:-1, 1:], corner[1:, 1:], corner[1:, :-1]
    vertices = np.stack([x, 3 * np.sin(x / 5) * np.cos(z / 7), z], -1).round(4)
    indices = np.stack([a, b, c, a, c, d], -1)
    return {
        "vertices": vertices.reshape(-1, 3).tolist(),
        "indices": indices.reshape(-1, 3).tolist(),
    }


def sample(load: Callable[[App], object]) -> float:
    with App(*default_installers(), headless=True) as app:
        app.precompile()
        began = perf_counter()
        load(app)
        app.step()
        assert app.physics.raycast((9, 9, 9), (0, -1, 0))
        return perf_counter() - began


if __name__ == "__main__":
    lists = hills()
    scene = {"format": 1, "entities": [{"Collider": {"shape": {"type": "triangle_mesh", **lists}}}]}
    with tempfile.TemporaryDirectory() as folder:
        as_json, as_yaml = Path(folder, "level.json"), Path(folder, "level.yaml")
        as_json.write_text(json.dumps(scene))
        as_yaml.write_text(yaml.dump(scene, Dumper=yaml.CSafeDumper))
        for name, load in {
            "Python lists": lambda app: esper.create_entity(Collider(TriangleMesh(**lists))),
            "a JSON scene": lambda app: app.load_scene(as_json),
            "a YAML scene": lambda app: app.load_scene(as_yaml),
        }.items():
            print(f"from {name}: {statistics.median(sample(load) for _ in range(3)):.2f} s")
