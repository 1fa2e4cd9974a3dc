"""All that a dialogue remembers, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from .syntax import Value


@dataclass
class Memory:
    variables: dict[str, Value] = field(default_factory=dict)  # those that have been set
    visits: dict[str, int] = field(default_factory=dict)  # by node, counted as it is left
    runs: dict[str, int] = field(default_factory=dict)  # by candidate, for `once` and saliency
    stack: list[tuple[str, int]] = field(default_factory=list)  # nodes, and their next steps
    saliency: str = "best_least_recently_seen"
    language: str = "en"


class Strategy(NamedTuple):
    """Of the candidates whose conditions hold, it takes one of those with the least rank."""

    rank: Callable[[int, int], tuple[int, ...]]  # of how often it has run, and its complexity
    is_random: bool


STRATEGIES = {
    "first": Strategy(lambda runs, complexity: (), False),
    "random": Strategy(lambda runs, complexity: (), True),
    "best": Strategy(lambda runs, complexity: (-complexity,), False),
    "best_least_recently_seen": Strategy(lambda runs, complexity: (runs, -complexity), False),
    "random_best_least_recently_seen": Strategy(lambda runs, complexity: (runs, -complexity), True),
}
