"""What a Yarn script is made of. Each piece knows its place, and is equal only to itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import DialogError

Value = float | str | bool


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def fault(self, message: str) -> DialogError:
        return DialogError(f"{self}: {message}")


@dataclass(eq=False)
class Piece:
    place: Place


@dataclass(eq=False)
class Literal(Piece):
    value: Value


@dataclass(eq=False)
class Variable(Piece):
    name: str  # with its $


@dataclass(eq=False)
class Member(Piece):
    enum: str | None  # left out in the shorthand
    name: str


@dataclass(eq=False)
class Call(Piece):
    name: str
    operands: list[Expression]


@dataclass(eq=False)
class Operation(Piece):
    symbol: str
    operands: list[Expression]


Expression = Literal | Variable | Member | Call | Operation
Template = list[str | Expression]


def parts_of(expression: Expression) -> Iterator[Expression]:
    yield expression
    for operand in getattr(expression, "operands", ()):
        yield from parts_of(operand)


@dataclass(eq=False)
class Condition(Piece):
    test: Expression | None
    once: bool = False

    @property
    def complexity(self) -> int:
        if self.test is None:
            return self.once
        symbols = [part.symbol for part in parts_of(self.test) if isinstance(part, Operation)]
        return self.once + 1 + sum(symbol in ("&&", "||", "^", "!") for symbol in symbols)


@dataclass(eq=False)
class Speech(Piece):
    """A line. As an option, or as one of a line group, it has an arrow and may have a body."""

    text: Template
    condition: Condition | None
    tags: list[str]
    arrow: str = ""
    body: list[Statement] = field(default_factory=list)

    def tag(self, prefix: str) -> str | None:
        return next((tag[len(prefix) :] for tag in self.tags if tag.startswith(prefix)), None)


@dataclass(eq=False)
class Group(Piece):
    items: list[Speech]


@dataclass(eq=False)
class Branches(Piece):
    """An `if` or a `once`, with its `elseif` and `else`."""

    clauses: list[tuple[Condition | None, list[Statement]]]


@dataclass(eq=False)
class Assignment(Piece):
    variable: Variable
    value: Expression


@dataclass(eq=False)
class Declaration(Piece):
    name: str
    value: Expression
    type_name: str | None


@dataclass(eq=False)
class Case(Piece):
    name: str
    raw: Expression | None


@dataclass(eq=False)
class Enumeration(Piece):
    name: str
    cases: list[Case] = field(default_factory=list)


@dataclass(eq=False)
class Command(Piece):
    text: Template


@dataclass(eq=False)
class Jump(Piece):
    target: Expression
    returns: bool  # a detour


@dataclass(eq=False)
class Keyword(Piece):
    """`stop` or `return`; or, until the parser has nested them, one such as `else` or `endif`."""

    word: str
    condition: Condition | None = None


Statement = (
    Speech
    | Group
    | Branches
    | Assignment
    | Declaration
    | Enumeration
    | Case
    | Command
    | Call
    | Jump
    | Keyword
)


@dataclass(eq=False)
class Node(Piece):
    title: str
    headers: dict[str, str]
    conditions: list[Condition]  # of its `when` headers, which make it one of a node group
    body: list[Statement]


def statements_in(block: list[Statement]) -> Iterator[Statement]:
    """At any depth, in the order written."""
    for statement in block:
        yield statement
        match statement:
            case Group():
                yield from statements_in([*statement.items])
            case Speech():
                yield from statements_in(statement.body)
            case Branches():
                for _, body in statement.clauses:
                    yield from statements_in(body)
