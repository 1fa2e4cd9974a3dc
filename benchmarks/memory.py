"""The resident memory of a process that runs `pile10k` for 5,000 steps. Linux only."""

import re
from pathlib import Path

from engines.ours import Gambol
from scenes import pile10k


def megabytes(figure: str) -> float:
    found = re.search(rf"{figure}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1000


if __name__ == "__main__":
    engine = Gambol(pile10k(), threads=2)
    for step in range(1, 5001):
        engine.step()
        if step in (250, 1000, 5000):
            print(f"after {step:4} steps: {megabytes('VmRSS'):.1f} MB")
    print(f"at most: {megabytes('VmHWM'):.1f} MB")
