"""Reads an expression, by precedence climbing."""

import re

from .cursor import NAME, Cursor
from .syntax import Call, Expression, Literal, Member, Operation, Variable
from .values import as_value

_WORDS = {"and": "&&", "or": "||", "xor": "^", "is": "==", "eq": "==", "neq": "!="}
_WORDS |= {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
# From the loosest. Unlike in most languages, `and` binds no tighter than `or`.
_LEVELS = ("&& || ^", "== !=", "< <= > >=", "+ -", "* / %")
_BINDING = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_OPERATOR = rf"&&|\|\||[=!<>]=|>(?!>)|[<^+*/%-]|(?:{'|'.join(_WORDS)})\b"
_MOST_TERMS = 150  # which keeps every walk over an expression within Python's stack


def read_expression(cursor: Cursor) -> Expression:
    expression = _Reader(cursor).expression()
    if cursor.sees("="):
        raise cursor.place.fault('To compare two values, write "==" or "is".')
    return expression


class _Reader:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._terms = cursor, 0

    def expression(self, loosest: int = 0) -> Expression:
        cursor, left = self._cursor, self._term()
        while True:
            before, place = cursor.at, cursor.place
            written = cursor.take(_OPERATOR)
            if written is None or _BINDING[symbol := _WORDS.get(written, written)] < loosest:
                cursor.at = before
                return left
            left = Operation(place, symbol, [left, self.expression(_BINDING[symbol] + 1)])

    def _term(self) -> Expression:
        cursor, place = self._cursor, self._cursor.place
        self._terms += 1
        if self._terms > _MOST_TERMS:
            raise place.fault(f"An expression may have {_MOST_TERMS} terms. Split this one.")
        if cursor.take(r"\("):
            inner = self.expression()
            cursor.need(r"\)", '")"')
            return inner
        if digits := cursor.take(r"(?:-\s*)?[0-9]+(?:\.[0-9]+)?"):
            try:
                return Literal(place, as_value(float("".join(digits.split()))))
            except ValueError as error:
                raise place.fault(f"Here {error}.") from None
        if sign := cursor.take(r"-|!|not\b"):
            return Operation(place, "-" if sign == "-" else "!", [self._term()])
        if quoted := cursor.take(r'"(?:[^"\\]|\\.)*"'):
            return Literal(place, re.sub(r'\\(["\\])', r"\1", quoted[1:-1]))
        if cursor.sees('"'):
            raise place.fault("This string has no closing quote.")
        if name := cursor.take(rf"\${NAME}"):
            return Variable(place, name)
        if written := cursor.take(rf"(?:{NAME})?\.{NAME}"):
            enum, name = written.split(".")
            return Member(place, enum or None, name)
        return self._word()

    def _word(self) -> Expression:
        cursor, place = self._cursor, self._cursor.place
        name = cursor.need(NAME, "a value")
        if cursor.take(r"\("):
            operands = []
            while not cursor.take(r"\)"):
                if operands:
                    cursor.need(",", '"," or ")"')
                operands.append(self.expression())
            return Call(place, name, operands)
        if name in ("true", "false"):
            return Literal(place, name == "true")
        if name.lower() in ("true", "false"):
            raise place.fault(f'Write "{name.lower()}" in lower case.')
        raise place.fault(
            f"{name} is no value. A variable starts with $, and a string is in quotes."
        )
