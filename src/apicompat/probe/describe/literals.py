"""Python data as the model's values: like `repr`, but the same on every Python and in every run."""

from __future__ import annotations

import cmath
import functools
import unicodedata
from typing import Any

from ...model.values import (
    LONGEST_VALUE,
    UNKNOWN,
    Collection,
    CollectionKind,
    Constant,
    Formula,
    Item,
    Reference,
    Value,
    abridged,
    verbatim,
)
from ...source.evaluation import Symbol

_KINDS: dict[type, CollectionKind] = {
    tuple: "tuple",
    list: "list",
    set: "set",
    frozenset: "frozenset",
}
_MOST_ITEMS = 300
_MOST_DECIMAL_BITS = 4096  # Python refuses to print a much longer number in decimal
_shared_constant = functools.cache(Constant)


def stored_value(data: object) -> Value:
    """As a golden holds it: abridged if it is long."""
    return abridged(value_of(data))


def listed_items(table: Value) -> tuple[Value, ...]:
    """For one that is too long for a line, and short enough for people to review."""
    if not isinstance(table, Collection) or len(str(table)) <= LONGEST_VALUE:
        return ()
    return tuple(map(abridged, table.items)) if len(table.items) <= _MOST_ITEMS else ()


def value_of(data: Any) -> Value:
    """`data` is what `Evaluator` gives."""
    if isinstance(data, str):
        return _shared_constant(_string_literal(data))
    if isinstance(data, Symbol):
        return Reference(data.name)
    if isinstance(data, dict):
        items = [Item(value_of(key), value_of(value)) for key, value in data.items()]
        return Collection("dict", tuple(sorted(items, key=str)))
    if isinstance(data, (set, frozenset)):
        return Collection(_KINDS[type(data)], tuple(sorted(map(value_of, data), key=str)))
    if isinstance(data, (tuple, list)):
        return Collection(_KINDS[type(data)], tuple(map(value_of, data)))
    if data is ...:
        return UNKNOWN
    return _scalar(data)


def _scalar(data: object) -> Value:
    if isinstance(data, int) and data.bit_length() > _MOST_DECIMAL_BITS:
        return Constant(hex(data))
    if data is None or isinstance(data, (int, bytes)):
        return _shared_constant(repr(data))
    if isinstance(data, (float, complex)) and cmath.isfinite(data):
        return _shared_constant(repr(data))
    if isinstance(data, float):
        return Formula(("", "(", ")"), (Reference("float"), Constant(f"'{data}'")))
    return verbatim(repr(data))  # a range, say


def _string_literal(text: str) -> str:
    if text.isascii():
        return repr(text)
    return "'" + "".join(map(_character, text)) + "'"


def _character(character: str) -> str:
    # Which characters `repr` escapes depends on the interpreter's Unicode tables.
    is_visible = unicodedata.ucd_3_2_0.category(character)[0] not in "CZ"
    if is_visible and not character.isascii():
        return character
    return ascii(character + '"')[1:-2]  # beside a double quote, a single one is escaped
