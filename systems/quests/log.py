"""The state of every quest."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ...components import Quest
from ...components.quest import ACTIVE, AVAILABLE, COUNT, DONE, LOCKED, READY, STATES
from ...engine import InvalidValueError, UnknownNameError
from ...engine.ecs.domains import TEXT, Choice, Optional, Record
from ...engine.errors import suggest
from ...engine.events import Events

UNLOCKED, STARTED, ADVANCED, FULFILLED, COMPLETED = EVENTS = tuple(
    f"quest:{name}" for name in ("available", "started", "advanced", "ready", "completed")
)
_STATE = Optional(Choice({state: state for state in STATES}))


class QuestLog:
    """A resource. A quest goes through "locked", "available", "active", "ready" and "done".

    `start`, `advance` and `complete` return whether they did anything. In another state than
    theirs they do not, so a dialogue that is played twice does no harm.
    """

    def __init__(self, events: Events) -> None:
        self._events = events
        self._quests: dict[str, Quest] = {}
        self._states: dict[str, str] = {}
        self._counts: dict[str, dict[str, int]] = {}
        self._after_start: Callable[[str], None] = lambda id: None  # once the game has heard of it

    def add(self, id: str, quest: Quest) -> None:
        """Declare a quest after those that it requires. Declared again, it keeps its progress."""
        new = {TEXT.check(id, "id"): Record(Quest).check(quest, "quest")}
        for _, message in faults_of(self._quests | new):
            raise InvalidValueError(message)
        self._declare(new)

    def quest(self, id: str) -> Quest:
        return quest_in(self._quests, id)

    def ids(self, state: str | None = None) -> list[str]:
        """Of all quests, or of those in one state, in the order in which they were declared."""
        state = _STATE.check(state, "state")
        return [id for id in self._quests if state in (None, self._states[id])]

    def state(self, id: str) -> str:
        self.quest(id)
        return self._states[id]

    def progress(self, id: str) -> dict[str, tuple[int, int]]:
        """For each objective, how many there are and how many it takes."""
        needs, counts = dict(self.quest(id).objectives), self._counts.get(id, {})
        return {name: (min(counts.get(name, 0), need), need) for name, need in needs.items()}

    def start(self, id: str) -> bool:
        if self.state(id) != AVAILABLE:
            return False
        self._states[id] = ACTIVE
        self._events.emit(STARTED, quest=id)
        self._after_start(id)
        self._settle()
        return True

    def advance(self, id: str, objective: str, by: int = 1) -> bool:
        need, by = need_of(self._quests, id, objective), COUNT.check(by, "by")
        count = self._counts.get(id, {}).get(objective, 0)
        if self._states[id] != ACTIVE or count >= need:
            return False
        self._counts.setdefault(id, {})[objective] = count = min(count + by, need)
        changes = self._catch_up()
        self._events.emit(ADVANCED, quest=id, objective=objective, count=count, needed=need)
        self._announce(changes)
        return True

    def complete(self, id: str) -> bool:
        if self.state(id) != READY:
            return False
        self._states[id] = DONE
        self._announce([(COMPLETED, id), *self._catch_up()])
        return True

    def _capture(self) -> Any:
        return dict(self._quests), dict(self._states), deepcopy(self._counts)

    def _restore(self, state: Any) -> None:
        self._quests, self._states, self._counts = dict(state[0]), *deepcopy(state[1:])

    def _observable(self) -> Any:
        return self._quests, self._states, self._counts

    def _to_save(self) -> dict[str, Any]:
        quests = {id: dict(vars(quest)) for id, quest in self._quests.items()}
        return {"quests": quests, "states": self._states, "counts": self._counts}

    def _from_save(self, saved: dict[str, Any]) -> Any:
        """A quest that the game has declared itself stays as it has it, which may be newer."""
        quests = {id: Quest(**fields) for id, fields in saved["quests"].items()} | self._quests
        for _, message in faults_of(quests):
            raise InvalidValueError(message)
        states = {id: _STATE.inner.check(saved["states"].get(id, LOCKED), id) for id in quests}
        for id, quest in quests.items():
            if states[id] == LOCKED and all(states[other] == DONE for other in quest.requires):
                states[id] = AVAILABLE
        counts = {
            id: {name: COUNT.check(count, name) for name, count in each.items()}
            for id, each in saved["counts"].items()
        }
        return quests, states, counts

    def _declare(self, quests: Mapping[str, Quest]) -> None:
        self._quests |= quests
        self._states = dict.fromkeys(quests, LOCKED) | self._states
        self._settle()

    def _settle(self) -> None:
        self._announce(self._catch_up())

    def _catch_up(self) -> list[tuple[str, str]]:
        """Make the changes that follow from others. Returns their events."""
        states, changes = self._states, []
        for id, quest in self._quests.items():
            if states[id] == LOCKED and all(states[other] == DONE for other in quest.requires):
                states[id] = AVAILABLE
                changes.append((UNLOCKED, id))
            elif states[id] == ACTIVE and all(n == need for n, need in self.progress(id).values()):
                states[id] = READY
                changes.append((FULFILLED, id))
        return changes

    def _announce(self, changes: list[tuple[str, str]]) -> None:
        for name, id in changes:
            self._events.emit(name, quest=id)


def quest_in(quests: Mapping[str, Quest], id: str) -> Quest:
    if TEXT.check(id, "A quest's id") not in quests:
        raise UnknownNameError(f'There is no quest "{id}".{suggest(id, quests)}')
    return quests[id]


def need_of(quests: Mapping[str, Quest], id: str, objective: str) -> int:
    needs = dict(quest_in(quests, id).objectives)
    if TEXT.check(objective, "objective") not in needs:
        hint = suggest(objective, needs)
        raise UnknownNameError(f'The quest "{id}" has no objective "{objective}".{hint}')
    return needs[objective]


def faults_of(quests: Mapping[str, Quest]) -> Iterator[tuple[str, str]]:
    """What is wrong with their prerequisites, each with the quest to blame."""
    for id, quest in quests.items():
        for other in quest.requires:
            if other not in quests:
                yield (
                    id,
                    f'"{id}" requires "{other}", which is no quest.{suggest(other, quests)}',
                )
    try:
        TopologicalSorter({id: quest.requires for id, quest in quests.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        for id in dict.fromkeys(cycle):
            yield id, f"Quests require each other in a cycle: {' -> '.join(cycle)}."
