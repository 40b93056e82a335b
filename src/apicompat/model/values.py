"""Defaults and constants, as far as the source proves them."""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .trees import Tree, listed

LONGEST_VALUE = 160
ABRIDGED_LENGTH = 100
DIGEST_LENGTH = 12
CollectionKind = Literal["tuple", "list", "set", "frozenset", "dict"]

_DISPLAYS: dict[type, CollectionKind] = {ast.Tuple: "tuple", ast.List: "list", ast.Set: "set"}


@dataclass(frozen=True, eq=False)
class Constant(Tree):
    """None, a bool, a number, a string or bytes."""

    literal: str  # not the object itself, or 1, 1.0 and True would be one value

    @property
    def value(self) -> object:
        return ast.literal_eval(self.literal)

    def spell(self) -> str:
        return self.literal


@dataclass(frozen=True, eq=False)
class Unknown(Tree):
    """A value that the source doesn't show. Stubs write `...` for that, so `...` counts as one."""

    def spell(self) -> str:
        return "..."


class Expression(Tree):
    """Any other value, as normalised source."""


Value = Constant | Expression | Unknown


@dataclass(frozen=True, eq=False)
class Reference(Expression):
    """A class, function, enum member or variable, by the name that users know."""

    path: str

    def spell(self) -> str:
        return self.path


@dataclass(frozen=True, eq=False)
class PrivateName(Expression):
    """Any name that starts with an underscore, so that renaming it changes no golden."""

    def spell(self) -> str:
        return "_private"


@dataclass(frozen=True, eq=False)
class OneOf(Expression):
    """A private variable that is assigned differently under different conditions."""

    choices: tuple[Value, ...]

    def spell(self) -> str:
        return f"one_of({listed(self.choices)})"


@dataclass(frozen=True, eq=False)
class Item(Expression):
    """One key of a dict, with its value."""

    key: Value
    value: Value

    def spell(self) -> str:
        return f"{self.key}: {self.value}"


@dataclass(frozen=True, eq=False)
class Collection(Expression):
    kind: CollectionKind
    items: tuple[Value, ...] = ()

    def spell(self) -> str:
        items = listed(self.items)
        if self.kind == "tuple":
            return f"({items},)" if len(self.items) == 1 else f"({items})"
        if self.kind == "list":
            return f"[{items}]"
        if self.kind != "dict" and not self.items:
            return f"{self.kind}()"
        if self.kind == "frozenset":
            return f"frozenset({{{items}}})"
        return f"{{{items}}}"


@dataclass(frozen=True, eq=False)
class Formula(Expression):
    """A call, an operation or the like: its operands, and the syntax around and between them.

    `Timeout(read=5)` has the syntax `("", "(read=", ")")`, a reference and a constant.
    """

    syntax: tuple[str, ...]
    operands: tuple[Value, ...] = ()

    def spell(self) -> str:
        pieces = [self.syntax[0]]
        for operand, following in zip(self.operands, self.syntax[1:], strict=True):
            pieces += [str(operand), following]
        return "".join(pieces)


@dataclass(frozen=True, eq=False)
class Abridged(Expression):
    """A value too long for a line that people review. The digest changes with any part of it."""

    start: str
    digest: str

    def spell(self) -> str:
        return f"{self.start}... #{self.digest}"


NONE = Constant("None")
TRUE = Constant("True")
FALSE = Constant("False")
UNKNOWN = Unknown()


def verbatim(text: str) -> Formula:
    """Text that is not Python, or not in its usual spelling."""
    return Formula((text,))


def collection_of(node: ast.expr, value_of: Callable[[ast.expr], Value]) -> Collection | None:
    """For a display such as `[a, b]` or `{a: b}`, given how to read its parts."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return Collection(_DISPLAYS[type(node)], tuple(map(value_of, items)))
        case ast.Dict(keys, values) if None not in keys:
            entries = map(Item, map(value_of, filter(None, keys)), map(value_of, values))
            return Collection("dict", tuple(entries))
    return None


def abridged(value: Value) -> Value:
    text = str(value)
    if len(text) <= LONGEST_VALUE:
        return value
    digest = hashlib.sha256(text.encode()).hexdigest()
    return Abridged(text[:ABRIDGED_LENGTH], digest[:DIGEST_LENGTH])
