"""From pyglet's gamepads to `Input`. All that are plugged in act as one."""

from collections.abc import Iterator
from contextlib import suppress
from math import hypot
from typing import Any

import pyglet

from ..input import Input

_DEAD_ZONE = 0.2  # of a stick's way; a worn one rests up to about this far from its middle
_BUTTONS = {
    **{name: f"pad_{name}" for name in ("a", "b", "x", "y", "start", "back")},
    **{
        f"{s}{part}": f"pad_{s}_{part}" for s in ("left", "right") for part in ("shoulder", "stick")
    },
}


class Gamepads:
    def __init__(self, input: Input) -> None:
        self._input, self._pads = input, list[Any]()
        self._amounts: dict[str, float] = {}
        self._manager: Any = None
        with suppress(OSError):  # there may be no input devices, or no right to read them
            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(self)
            for pad in self._manager.get_controllers():
                self.on_connect(pad)

    def on_connect(self, pad: Any) -> None:
        with suppress(OSError, pyglet.input.DeviceException):
            pad.open()
            pad.push_handlers(self)
            self._pads.append(pad)

    def on_disconnect(self, pad: Any) -> None:
        self._pads = [other for other in self._pads if other is not pad]

    def on_button_press(self, pad: Any, button: str) -> None:
        """Or a tap between two polls would be missed."""
        if button in _BUTTONS:
            self._amounts[_BUTTONS[button]] = 1.0
            self._input.press(_BUTTONS[button])

    def poll(self) -> None:
        if self._manager is not None:
            loop: Any = pyglet.app.platform_event_loop
            loop.step(0)
        amounts = dict.fromkeys(self._amounts, 0.0)
        for pad in self._pads:
            for key, amount in _controls_of(pad):
                amounts[key] = max(amounts.get(key, 0.0), min(amount, 1.0))
        for key, amount in amounts.items():
            if amount != self._amounts.get(key, 0.0):
                self._input.press(key, amount)
        self._amounts = amounts

    def close(self) -> None:
        while self._pads:
            with suppress(OSError, KeyError):  # it has been unplugged
                self._pads.pop().close()
        if self._manager is not None:
            self._manager.remove_handlers(self)


def _controls_of(pad: Any) -> Iterator[tuple[str, float]]:
    yield from ((key, float(getattr(pad, name))) for name, key in _BUTTONS.items())
    yield from _four_ways("pad", *pad.dpad)
    for side in "left", "right":
        yield f"pad_{side}_trigger", float(getattr(pad, f"{side}trigger"))
        x, y = getattr(pad, f"{side}x"), -getattr(pad, f"{side}y")
        length = max(hypot(x, y), _DEAD_ZONE)
        scale = (length - _DEAD_ZONE) / (1 - _DEAD_ZONE) / length
        yield from _four_ways(f"{side}_stick", x * scale, y * scale)


def _four_ways(name: str, x: float, y: float) -> Iterator[tuple[str, float]]:
    for way, amount in ("left", -x), ("right", x), ("down", -y), ("up", y):
        yield f"{name}_{way}", max(0.0, float(amount))
