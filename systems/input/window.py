"""The system that reads the window."""

import esper

from ...engine.render.screen import Screen
from ...engine.ui import Sketchpad


class InputSystem(esper.Processor):
    """Passes keys and the mouse from the window, if there is one, to `Input`."""

    def __init__(self, screen: Screen, sketchpad: Sketchpad) -> None:
        self._screen, self._sketchpad = screen, sketchpad

    def process(self, dt: float) -> None:
        self._sketchpad._begin_frame()
        self._screen.poll()
