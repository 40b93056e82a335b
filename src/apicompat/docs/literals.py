"""Plain Python values, from prose and from the model, and whether two mean the same."""

from __future__ import annotations

import ast
import math
import re
import warnings

from apicompat.model.values import Collection, Constant, Item, Value

NO_LITERAL = object()  # None is a literal, so it can't say this

_LOWER_CASE = {"true": "True", "false": "False"}


def read_literal(text: str) -> object:
    """What a docstring's author wrote."""
    text = _LOWER_CASE.get(text, text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            literal = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return NO_LITERAL
    if literal is ...:
        return NO_LITERAL
    return literal


def literal_of(value: Value) -> object:
    """The real default, if all of it is written out."""
    if isinstance(value, Constant):
        return value.value
    if isinstance(value, Item):
        return _collected("tuple", (value.key, value.value))
    if isinstance(value, Collection):
        return _collected(value.kind, value.items)
    return NO_LITERAL


def _collected(kind: str, items: tuple[Value, ...]) -> object:
    builders = {"tuple": tuple, "list": list, "set": set, "dict": dict}  # these have a literal
    literals = list(map(literal_of, items))
    if kind not in builders or NO_LITERAL in literals:
        return NO_LITERAL
    try:
        return builders[kind](literals)
    except TypeError:  # a stub's `{[]}`, which never ran
        return NO_LITERAL


def agree(stated: object, actual: object) -> bool:
    """As loosely as a reader would take them."""
    if isinstance(actual, str):
        return _loosely(str(stated)) in (_loosely(actual), _loosely(repr(actual)[1:-1]))
    if stated is None:
        return actual in (None, (), [], {})
    if isinstance(actual, list | tuple) and (actual or isinstance(stated, list | tuple)):
        return _agrees_with_items(stated, actual)
    if isinstance(stated, str):
        return _agrees_in_quotes(stated, actual)
    return stated == actual or _is_rounded(stated, actual)


def _loosely(text: str) -> str:
    """A docstring doubles a backslash for each tool that would take it for an escape."""
    text = re.sub(r"\\+", r"\\", text)
    return "".join(text.lower().split()).rstrip("/")


def _agrees_with_items(stated: object, actual: list[object] | tuple[object, ...]) -> bool:
    if isinstance(stated, list | tuple):
        return len(stated) == len(actual) and all(map(agree, stated, actual))
    return all(agree(stated, item) for item in actual)  # 1 for (1, 1)


def _agrees_in_quotes(stated: str, actual: object) -> bool:
    """Such as "10" for 10."""
    if stated == str(actual):
        return True
    if isinstance(actual, bytes) and stated.encode() == actual:
        return True
    inner = read_literal(stated)
    return inner is not NO_LITERAL and not isinstance(inner, str) and agree(inner, actual)


def _is_rounded(stated: object, actual: object) -> bool:
    if not isinstance(stated, int | float) or not isinstance(actual, int | float):
        return False
    if isinstance(stated, int) and isinstance(actual, int):
        return False
    fits_a_float = max(abs(stated), abs(actual)) < 1e300
    return fits_a_float and math.isclose(stated, actual, rel_tol=1e-3)
