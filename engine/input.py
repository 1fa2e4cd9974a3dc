"""Keyboard, mouse and gamepad, as plain state that a window or a test writes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from .errors import InvalidValueError
from .keys import BUTTONS, KEYS, SIDES, known_key
from .maths import Vec2, VectorLike
from .maths.domains import FINITE, FRACTION, Vector

_DOWN = 0.5  # how far a stick or a trigger must be pushed to count as held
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

    def _takes_press(self, key: str) -> bool: ...
    def _takes_release(self, key: str) -> bool: ...
    def _takes_scroll(self, notches: float) -> bool: ...
    def _let_go(self) -> None: ...


class Deck(Protocol):
    """It records input, or plays it back."""

    def admits(self, call: str, arguments: tuple[Any, ...]) -> bool: ...
    def poll(self, read_window: Callable[[], None]) -> None: ...
    def load(self, path: Path, read: Callable[[Path], bytes]) -> bytes: ...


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
        self._amounts: dict[str, float] = {}  # of the controls that are pushed part of the way
        self._incoming = _NOTHING  # not yet seen by any frame
        self._frame = _NOTHING
        self._backlog = _NOTHING  # seen by a frame, but by no fixed step
        self._step: _Happenings | None = None
        self._press_positions: dict[str, Vec2] = {}
        self._gate: Gate | None = None
        self._deck: Deck | None = None
        self._has_window = self._live = False  # whether a window, and so a player's hands, drive it

    def bind(self, action: str, *keys: str) -> None:
        """Give an action these keys in place of any that it has. It then serves as a key does."""
        self._actions[action_name(action)] = tuple(map(known_key, keys))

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
        """Whether a key, or any key of an action, is down."""
        return not self._held.isdisjoint(self.bindings(key))

    def pressed(self, key: str) -> bool:
        return not self._visible.presses.keys().isdisjoint(self.bindings(key))

    def released(self, key: str) -> bool:
        return not self._visible.releases.keys().isdisjoint(self.bindings(key))

    def value(self, key: str) -> float:
        """How far it is pushed, from 0 to 1. A key is all or nothing, but a stick is not."""
        amounts, most = self._amounts, 0.0
        for each in self.bindings(key):
            most = max(most, amounts[each] if each in amounts else float(each in self._held))
        return most

    def vector(self, left: str, right: str, down: str, up: str) -> Vec2:
        """Four keys or actions as a direction that is no longer than 1."""
        way = Vec2(self.value(right) - self.value(left), self.value(up) - self.value(down))
        return way.normalized() if way.length > 1 else way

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

    def press(self, key: str, amount: float = 1.0) -> None:
        """Hold a key down, or a stick part of the way. For an action, it is its first key."""
        self._happen("press", self._first_key(key), FRACTION.check(amount, "amount"))

    def release(self, key: str) -> None:
        self._happen("press", self._first_key(key), 0.0)

    def move_mouse(
        self, x: float | VectorLike, y: float | None = None, *, relative: bool = False
    ) -> None:
        """Move the pointer to a position, or by that much if `relative`."""
        given = _PIXELS.check(x if y is None else (x, y), "the mouse position")
        self._happen("move_by" if relative else "move_to", *given)

    def scroll(self, notches: float) -> None:
        self._happen("scroll", FINITE.check(notches, "notches"))

    # All input passes through here, so that it can be recorded. The names are in recordings.

    def _happen(self, call: str, *arguments: Any) -> None:
        if self._deck is None or self._deck.admits(call, arguments):
            getattr(self, f"_on_{call}")(*arguments)

    def _poll(self, read_window: Callable[[], None]) -> None:
        if self._deck is None:
            read_window()
        else:
            self._deck.poll(read_window)

    def _hands(self) -> list[int]:
        return [int(self._live)]

    def _pretend(self, hands: list[int] | None) -> None:
        self._live = self._has_window if hands is None else hands == [1]

    def _on_press(self, key: str, amount: float) -> None:
        self._amounts.pop(key, None)
        if 0 < amount < 1:
            self._amounts[key] = amount
        if amount >= _DOWN:
            self._go_down(key)
        else:
            self._come_up(key)

    def _on_move_by(self, x: float, y: float) -> None:
        self._note_motion(Vec2(x, y))
        if not self.mouse_captured:
            self.mouse_position += (x, y)

    def _on_move_to(self, x: float, y: float) -> None:
        self._note_motion(Vec2(x, y) - self.mouse_position)
        self.mouse_position = Vec2(x, y)

    def _on_place(self, x: float, y: float) -> None:
        self.mouse_position = Vec2(x, y)

    def _on_scroll(self, notches: float) -> None:
        if not (self._gate and self._gate._takes_scroll(notches)):
            self._note().wheel += notches

    def _on_let_go(self) -> None:
        if self._gate:
            self._gate._let_go()
        for key in sorted({*self._held, *self._amounts}):
            self._on_press(key, 0.0)

    def _go_down(self, key: str) -> None:
        if key in self._held or (self._gate and self._gate._takes_press(key)):
            return
        self._held.add(key)
        if key in BUTTONS:
            self._press_positions[key] = self.mouse_position
        self._note().presses[key] += 1
        if key in SIDES:
            self._go_down(SIDES[key])

    def _come_up(self, key: str) -> None:
        if (self._gate and self._gate._takes_release(key)) or key not in self._held:
            return
        self._held.remove(key)
        self._note().releases[key] += 1
        if key in SIDES and SIDES[key] not in map(SIDES.get, self._held):
            self._come_up(SIDES[key])

    def _note_motion(self, motion: Vec2) -> None:
        drags = {key: motion for key in BUTTONS if key in self._held}
        self._note().add(_Happenings(motion=motion, drags=drags))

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
            "_amounts",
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
        waiting = self._incoming.facts(), self._backlog.facts()
        return self._held, self._amounts, self.mouse_position, *waiting

    def _to_save(self) -> dict[str, Any]:
        state = {name.lstrip("_"): value for name, value in self._capture().items()}
        return state | {name: dict(vars(state[name])) for name in ("incoming", "backlog")}

    def _from_save(self, saved: dict[str, Any]) -> dict[str, Any]:
        return {
            "mouse_position": _PIXELS.check(saved["mouse_position"], "mouse_position"),
            "mouse_captured": bool(saved["mouse_captured"]),
            "_held": {*map(known_key, saved["held"])},
            "_amounts": {known_key(k): FRACTION.check(v, k) for k, v in saved["amounts"].items()},
            "_incoming": _joined(_NOTHING, _Happenings(**saved["incoming"])),
            "_backlog": _joined(_NOTHING, _Happenings(**saved["backlog"])),
            "_press_positions": dict(saved["press_positions"]),
        }


def _joined(first: _Happenings, second: _Happenings) -> _Happenings:
    both = _Happenings() if first is _NOTHING else first
    both.add(second)
    return both


def action_name(name: str) -> str:
    if not isinstance(name, str) or name.lower() in KEYS:
        raise InvalidValueError(f"An action needs a name that is no key's, not {name!r}")
    return name
