"""Named events, with handlers that run in order and are held strongly."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from types import SimpleNamespace
from typing import Any, NamedTuple

from .ecs.domains import TEXT
from .ecs.world import World
from .errors import InvalidValueError, UnknownNameError, suggest
from .maths import Vec3

SCENE_LOADED = "scene:loaded"
_Departed = Mapping[int, Collection[type]]  # what deleted entities had, so that exits find them


class _Listener(NamedTuple):
    handler: Callable[..., Any]
    having: type | None
    persistent: bool


class Events:
    """An app's events.

    >>> from gambol.engine import App
    >>> with App(headless=True) as app:
    ...     app.events.on("scored", lambda event: print(event.points))
    ...     app.events.emit("scored", points=3)
    3
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._listeners: dict[str, tuple[_Listener, ...]] = {}
        self._built_in = [SCENE_LOADED]  # installers add theirs, so that a slip in one is caught

    def on(
        self,
        name: str,
        handler: Callable[..., Any],
        having: type | None = None,
        *,
        persistent: bool | None = None,
    ) -> None:
        """Call `handler` for each such event, after the handlers that were there before.

        With `having`, only for events whose entity (`a`, `b`, `entity` or `joint`) has that
        component. If only `b` has it, the handler gets the event with `a` and `b` exchanged.
        One that is added while the game runs goes with the scene, unless it is `persistent`.
        """
        prefix, colon, _ = TEXT.check(name, "an event's name").partition(":")
        ours = [each for each in self._built_in if colon and each.startswith(f"{prefix}:")]
        if ours and name not in ours:
            raise UnknownNameError(f'There is no event "{name}".{suggest(name, ours)}')
        if not callable(handler):
            raise InvalidValueError(f'The handler of "{name}" must be callable, not {handler!r}')
        if not (having is None or isinstance(having, type)):
            raise InvalidValueError(f"having must be a component class, not {having!r}")
        stays = self._world.outlives_scene(persistent) or (name, persistent) == (SCENE_LOADED, None)
        self._listeners[name] = (*self._listeners.get(name, ()), _Listener(handler, having, stays))

    def off(self, name: str, handler: Callable[..., Any]) -> None:
        """Stop calling `handler`, at once. Nothing happens if it is not listening."""
        listeners = self._listeners.get(name, ())
        self._listeners[name] = tuple(each for each in listeners if each.handler != handler)

    def emit(self, name: str, /, *args: Any, **fields: Any) -> None:
        """Call the handlers now, with these arguments. Keywords become one object's attributes.

        Handlers set with `esper.set_handler` are called too, last.
        """
        if fields:
            args = (*args, SimpleNamespace(**fields))
        self._emit(name, args, {})

    def _end_scene(self) -> None:
        for name, listeners in self._listeners.items():
            self._listeners[name] = tuple(each for each in listeners if each.persistent)

    def _listens(self, name: str) -> bool:
        for _, having, _ in self._listeners.get(name, ()):
            # An exit may be about the last entity that had the component.
            if having is None or self._world.having(having) or name.endswith("exit"):
                return True
        return bool(self._world.handlers.get(name))

    def _emit(self, name: str, args: tuple[Any, ...], departed: _Departed) -> None:
        with self._world.current():
            listeners = self._listeners.get(name, ())
            for listener in listeners:
                now = self._listeners[name]
                if now is not listeners and listener not in now:
                    continue
                if listener.having is None:
                    listener.handler(*args)
                elif (
                    args
                    and (event := self._seen_from(listener.having, args[0], departed)) is not None
                ):
                    listener.handler(event, *args[1:])
            for handler in self._world.esper_handlers(name):
                handler(*args)

    def _seen_from(self, cls: type, event: Any, departed: _Departed) -> Any:
        def has(side: str) -> bool:
            entity = getattr(event, side, 0)
            return cls in self._world.entities.get(entity, ()) or cls in departed.get(entity, ())

        if has("a") or has("entity") or has("joint"):
            return event
        return _exchanged(event) if has("b") else None


def _exchanged(event: Any) -> Any:
    """A copy of the event as `b` would tell it."""
    changes = {"a": event.b, "b": getattr(event, "a", None)}
    if isinstance(getattr(event, "normal", None), Vec3):  # it points from a to b
        changes["normal"] = -event.normal
    if isinstance(event, tuple):
        return event._replace(**changes)  # pyright: ignore[reportAttributeAccessIssue]
    exchanged = copy(event)
    for name, value in changes.items():
        object.__setattr__(exchanged, name, value)  # also when it is a frozen dataclass
    return exchanged
