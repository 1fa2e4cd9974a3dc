"""From a pyglet window's events to `Input`."""

from collections.abc import Callable
from typing import Any

from ..input import Input
from ..keys import KEYS

# pyglet's names for keys, where they differ from ours.
_RENAMED = {
    "return": "enter",
    "num_enter": "enter",
    "pageup": "page_up",
    "pagedown": "page_down",
    "capslock": "caps_lock",
    "bracketleft": "bracket_left",
    "bracketright": "bracket_right",
    "quoteleft": "grave",
    **{f"_{digit}": str(digit) for digit in range(10)},
    **{f"num_{digit}": f"numpad_{digit}" for digit in range(10)},
    **{f"{s[0]}{key}": f"{s}_{key}" for s in ("left", "right") for key in ("shift", "ctrl", "alt")},
    **{f"{side[0]}option": f"{side}_alt" for side in ("left", "right")},
}


class WindowListener:
    """Writes a window's events into `Input`. Returning true keeps pyglet from acting on them."""

    def __init__(self, window: Any, input: Input, on_close: Callable[[], None]) -> None:
        self._window, self._input, self._on_close = window, input, on_close
        from pyglet.window import key, mouse  # only now that pyglet has chosen its back end

        symbols = {name.lower(): code for name, code in vars(key).items() if name.upper() == name}
        names = {_RENAMED.get(name, name): code for name, code in symbols.items()}
        self._keys = {code: name for name, code in names.items() if name in KEYS}
        self._keys |= {symbols[name]: ours for name, ours in _RENAMED.items() if name in symbols}
        self._buttons = {
            mouse.LEFT: "mouse_left",
            mouse.MIDDLE: "mouse_middle",
            mouse.RIGHT: "mouse_right",
        }
        input._has_window = input._live = True
        window.listener = self  # pyglet holds handlers weakly

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        if symbol in self._keys:
            self._input.press(self._keys[symbol])
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if symbol in self._keys:
            self._input.release(self._keys[symbol])

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        if button in self._buttons:
            self._input.press(self._buttons[button])

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        if button in self._buttons:
            self._input.release(self._buttons[button])

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        scale = self._window.get_framebuffer_size()[0] / max(self._window.width, 1)
        self._input.move_mouse(dx * scale, dy * scale, relative=True)
        if not self._input.mouse_captured:  # it may have left and come back in elsewhere
            self._input._happen("place", float(x * scale), float(y * scale))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, *_: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def on_mouse_enter(self, x: float, y: float) -> None:
        self.on_mouse_motion(x, y, 0, 0)

    def on_mouse_scroll(self, x: float, y: float, sideways: float, notches: float) -> None:
        self._input.scroll(notches)

    def on_deactivate(self) -> None:
        self._input._happen("let_go")  # their releases will go to another window

    def on_close(self) -> bool:
        self._on_close()
        return True
