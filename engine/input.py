"""Keyboard and mouse, as plain state that a window or a test writes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from string import ascii_lowercase, digits
from typing import Any, Protocol

from .errors import InvalidValueError, UnknownNameError, suggest
from .maths import Vec2, VectorLike
from .maths.domains import FINITE, Vector

_MODIFIERS = ("shift", "ctrl", "alt")
_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right")
_OTHER_KEYS = (
    "space enter escape tab backspace delete insert home end page_up page_down left right up down "
    "minus equal comma period slash backslash semicolon apostrophe grave bracket_left "
    "bracket_right caps_lock"
)
KEYS = frozenset(
    (
        *ascii_lowercase,
        *digits,
        *(f"f{number}" for number in range(1, 13)),
        *(f"numpad_{digit}" for digit in digits),
        *(side + key for key in _MODIFIERS for side in ("", "left_", "right_")),
        *_OTHER_KEYS.split(),
        *_BUTTONS,
    )
)
_SIDES = {f"{side}_{key}": key for key in _MODIFIERS for side in ("left", "right")}
_PIXELS = Vector(2)


@dataclass
class _Happenings:
    """What has happened over some stretch of time."""

    presses: Counter[str] = field(default_factory=Counter)
    releases: Counter[str] = field(default_factory=Counter)
    motion: Vec2 = Vec2()
    wheel: float = 0.0
    drags: dict[str, Vec2] = field(default_factory=dict)  # the motion while each button was down

    def add(self, later: _Happenings) -> None:
        self.presses += later.presses
        self.releases += later.releases
        self.motion += later.motion
        self.wheel += later.wheel
        for button, motion in later.drags.items():
            self.drags[button] = self.drags.get(button, Vec2()) + motion

    def take_one_step(self) -> _Happenings:
        """Take out all motion, and one press and release of each key. A second tap waits."""
        step = _Happenings(Counter(set(self.presses)), Counter(set(self.releases)))
        self.presses -= step.presses
        self.releases -= step.releases
        step.motion, step.wheel, self.motion, self.wheel = self.motion, self.wheel, Vec2(), 0.0
        step.drags, self.drags = self.drags, {}
        return step

    def facts(self) -> tuple[Any, ...]:
        return sorted(self.presses.items()), sorted(self.releases.items()), self.motion, self.wheel


_NOTHING = _Happenings()  # shared, so that a frame without input costs next to nothing


class Gate(Protocol):
    """It is offered each event first. What it takes, the game never sees."""

    def takes_press(self, key: str) -> bool: ...
    def takes_release(self, key: str) -> bool: ...
    def takes_scroll(self, notches: float) -> bool: ...
    def let_go(self) -> None: ...


class Input:
    """Keys, mouse buttons, pointer and wheel. Names are like "w", "space" and "mouse_left".

    `pressed`, `released`, `mouse_delta` and `wheel` tell what happened since the last frame, or in
    the `FIXED` phase since the last fixed step. So a system sees each press once, however many
    fixed steps a frame has.
    """

    def __init__(self) -> None:
        self.mouse_position = Vec2()
        """Pixels from the bottom left corner of the window."""
        self.mouse_captured = False
        """Set it to hide the pointer and keep it in the window, for mouse look."""
        self._actions: dict[str, tuple[str, ...]] = {}
        self._held: set[str] = set()
        self._incoming = _NOTHING  # not yet seen by any frame
        self._frame = _NOTHING
        self._backlog = _NOTHING  # seen by a frame, but by no fixed step
        self._step: _Happenings | None = None
        self._press_positions: dict[str, Vec2] = {}
        self._gate: Gate | None = None
        self._live = False  # whether a window, and so a player's hands, drive it

    def bind(self, action: str, *keys: str) -> None:
        """Give an action these keys in place of any that it has. It then serves as a key does."""
        if not isinstance(action, str) or action.lower() in KEYS:
            raise InvalidValueError(f"An action needs a name that is no key's, not {action!r}")
        self._actions[action] = tuple(map(known_key, keys))

    def bindings(self, action: str) -> tuple[str, ...]:
        """The keys of an action. A key is its own."""
        if action in KEYS:
            return (action,)
        return (
            self._actions[action]
            if action in self._actions
            else (known_key(action, self._actions),)
        )

    def held(self, key: str) -> bool:
        return not self._held.isdisjoint(self.bindings(key))

    def pressed(self, key: str) -> bool:
        return not self._visible.presses.keys().isdisjoint(self.bindings(key))

    def released(self, key: str) -> bool:
        return not self._visible.releases.keys().isdisjoint(self.bindings(key))

    @property
    def mouse_delta(self) -> Vec2:
        """Pixels that the mouse moved to the right and up, also while it is captured."""
        return self._visible.motion

    def dragged(self, button: str) -> Vec2:
        """The part of `mouse_delta` during which the button was down, however slow the frame."""
        return self._visible.drags.get(known_key(button), Vec2())

    def pressed_at(self, button: str) -> Vec2:
        """Where the pointer was when the button last went down. It may have moved on since."""
        return self._press_positions.get(known_key(button), self.mouse_position)

    @property
    def wheel(self) -> float:
        """Notches that the wheel turned away from the player."""
        return self._visible.wheel

    def press(self, key: str) -> None:
        """Hold a key or button down until `release`. For an action, it is its first."""
        if (key := self._first_key(key)) not in self._held:
            if self._gate and self._gate.takes_press(key):
                return
            self._held.add(key)
            if key in _BUTTONS:
                self._press_positions[key] = self.mouse_position
            self._note().presses[key] += 1
            if key in _SIDES:
                self.press(_SIDES[key])

    def release(self, key: str) -> None:
        key = self._first_key(key)
        if self._gate and self._gate.takes_release(key):
            return
        if key in self._held:
            self._held.remove(key)
            self._note().releases[key] += 1
            if key in _SIDES and _SIDES[key] not in map(_SIDES.get, self._held):
                self.release(_SIDES[key])

    def move_mouse(
        self, x: float | VectorLike, y: float | None = None, *, relative: bool = False
    ) -> None:
        """Move the pointer to a position, or by that much if `relative`."""
        given = _PIXELS.check(x if y is None else (x, y), "the mouse position")
        motion = given if relative else given - self.mouse_position
        drags = {key: motion for key in _BUTTONS if key in self._held}
        self._note().add(_Happenings(motion=motion, drags=drags))
        if not (relative and self.mouse_captured):
            self.mouse_position = self.mouse_position + motion if relative else given

    def scroll(self, notches: float) -> None:
        notches = FINITE.check(notches, "notches")
        if not (self._gate and self._gate.takes_scroll(notches)):
            self._note().wheel += notches

    def _first_key(self, action: str) -> str:
        if not (keys := self.bindings(action)):
            raise InvalidValueError(f'The action "{action}" has no key.')
        return keys[0]

    @property
    def _visible(self) -> _Happenings:
        return self._frame if self._step is None else self._step

    def _note(self) -> _Happenings:
        if self._incoming is _NOTHING:
            self._incoming = _Happenings()
        return self._incoming

    def _release_all(self) -> None:
        if self._gate:
            self._gate.let_go()
        for key in sorted(self._held):
            self.release(key)

    def _begin_frame(self, time_runs: bool) -> None:
        self._frame = _NOTHING
        self._take_in(time_runs)

    def _take_in(self, time_runs: bool) -> None:
        """Show this frame what has arrived. While time stands still, no fixed step will see it."""
        arrived, self._incoming = self._incoming, _NOTHING
        if arrived is not _NOTHING:
            self._frame = _joined(self._frame, arrived)
            if time_runs:
                self._backlog = _joined(self._backlog, arrived)

    def _begin_fixed_step(self) -> None:
        self._step = _NOTHING if self._backlog is _NOTHING else self._backlog.take_one_step()
        if not self._backlog.presses and not self._backlog.releases:
            self._backlog = _NOTHING

    def _end_fixed_steps(self) -> None:
        self._step = None

    def _capture(self) -> dict[str, Any]:
        names = (
            "mouse_position",
            "mouse_captured",
            "_held",
            "_incoming",
            "_backlog",
            "_press_positions",
        )
        return deepcopy({name: vars(self)[name] for name in names}, {id(_NOTHING): _NOTHING})

    def _restore(self, state: dict[str, Any]) -> None:
        """A player's keys stay as they are: one let go since the snapshot must not stick."""
        self.mouse_captured = state["mouse_captured"]
        if not self._live:
            vars(self).update(deepcopy(state, {id(_NOTHING): _NOTHING}))

    def _observable(self) -> tuple[Any, ...]:
        return self._held, self.mouse_position, self._incoming.facts(), self._backlog.facts()


def _joined(first: _Happenings, second: _Happenings) -> _Happenings:
    both = _Happenings() if first is _NOTHING else first
    both.add(second)
    return both


def known_key(key: str, actions: Iterable[str] = ()) -> str:
    if key in KEYS:
        return key
    if isinstance(key, str) and key.lower() in KEYS:
        return key.lower()
    raise UnknownNameError(f"No key or button is named {key!r}.{suggest(key, [*KEYS, *actions])}")
