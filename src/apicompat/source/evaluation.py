"""Computing an expression's value from the source alone.

Nothing here reads a run-time value, so nothing that came from the environment can be stored.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from .syntax import dotted_parts

TYPING_CASTS = ("typing.cast", "typing_extensions.cast")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
CONVERSIONS: dict[int, Callable[[object], str]] = {ord("r"): repr, ord("s"): str, ord("a"): ascii}
_ORDERLESS: tuple[Any, ...] = (frozenset, set, sorted, len, min, max)  # these may be given a set
_ORDERED: tuple[Any, ...] = (abs, bool, bytes, chr, dict, float, int, list, ord, range, str, tuple)
_BUILTINS = {f"builtins.{each.__name__}": each for each in (*_ORDERLESS, *_ORDERED)}
_METHODS = frozenset("copy encode format get join lower replace split strip union upper".split())
_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError)
_LARGEST_OPERAND = 100_000


class NotConstantError(Exception):
    """The source doesn't prove the value."""


class Symbol(NamedTuple):
    """A class, function or enum member, known by name."""

    name: str

    def __repr__(self) -> str:
        raise NotConstantError  # its real text is not ours to compute


class Evaluator:
    """It is told what each dotted name is worth, and what its full name is."""

    def __init__(
        self, value_of_name: Callable[[list[str]], Any], full_name: Callable[[list[str]], str]
    ) -> None:
        self._value_of_name = value_of_name
        self._full_name = full_name

    def evaluate(self, node: ast.expr) -> Any:
        """Plain data, which may hold symbols. Raises NotConstantError."""
        try:
            return self._value(node)
        except _FAULTS:
            raise NotConstantError from None

    def _value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if parts := dotted_parts(node):
            return self._value_of_name(parts)
        match node:
            case ast.Call():
                return self._call(node)
            case ast.Tuple(elements):
                return tuple(self._items(elements))
            case ast.List(elements):
                return self._items(elements)
            case ast.Set(elements):
                return set(self._items(elements))
            case ast.Dict():
                return self._dict(node)
        return self._operation(node)

    def _operation(self, node: ast.expr) -> Any:
        match node:
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self._data(operand))
            case ast.BinOp(left, op, right):
                return _arithmetic(op, self._data(left), self._data(right))
            case ast.Subscript(container, index):
                return self._data(container)[self._value(index)]
            case ast.Slice(lower, upper, step):
                return slice(*map(self._optional, (lower, upper, step)))
            case ast.JoinedStr(pieces):
                return "".join(map(self._value, pieces))
            case ast.FormattedValue():
                return self._formatted(node)
        raise NotConstantError

    def _optional(self, node: ast.expr | None) -> Any:
        return None if node is None else self._value(node)

    def _data(self, node: ast.expr) -> Any:
        """A value that can be computed with."""
        value = self._value(node)
        if isinstance(value, Symbol):
            raise NotConstantError
        return value

    def _ordered_data(self, node: ast.expr) -> Any:
        value = self._data(node)
        if isinstance(value, (set, frozenset)):
            raise NotConstantError  # the result would depend on the order of a set
        return value

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self._ordered_data(node.value)
            else:
                items.append(self._value(node))
        return items

    def _dict(self, node: ast.Dict) -> dict[Any, Any]:
        merged: dict[Any, Any] = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:  # **other
                merged.update(self._value(value))
            else:
                merged[self._value(key)] = self._value(value)
        return merged

    def _formatted(self, node: ast.FormattedValue) -> str:
        value = self._data(node.value)
        _refuse_sets_in(value)
        if node.conversion in CONVERSIONS:
            value = CONVERSIONS[node.conversion](value)
        return format(value, self._optional(node.format_spec) or "")

    def _call(self, node: ast.Call) -> Any:
        parts = dotted_parts(node.func)
        name = self._full_name(parts) if parts else None
        if name in TYPING_CASTS:
            return self._value(node.args[1])
        if name in _BUILTINS:
            return self._apply(_BUILTINS[name], node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
            return self._apply(getattr(self._data(node.func.value), node.func.attr), node)
        raise NotConstantError

    def _apply(self, function: Callable[..., Any], call: ast.Call) -> Any:
        if function in _ORDERLESS or function.__name__ == "union":
            arguments = list(map(self._data, call.args))
        else:
            arguments = list(map(self._ordered_data, call.args))
        if function in (range, bytes) and any(map(_is_large, arguments)):
            raise NotConstantError
        keywords = {}
        for keyword in call.keywords:
            if keyword.arg is None:
                raise NotConstantError
            keywords[keyword.arg] = self._data(keyword.value)
        if function is str or function.__name__ == "format":
            _refuse_sets_in([arguments, keywords])
        return function(*arguments, **keywords)


def _refuse_sets_in(value: object) -> None:
    """For a value that becomes text, in which a set's order would differ between Pythons."""
    if isinstance(value, (set, frozenset)):
        raise NotConstantError
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, (list, tuple)):
        for each in value:
            _refuse_sets_in(each)


def _is_large(value: object) -> bool:
    return isinstance(value, int) and abs(value) > _LARGEST_OPERAND


def _arithmetic(op: ast.operator, left: Any, right: Any) -> Any:
    is_repetition = isinstance(op, ast.Mult) and hasattr(left, "__len__")
    if _is_large(right) and (is_repetition or isinstance(op, (ast.Pow, ast.LShift))):
        raise NotConstantError  # it would take all the memory or all day
    if isinstance(op, ast.Mod):
        _refuse_sets_in(right)
    return _OPERATORS[type(op)](left, right)
