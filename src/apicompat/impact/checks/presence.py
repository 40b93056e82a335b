"""A condition's outcome under the new version, and conditions that look for a name."""

from __future__ import annotations

import ast
import enum
from typing import NamedTuple

from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Class, Module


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


def presence(names: Names, test: ast.expr, lost_name: str) -> Condition | None:
    """For `hasattr(x, "name")` and `getattr(x, "name", None)`."""
    match test:
        case ast.Call(ast.Name("hasattr" | "getattr"), [holder, ast.Constant(str(name)), *_]):
            if name == lost_name:
                return Condition(Topic.PRESENCE, False)
            return Condition(Topic.PRESENCE, _has_now(names, holder, name))
    return None


def _has_now(names: Names, node: ast.expr, name: str) -> bool:
    """An unknown object is taken to have it: the code looks for what newer versions have."""
    holder = names.meaning(node)
    if not isinstance(holder, LibraryObject):
        return True
    if isinstance(holder.new, Module):
        return names.library.new.has_name(holder.new.path, name) is not False
    if isinstance(holder.old, Class) and names.library.old.look_inside(holder.old, name):
        return names.library.new.look_inside(holder.new, name) is not None
    return True
