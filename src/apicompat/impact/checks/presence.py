"""A condition's outcome under the new version, and conditions that look for a name."""

from __future__ import annotations

import ast
import enum
from typing import NamedTuple

from apicompat.impact.checks.uses import Use
from apicompat.impact.inference.containers import value_of
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.impact.library.version import LibraryVersion
from apicompat.model.api import ApiObject, Module
from apicompat.model.paths import name_of


class Topic(enum.Enum):
    PRESENCE = enum.auto()
    VERSION = enum.auto()


class Condition(NamedTuple):
    topic: Topic
    holds: bool | None  # None if that can't be told

    def negated(self) -> Condition:
        if self.holds is None:
            return self
        return Condition(self.topic, not self.holds)


def presence(names: Names, test: ast.expr, use: Use) -> Condition | None:
    """For `hasattr(x, "name")` and `getattr(x, "name", None)`."""
    match test:
        case ast.Call(
            ast.Name("hasattr" | "getattr" as how), [holder, ast.Constant(str(name)), *_]
        ):
            pass
        case _:
            return None
    if name == name_of(use.finding.path):
        return Condition(Topic.PRESENCE, False)
    if use.is_a_guess:
        return Condition(Topic.PRESENCE, True)  # it looks for what newer versions have
    owner = value_of(names, names.meaning(holder))
    if not isinstance(owner, LibraryObject):
        return None
    had = _has(names.library.old, owner.old, name)
    has = _has(names.library.new, owner.new, name)
    if had == has and (how == "getattr" or not has):
        return None  # it is the value that decides, or whoever sets it
    return Condition(Topic.PRESENCE, has)


def _has(version: LibraryVersion, holder: ApiObject | None, name: str) -> bool | None:
    if isinstance(holder, Module):
        return version.has_name(holder.path, name)
    return version.look_inside(holder, name) is not None
