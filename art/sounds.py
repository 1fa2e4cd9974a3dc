"""The village's music and noises, from sines and filtered noise."""

from collections.abc import Iterable
from math import tau
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

RATE = 22_050
dice = np.random.default_rng(3)

_ = None
# Semitones from G, in quavers of six to a bar.
TUNE = (
    *(7, _, 4, 7, _, 9, 7, _, 4, 2, _, 0, 4, _, 7, 9, _, 12, 11, _, _, 7, _, _),
    *(9, _, 12, 9, _, 7, 4, _, 7, 4, _, 2, 0, _, 2, 4, _, 2, 0, _, _, _, _, _),
    *(12, _, 11, 9, _, 7, 9, _, 7, 4, _, _, 5, _, 9, 12, _, 9, 7, _, _, 11, _, 14),
    *(12, _, 7, 4, _, 7, 9, _, 5, 2, _, 5, 4, _, 0, 2, _, -1, 0, _, _, _, _, _),
)
CHORDS = (0, 0, -3, -5, -7, 0, -5, 0, -3, -3, -7, -5, 0, -7, -5, 0)  # the root of each bar
QUAVER = 0.3  # s


def times(seconds: float) -> Any:
    return np.arange(int(seconds * RATE)) / RATE


def note(semitones: float, decay: float, partials: Iterable[tuple[float, float]]) -> Any:
    t, hertz = times(5 / decay), 392 * 2 ** (semitones / 12)
    waves = (
        gain * np.sin(tau * hertz * n * t) * np.exp(-t * decay * n**0.5) for n, gain in partials
    )
    return sum(waves) * np.minimum(t * 300, 1)


def pluck(semitones: float) -> Any:
    return note(semitones, 3, ((1, 1), (2, 0.35), (3, 0.12)))


def chime(semitones: float, decay: float = 2.5) -> Any:
    return note(semitones, decay, ((1, 1), (2, 0.5), (2.76, 0.3), (5.4, 0.12)))


def noise(seconds: float, low: float, high: float) -> Any:
    """It is made in the spectrum, so it loops without a seam."""
    spectrum = np.fft.rfft(dice.normal(size=len(times(seconds))))
    hertz = np.arange(len(spectrum)) / seconds + 1
    wave = np.fft.irfft(
        spectrum / (1 + (low / hertz) ** 2) / (1 + (hertz / high) ** 2), len(times(seconds))
    )
    return wave / np.abs(wave).max()


def sweep(hertz: Any) -> Any:
    return np.sin(tau * np.cumsum(hertz) / RATE)


def laid(seconds: float, parts: Iterable[tuple[float, Any]]) -> Any:
    """What rings on past the end comes in again at the start."""
    total = np.zeros(len(times(seconds)))
    for start, wave in parts:
        np.add.at(total, (int(start * RATE) + np.arange(len(wave))) % len(total), wave)
    return total


def music() -> Any:
    parts = [(n * QUAVER, pluck(pitch)) for n, pitch in enumerate(TUNE) if pitch is not None]
    for bar, root in enumerate(CHORDS):
        third = 3 if root == -3 else 4
        for beat, step in enumerate((-12, -5, 0, third, 0, -5)):
            parts.append(
                (
                    (6 * bar + beat) * QUAVER,
                    0.4 * pluck(root + step - 12 * (beat > 0 and root == 0 and step > 0)),
                )
            )
    dry = laid(len(TUNE) * QUAVER, parts)
    return dry + 0.25 * np.roll(dry, int(0.45 * RATE))


def birds() -> Any:
    t = times(0.09)
    calls = [
        (start + 0.13 * n, pitch)
        for start, pitch in dice.uniform((0, 2500), (11, 4200), (7, 2))
        for n in range(3)
    ]
    return laid(
        12,
        (
            (start, sweep(pitch + 9000 * t) * np.sin(np.pi * t / 0.09) ** 2)
            for start, pitch in calls
        ),
    )


def sounds() -> dict[str, Any]:
    brief, long, turn = times(0.25), times(0.9), times(4)
    return {
        "music": music(),
        "birds": birds(),
        "river": noise(4, 300, 1500) * (1 + 0.15 * np.sin(tau * turn * 0.75)),
        "mill": noise(4, 60, 250) * (1 + np.sin(tau * turn / 2))
        + 0.12
        * np.tanh(4 * sweep(95 + 20 * np.sin(tau * turn / 4)))
        * np.sin(np.pi * turn / 2) ** 16,
        "step": noise(0.25, 150, 700) * np.exp(-brief * 40),
        "throw": noise(0.25, 600, 1800) * np.sin(np.pi * brief / 0.25) ** 2,
        "knock": (sweep(150 + 130 * np.exp(-brief * 50)) + 0.6 * noise(0.25, 300, 1500))
        * np.exp(-brief * 30),
        "splash": noise(0.9, 400, 3000) * np.exp(-long * 5),
        "blip": note(5, 35, ((1, 1), (2, 0.3))),
        "alarm": laid(
            1,
            (
                (0.14 * n, note(pitch, 8, ((1, 1), (2, 0.7), (3, 0.5))))
                for n, pitch in enumerate((0, 6, 0))
            ),
        ),
        "chime": laid(1.6, ((0.1 * n, chime(pitch, 4)) for n, pitch in enumerate((7, 12, 16)))),
        "bell": laid(
            7, ((0.45 * n, chime(pitch, 1.3)) for n, pitch in enumerate((4, 0, 2, -5, 2, 0)))
        ),
    }


def write(path: Path, samples: Any) -> None:
    soundfile.write(path, 0.7 * samples / np.abs(samples).max(), RATE)
