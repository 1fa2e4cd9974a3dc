"""YAML as a tree of nodes that know where they stand, and faults that point at one.

Nothing is constructed by YAML's own rules, in which `1e-3` is text and `no` is false, and no tag
can run code. `values.py` converts each scalar by the type of the field that it is for.
"""

from __future__ import annotations

import io
import operator
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ..errors import SceneError, suggest
from .bulk import compose_lifted

DEEPEST = 64  # levels of nesting; also what stops an alias that contains itself
_STACK_LEVELS = 500  # far above that, because brackets in comments and text are counted too
_MOST_FAULTS = 50  # more are nearly always echoes of the first
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map", "int", "float", "bool")
}
_BASE_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEFAULT_TAGS = {
    kind: f"tag:yaml.org,2002:{name}"
    for kind, name in ((ScalarNode, "str"), (SequenceNode, "seq"), (MappingNode, "map"))
}


class _Loader(_BASE_LOADER):
    """Without the resolver, which takes half the time and has nothing to decide here."""

    descend_resolver, ascend_resolver = operator.is_, tuple  # C functions that do no harm

    @staticmethod
    def resolve(kind: type, value: object, implicit: object) -> str:
        return _DEFAULT_TAGS[kind]


def fault(node: Node, message: str) -> SceneError:
    mark = node.start_mark
    return SceneError(f"{mark.name}:{mark.line + 1}:{mark.column + 1}: {message}")


class Faults:
    """Gathers faults, so that one reading reports them all."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def add(self, error: SceneError) -> None:
        self._found.update(dict.fromkeys(error.faults))
        if len(self._found) >= _MOST_FAULTS:
            self.raise_if_any()

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except SceneError as error:
            self.add(error)

    def raise_if_any(self) -> None:
        if self._found:
            raise SceneError(*self._found) from None


def read_file(path: Path, included_at: Node | None = None) -> Node:
    try:
        content = path.read_bytes()
    except (OSError, ValueError) as error:
        reason = f"cannot read {path}: {getattr(error, 'strerror', error)}."
        if isinstance(error, FileNotFoundError) and path.parent.is_dir():
            reason += suggest(
                path.name, (file.name for file in path.parent.glob(f"*{path.suffix}"))
            )
        raise (
            fault(included_at, reason) if included_at else SceneError(f"{path}:1:1: {reason}")
        ) from None
    _refuse_runaway_nesting(path, content)

    def compose(text: bytes) -> Any:
        stream = io.BytesIO(text)
        stream.name = str(path)
        return yaml.compose(stream, _Loader)

    with suppress(yaml.YAMLError):  # the fault is explained below, from the file as it is
        if root := compose_lifted(content, compose):
            return root
    try:
        root = compose(content)
    except yaml.MarkedYAMLError as error:
        raise SceneError(f"{path}:{_explain(error, content)}") from None
    except yaml.reader.ReaderError as error:
        place = _place(content, error.position)
        raise SceneError(f"{path}:{place}: {error.reason}. Save it as UTF-8.") from None
    if root is None:
        raise SceneError(f"{path}:1:1: The file is empty. A scene starts with `format: 1`.")
    return root


def _refuse_runaway_nesting(path: Path, content: bytes) -> None:
    """libyaml recurses without a limit, and would overflow the stack and end the process."""
    codes = np.frombuffer(content, np.uint8)
    change = np.isin(codes, list(b"[{")).astype(np.int8) - np.isin(codes, list(b"]}"))
    places = np.flatnonzero(change)
    depth = np.cumsum(change[places])
    too_deep = places[depth - np.minimum.accumulate(depth) > _STACK_LEVELS]
    dashes = re.search(rb"(?:[-?] +){%d}" % _STACK_LEVELS, content)
    if len(too_deep) or dashes:
        place = _place(content, dashes.start() if dashes else int(too_deep[0]))
        raise SceneError(f"{path}:{place}: This is nested more than {DEEPEST} deep.")


def _place(content: bytes, offset: int) -> str:
    line, start = content.count(b"\n", 0, offset) + 1, content.rfind(b"\n", 0, offset)
    return f"{line}:{offset - start}"


def _explain(error: yaml.MarkedYAMLError, content: bytes) -> str:
    mark = error.problem_mark or error.context_mark
    assert mark is not None
    first = error.context_mark.line if error.context_mark else mark.line
    start = max(first - 1, 0)  # a comment that swallows a closing brace shows only a line later
    for number, line in enumerate(content.splitlines()[start : mark.line + 1], start + 1):
        if colour := re.search(rb"[{,][^#]*: +(#[0-9a-fA-F]{3,8})\b", line):
            return f"{number}:{colour.start(1) + 1}: {UNQUOTED_COLOUR}"
        if re.match(rb" *\t", line) and number == mark.line + 1:
            return f"{number}:1: YAML does not allow a tab as indentation. Use spaces."
    context = f" ({error.context}, from line {first + 1})" if error.context else ""
    return f"{mark.line + 1}:{mark.column + 1}: This is not valid YAML: {error.problem}{context}."


UNQUOTED_COLOUR = 'A colour needs quotes, as in "#ff8800": YAML reads a bare # as a comment.'


def is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in _NULLS


def describe(node: Node) -> str:
    """The node as a message quotes it."""
    if isinstance(node, MappingNode):
        return "a mapping"
    if isinstance(node, SequenceNode):
        short = len(node.value) <= 8 and all(isinstance(item, ScalarNode) for item in node.value)
        return f"[{', '.join(item.value for item in node.value)}]" if short else "that list"
    return "nothing" if is_null(node) else f'"{node.value}"'


def refuse_tags(node: Node) -> None:
    if node.tag not in _PLAIN_TAGS:
        raise fault(node, f"The tag {node.tag} is not allowed: a scene is plain data.")


def text(node: Node, what: str) -> str:
    refuse_tags(node)
    if not isinstance(node, ScalarNode) or is_null(node):
        raise fault(node, f"{what} must be text, not {describe(node)}.")
    return node.value


def items(node: Node, what: str) -> list[Node]:
    """A list's items. An empty section has none."""
    refuse_tags(node)
    if isinstance(node, SequenceNode):
        return node.value
    if is_null(node):
        return []
    raise fault(node, f"{what} must be a list, not {describe(node)}.")


def entries(node: Node, what: str, depth: int = 0) -> dict[str, tuple[Node, Node]]:
    """A mapping's keys, each with its own node and its value's. `<<` merges in other mappings."""
    refuse_tags(node)
    if not isinstance(node, MappingNode):
        if is_null(node):
            return {}
        raise fault(node, f"{what} must be a mapping, like {{name: value}}, not {describe(node)}.")
    if depth > DEEPEST:
        raise fault(node, f"{what} merges itself, or more than {DEEPEST} levels.")
    found: dict[str, tuple[Node, Node]] = {}
    merged: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            raise fault(key, f"A key in {what} must be text, not {describe(key)}.")
        if key.value == "<<" and not key.style:
            for source in value.value if isinstance(value, SequenceNode) else [value]:
                merged = entries(source, what, depth + 1) | merged
        elif key.value in found:
            raise given_twice(key, found[key.value][0])
        else:
            found[key.value] = key, value
    return merged | found if merged else found


def given_twice(key: Node, first: Node) -> SceneError:
    return fault(key, f'"{key.value}" is given twice, first on line {first.start_mark.line + 1}.')


def match(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that this is, in any letter case."""
    return name if name in valid else next((v for v in valid if v.lower() == name.lower()), None)


def known_entries(
    node: Node, what: str, valid: Iterable[str], noun: str, faults: Faults
) -> dict[str, tuple[Node, Node]]:
    """`entries` under their valid spellings. Each other key is a fault."""
    found: dict[str, tuple[Node, Node]] = {}
    for given, pair in entries(node, what).items():
        if (name := match(given, valid)) is None:
            hint = suggest(given, valid)
            if given.isdigit():  # `{mass: 2,5}` has the keys "mass" and "5"
                hint = " Write decimals with a point, not a comma."
            faults.add(fault(pair[0], f'{what} has no {noun} "{given}".{hint}'))
        elif name in found:
            faults.add(given_twice(pair[0], found[name][0]))
        else:
            found[name] = pair
    return found
