"""The keys of a dialogue, and the showing of its box."""

from ...engine import App, Input
from ...engine.ui import UI
from .box import DialogBox
from .session import DialogSession
from .talk import Talk

INTERACT = "interact"
_MARGIN = 22  # points
_SLACK = 1e-6  # s
_CAPTIONS = {"mouse_left": "LMB", "mouse_right": "RMB", "mouse_middle": "MMB", "escape": "Esc"}


def key_caption(input: Input) -> str:
    """Of the key that uses things."""
    key = next(iter(input.bindings(INTERACT)), "")
    return _CAPTIONS.get(key, key.replace("_", " ").title())


class DialogControls:
    def __init__(self, app: App, session: DialogSession) -> None:
        self._app, self._session = app, session
        self._box: DialogBox | None = None

    def update(self, dt: float) -> bool:
        """Returns whether a dialogue was running, so that its last key starts no other."""
        session = self._session
        if not session.active:
            return False
        self.show_box()
        if (talk := session._living_talk()) and talk.wait:
            talk.wait -= self._app.time.real_dt if self._app.paused else dt
            if talk.wait <= _SLACK:
                session.advance()
        elif talk and talk.line is None and not talk.options:  # saved by one of its own commands
            session._go_on()
        elif talk and session.shows_box:
            self._read_keys(talk)
        return True

    def show_box(self, _: object = None) -> None:
        """It hides itself while there is nothing to say."""
        app = self._app
        if (ui := app._resources.find(UI)) and self._session.shows_box:
            self._box = self._box or DialogBox(app, self._session, lambda: key_caption(app.input))
            if not ui._holds(self._box):
                ui.add(self._box, "bottom", _MARGIN, persistent=True)

    def _read_keys(self, talk: Talk) -> None:
        session, input = self._session, self._app.input
        pressed, is_captured = input.pressed, input.mouse_captured
        confirms = any(
            map(pressed, (INTERACT, "space", "enter", "pad_a", *["mouse_left"] * is_captured))
        )
        if not (offered := [n for n, option in enumerate(talk.options) if option.available]):
            if confirms:
                session.advance()
            return
        down = any(map(pressed, ("down", "s", "pad_down", "left_stick_down"))) or (
            is_captured and input.wheel < 0
        )
        up = any(map(pressed, ("up", "w", "pad_up", "left_stick_up"))) or (
            is_captured and input.wheel > 0
        )
        talk.selected = (talk.selected + down - up) % len(offered)
        if self._box and down != up:
            self._box.reveal(talk.selected)
        for number, index in enumerate(offered[:9], 1):
            if pressed(str(number)) or pressed(f"numpad_{number}"):
                session.choose(index)
                return
        if confirms:
            session.choose(offered[talk.selected])
