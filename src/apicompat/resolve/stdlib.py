"""The standard library's classes, which goldens name but don't describe.

They come from a table of what holds on every supported Python, written by `make stdlib`. So no
verdict depends on the Python that runs apicompat, and no name in a golden gets anything imported.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from apicompat.model.api import Parameter
from apicompat.model.values import UNKNOWN

_TABLE = Path(__file__).with_name("stdlib_classes.jsonl")
_UNQUALIFIED_MODULES = ("builtins", "collections.abc", "typing")
_ABSTRACT = {
    "collections.abc.Mapping": ("__getitem__",),
    "collections.abc.Sequence": ("__getitem__",),
    "collections.abc.MutableMapping": ("__setitem__", "__delitem__"),
    "collections.abc.MutableSequence": ("__setitem__", "__delitem__", "insert"),
}


@dataclass(frozen=True)
class StdlibClass:
    name: str
    ancestors: frozenset[str]  # with the abstract classes that it passes for
    # For a method, its positional parameters as in "key default="; for anything else, None.
    members: Mapping[str, str | None]
    recognised_by: frozenset[str]  # the methods that make any class pass for it, if some do


@functools.cache
def find(name: str) -> StdlibClass | None:
    if "." not in name:
        candidates = (find(f"{module}.{name}") for module in _UNQUALIFIED_MODULES)
        return next(filter(None, candidates), None)
    if name not in _lines():
        return None
    _, row = json.loads(_lines()[name])
    if isinstance(row, str):  # its usual name
        return find(row)
    similar = find(row["like"]) if "like" in row else None
    members = dict(similar.members) if similar else {}
    members |= dict.fromkeys(row.get("attributes", "").split())
    members |= row.get("methods", {})
    return StdlibClass(
        name, frozenset(row.get("ancestors", ())), members, frozenset(row.get("recognised_by", ()))
    )


@functools.cache
def _lines() -> dict[str, str]:
    """By class. A run needs a few, so the rest are never parsed."""
    lines = _TABLE.read_text(encoding="ascii").splitlines()
    return {line.split('"', 2)[1]: line for line in lines}


def is_subclass(name: str, base: str) -> bool | None:
    """None unless both are the standard library's."""
    cls = find(name)
    other = find(base)
    if cls is None or other is None:
        return None
    return other.name in (cls.name, "builtins.object") or other.name in cls.ancestors


def methods_promised(name: str) -> set[str]:
    """What instances of one of its classes have, with the abstract methods that the table omits."""
    cls = find(name)
    names: set[str] = set()
    for each in filter(None, map(find, (name, *(cls.ancestors if cls else ())))):
        names.update(each.members, each.recognised_by, _ABSTRACT.get(each.name, ()))
    return names


def positional_parameters(name: str, method: str) -> tuple[Parameter, ...] | None:
    """What a class's method takes by position, after `self`; None if that is unknown."""
    cls = find(name)
    words = cls.members.get(method) if cls else None
    if words is None:
        return None
    return tuple(
        Parameter(word.removesuffix("="), "positional_only", UNKNOWN if "=" in word else None)
        for word in words.split()
    )


def classes_with(member: str) -> int:
    """How many classes have a member of this name, other than by being like another."""
    count = 0
    for line in _lines().values():
        if member not in line:
            continue
        _, row = json.loads(line)
        if isinstance(row, dict):
            count += member in row.get("methods", {}) or member in row.get("attributes", "").split()
    return count
