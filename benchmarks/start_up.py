"""Times `gambol play` from launch until it has shown one frame and closed. It needs a display."""

import os
import statistics
import subprocess
import sys
import tempfile
from time import perf_counter

LATER_STARTS = 7


def start(cache: str) -> float:
    command = [sys.executable, "-m", "gambol.game", "play", "--frames", "1"]
    # Mesa keeps compiled shaders too, and a first start has none of those either.
    environment = os.environ | {"GAMBOL_CACHE_DIR": cache, "MESA_SHADER_CACHE_DIR": cache}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    began = perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    if "no display" in done.stderr:
        sys.exit("There is no display: start this under `xvfb-run -a`.")
    return perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(f"first start:  {start(folder):.1f} s")
        print(
            f"later starts: {statistics.median(start(folder) for _ in range(LATER_STARTS)):.2f} s"
        )
