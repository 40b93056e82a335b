"""Live objects as plain trees that can be compared between two processes.

Nearly none of an object's own code is run, since that could change what the test goes on to see.
"""

from __future__ import annotations

import collections
import enum
import functools
import io
import itertools
import re
import types
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["plain", "text", "name", "sequence", "set", "mapping", "object", "unknown"]

HOME = "<home>"  # stands for the folder of a side, since each has its own
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")
_LONGEST_TEXT = 100_000
_LIKE_NUMBERS = ("datetime", "_datetime", "decimal", "fractions")
_LIKE_TEXT = ("pathlib", "uuid", "ipaddress")
# Each object of these leads to the whole process.
_NOT_ENTERED = ("_pytest", "pluggy", "unittest", "mock", "logging", "threading", "asyncio")
_CONTAINERS: dict[Any, Kind] = {
    list: "sequence",
    tuple: "sequence",
    collections.deque: "sequence",
    set: "set",
    frozenset: "set",
    dict: "mapping",
    types.MappingProxyType: "mapping",
}


class Value(NamedTuple):
    kind: Kind  # what is "unknown" was not looked at, and differs from nothing
    type: Any = ""  # a class, until the test has ended and that can be named
    text: str = ""
    items: Sequence[Value] = ()  # of a mapping: each key, and then its value
    attributes: Sequence[tuple[str, Value]] = ()


UNKNOWN = Value("unknown")


def value_from(fields: Sequence[Any]) -> Value:
    """For one that has been through JSON."""
    kind, name, text, items, attributes = fields
    named = [(each, value_from(value)) for each, value in attributes]
    return Value(kind, name, text, [value_from(each) for each in items], named)


def describe(
    top: object, most: int, home: str, is_own: Callable[[type], bool]
) -> tuple[Value, int]:
    """The tree and its size. It goes level by level, so that a limit costs only what lies deep.

    `is_own` tells the package's classes, whose private attributes are taken too.
    """
    found: list[Any] = [UNKNOWN]
    # Each object, with the list and the index that it is to fill, and the ids of those above it.
    pending: list[tuple[object, list[Any], int, tuple[int, ...]]] = [(top, found, 0, ())]
    for each, holder, index, above in pending:  # which grows
        if id(each) in above:
            continue
        try:
            value, items, attributes = _opened(each, home, is_own, most)
        except Exception:  # it is half made, or only claims to be of its class
            continue
        above = (*above, id(each))
        described = [UNKNOWN] * len(items)
        named: list[Any] = [[name, UNKNOWN] for name in attributes]
        if len(pending) + len(items) + len(named) > most:
            holder[index] = UNKNOWN if items else value
            continue
        holder[index] = value._replace(items=described, attributes=named)
        pending += [(item, described, at, above) for at, item in enumerate(items)]
        pending += [(attributes[pair[0]], pair, 1, above) for pair in named]
    return found[0], len(pending)


def _opened(
    thing: Any, home: str, is_own: Callable[[type], bool], most: int
) -> tuple[Value, list[object], dict[str, object]]:
    """Its node, and the objects that are its items and its attributes."""
    cls = type(thing)
    if leaf := _leaf(thing, cls):
        if leaf.kind == "text":
            text = _ADDRESS.sub("0x", leaf.text[:_LONGEST_TEXT].replace(home, HOME))
            leaf = leaf._replace(text=text)
        return leaf, [], {}
    for base in cls.__mro__:
        if kind := _CONTAINERS.get(base):
            parts = base.items(thing) if kind == "mapping" else zip(base.__iter__(thing))  # type: ignore[attr-defined]
            items = list(itertools.chain.from_iterable(itertools.islice(parts, most + 1)))
            shown = cls if base is tuple and hasattr(cls, "_fields") else base
            return Value(kind, shown), items, _attributes(thing, cls, False)
    if _top_module(cls) == "numpy" and thing.size <= most:
        return Value("object", cls), [], {"tolist()": thing.tolist()}
    if issubclass(cls, io.StringIO | io.BytesIO):
        return Value("object", cls), [], {"getvalue()": thing.getvalue()}
    if cls in (types.FunctionType, types.MethodType, types.BuiltinMethodType):
        return Value("object", types.FunctionType, thing.__name__), [], _reached_by(thing)
    if issubclass(cls, types.ModuleType):
        return UNKNOWN, [], {}
    if _top_module(cls) in _NOT_ENTERED or (hasattr(cls, "__next__") and not is_own(cls)):
        return Value("unknown", cls), [], {}
    return Value("object", cls), [], _attributes(thing, cls, is_own(cls))


def _leaf(thing: Any, cls: type) -> Value | None:
    if issubclass(cls, enum.Enum):
        return Value("name", cls, str(thing._name_))
    if issubclass(cls, type):
        return Value("name", thing)
    for base in cls.__mro__:
        if base in (type(None), bool, int, float, complex, range):
            return Value("plain", "", base.__repr__(thing))  # type: ignore[call-arg]
        if base is str:
            return Value("text", str, str.__str__(thing))
        if base in (bytes, bytearray):
            return Value("text", base, str(memoryview(thing), "latin-1"))
        if base is re.Pattern:
            return Value("text", base, str(thing.pattern))
        if _top_module(base) in _LIKE_NUMBERS and base.__name__ != "tzinfo":
            text = repr(thing) if base is cls else base.__repr__(thing)  # type: ignore[call-arg]
            return Value("plain", "", _ADDRESS.sub("0x", text))
        if _top_module(base) in _LIKE_TEXT:
            return Value("text", base, base.__str__(thing))  # type: ignore[call-arg]
    return None


def _top_module(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def _reached_by(function: Any) -> dict[str, object]:
    """Where a callback keeps what it is given: its object, or the containers that it encloses."""
    if not isinstance(function, types.FunctionType):
        holder = function.__self__
        return {"__self__": holder} if type(holder) in _CONTAINERS else {}
    enclosed = enclosed_by(function)
    return {name: each for name, each in enclosed.items() if type(each) in _CONTAINERS}


def enclosed_by(function: types.FunctionType) -> dict[str, object]:
    enclosed = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            enclosed[name] = cell.cell_contents
        except ValueError:  # it is not bound yet
            continue
    return enclosed


def own_attributes(thing: object) -> dict[str, Any]:
    """Its `__dict__`, which no `__getattr__` gets to answer for."""
    try:
        return dict(object.__getattribute__(thing, "__dict__"))
    except (AttributeError, TypeError):
        return {}


def _attributes(thing: object, cls: type, with_private: bool) -> dict[str, object]:
    attributes = own_attributes(thing)
    for name, slot in _slots(cls):
        try:
            attributes[name] = slot.__get__(thing)
        except AttributeError:
            continue
    names = [each for each in attributes if isinstance(each, str) and not each.endswith("__")]
    return {name: attributes[name] for name in names if with_private or not name.startswith("_")}


@functools.lru_cache(maxsize=1024)
def _slots(cls: type) -> list[tuple[str, Any]]:
    members = (each for base in cls.__mro__ for each in vars(base).items())
    return [each for each in members if type(each[1]) is types.MemberDescriptorType]
