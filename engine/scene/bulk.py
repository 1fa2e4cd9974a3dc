"""Lifts the long lists of a level's numbers out of a file, before YAML makes a node of each.

Each list is blanked in place, so that every line and column stays, and gets a token for its only
item. Where YAML does not then find that token as a list's only item, it was a comment or text, or
the list went on; the caller reads the file again in the ordinary way.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from yaml import MappingNode, Node, ScalarNode, SequenceNode

Compose = Callable[[bytes], Any]

_TOKEN = "gambol-lifted-"
_NUMBER = rb"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_COMMA, _MANY = rb"\s*+,\s*+", rb"{500,}+"
_TRIPLE = rb"\[\s*+" + _COMMA.join([_NUMBER] * 3) + rb"\s*+\]"
_FLOW = b"|".join(
    rb"\[\s*+%s(?:%s%s)%s\s*+,?+\s*+\]" % (item, _COMMA, item, _MANY) for item in (_TRIPLE, _NUMBER)
)
_ITEM = rb"(?:%s|- %s(?:(?P=line)  - %s){2})" % (_TRIPLE, _NUMBER, _NUMBER)
_BLOCK = rb"(?P<line>\r?\n *+)- (?P<block>%s(?:(?P=line)- %s)%s)" % (_ITEM, _ITEM, _MANY)
_KEY = rb"""(?:vertices|indices|points)["']?:"""
_LIST = re.compile(rb"%s(?:\s*+(?P<flow>%s)| *+%s)" % (_KEY, _FLOW, _BLOCK))
_BLANK = bytes(code if code in b"\r\n" else ord(" ") for code in range(256))
_BRACKETS = bytes.maketrans(b"[],", b"   ")


class _Lifted(NamedTuple):
    content: bytes
    found: re.Match[bytes]
    compose: Compose


class NumberList(SequenceNode):
    lifted: _Lifted

    def numbers(self) -> Any:
        """All of them, as one flat array."""
        written = self.lifted.found["flow"] or self.lifted.found["block"]
        return np.array(written.replace(b"- ", b"").translate(_BRACKETS).split(), float)

    @cached_property
    def value(self) -> list[Node]:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The nodes after all, for a field of a game's own that happens to have such a name."""
        content, found, compose = self.lifted
        start = found.start("flow" if found["flow"] else "line")
        return compose(content[:start].translate(_BLANK) + content[start : found.end()]).value


def compose_lifted(content: bytes, compose: Compose) -> Node | None:
    """The root, or `None` if there is nothing to lift or that cannot be trusted."""
    lifted: dict[str, _Lifted] = {}

    def blank(found: re.Match[bytes]) -> bytes:
        lifted[token := f"{_TOKEN}{len(lifted)}"] = _Lifted(content, found, compose)
        start, end = found.span("flow" if found["flow"] else "block")
        item = f"[{token}]".encode() if found["flow"] else token.encode()
        room = content[start:end].translate(_BLANK).replace(b" " * len(item), b"", 1)
        return content[found.start() : start] + item + room

    blanked = _LIST.sub(blank, content)
    if not lifted or _TOKEN.encode() in content:
        return None
    waiting, seen = [root := compose(blanked)], set()
    while waiting:
        if isinstance(node := waiting.pop(), ScalarNode) or id(node) in seen:
            continue
        seen.add(id(node))
        items = node.value
        if isinstance(node, MappingNode):
            waiting += (value for _, value in items)
        elif len(items) == 1 and isinstance(items[0], ScalarNode) and items[0].value in lifted:
            node.__class__, node.lifted = NumberList, lifted.pop(items[0].value)
            del node.value
        else:
            waiting += items
    return None if lifted else root
