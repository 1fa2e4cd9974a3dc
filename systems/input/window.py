"""The system that reads the window."""

import esper

from ...engine.render.screen import Screen


class InputSystem(esper.Processor):
    """Passes keys and the mouse from the window, if there is one, to `Input`."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def process(self, dt: float) -> None:
        self._screen.poll()
