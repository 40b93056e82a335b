"""Tests for one of the library's names or for its version, and their outcome under the new one."""

from __future__ import annotations

import ast
import enum
import operator
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from apicompat.impact.callers import Callers
from apicompat.impact.checks.uses import Use
from apicompat.impact.declared_types import value_of
from apicompat.impact.inference import definitions_of, meaning_of
from apicompat.impact.library import LibraryObject, LibraryVersion, Release, release_in
from apicompat.model.api import ApiObject, Module
from apicompat.model.paths import name_of
from apicompat.source.syntax import last_name

_VERSION = re.compile("version", re.IGNORECASE)
_MOST_NODES = 200  # of the expressions that a condition is computed from
_COMPARISONS: dict[type, Callable[[Release, Release], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Guard(enum.StrEnum):
    ANNOTATION = "it is only in an annotation"
    TYPE_CHECKING = "it is only for type checkers"
    PRESENCE_TEST = "the code tests for it first"
    VERSION_TEST = "the code tests a version first"
    CAUGHT = "the error is caught"
    FALLBACK = "it is only a fallback"
    ASSIGNED = "the code assigns it too"

    @property
    def never_runs(self) -> bool:
        return self in (Guard.ANNOTATION, Guard.TYPE_CHECKING)


class Condition(NamedTuple):
    guard: Guard  # which it is for the branch that the new version doesn't take
    holds: bool | None  # None if that can't be told

    def negated(self) -> Condition:
        if self.holds is None:
            return self
        return Condition(self.guard, not self.holds)


def presence_test(callers: Callers, test: ast.expr, use: Use) -> Condition | None:
    """For `hasattr(x, "name")` and `getattr(x, "name", None)`."""
    match test:
        case ast.Call(
            ast.Name("hasattr" | "getattr" as how), [holder, ast.Constant(str(name)), *_]
        ):
            pass
        case _:
            return None
    if name == name_of(use.finding.path):
        return Condition(Guard.PRESENCE_TEST, False)
    if use.is_a_guess:
        return Condition(Guard.PRESENCE_TEST, True)  # it looks for what newer versions have
    owner = value_of(callers.library, meaning_of(callers, holder))
    if not isinstance(owner, LibraryObject):
        return None
    had = _has(callers.library.old, owner.old, name)
    has = _has(callers.library.new, owner.new, name)
    if had == has and (how == "getattr" or not has):
        return None  # it is the value that decides, or whoever sets it
    return Condition(Guard.PRESENCE_TEST, has)


def _has(version: LibraryVersion, holder: ApiObject | None, name: str) -> bool | None:
    if isinstance(holder, Module):
        return version.has_name(holder.path, name)
    return version.view.inside(holder, name) is not None


def version_test(callers: Callers, test: ast.expr) -> Condition | None:
    match test:
        case ast.Compare(left, comparisons, [right, *_]):
            pass
        case ast.Call(ast.Attribute(left, "startswith"), [right]):
            comparisons = [ast.Eq()]
        case _:
            return None
    sources = list(_sources_of(callers, test))
    if not any(_VERSION.search(last_name(each)) for each in sources):
        return None
    if not any(_is_the_library(callers, each) for each in sources):
        if any(map(_asks_for_a_distribution, sources)):
            return Condition(Guard.VERSION_TEST, None)
        return None
    if len(comparisons) > 1 or not callers.library.release:
        return Condition(Guard.VERSION_TEST, None)
    return Condition(
        Guard.VERSION_TEST, _compare(callers.library.release, left, comparisons[0], right)
    )


def _compare(
    release: Release, left: ast.expr, comparison: ast.cmpop, right: ast.expr
) -> bool | None:
    bound = _written_release(left, right)
    if bound is None or type(comparison) not in _COMPARISONS:
        return None
    start = (*release, 0, 0)[: len(bound)]
    if start == bound and isinstance(comparison, ast.Gt | ast.LtE):
        return None  # it depends on how many of the numbers the code compares
    return _COMPARISONS[type(comparison)](start, bound)


def _written_release(compared: ast.expr, node: ast.expr) -> Release | None:
    match node:
        case ast.Call(_, [ast.Constant(str(text))]) | ast.Constant(str(text)):
            return release_in(text) or None
        case ast.Tuple(parts) | ast.List(parts):
            return _written_numbers(parts)
        case ast.Constant(int(major)) if _is_major(compared):
            return (major,)
    return None


def _written_numbers(parts: list[ast.expr]) -> Release | None:
    numbers = []
    for part in parts:
        if not isinstance(part, ast.Constant) or not isinstance(part.value, int):
            return None
        numbers.append(part.value)
    return tuple(numbers)


def _is_major(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(_, ast.Constant(0)):
            return True
        case ast.Call(ast.Name("int"), [text]):
            return _is_major(text)
    return "major" in last_name(node).lower()


def _is_the_library(callers: Callers, node: ast.AST) -> bool:
    """One of its objects, its name in a string, or a variable such as `NUMPY_VERSION`."""
    if isinstance(node, ast.Name) and isinstance(meaning_of(callers, node), LibraryObject):
        return True
    text = str(node.value) if isinstance(node, ast.Constant) else last_name(node)
    return any(f"_{each}_".lower() in f"_{text}_".lower() for each in callers.library.packages)


def _asks_for_a_distribution(node: ast.AST) -> bool:
    """That may be the library's, since a distribution needn't have its package's name."""
    match node:
        case ast.Call(callee, [ast.Constant(str())]):
            return last_name(callee) in ("version", "distribution", "get_distribution")
    return False


def _sources_of(callers: Callers, node: ast.expr) -> Iterator[ast.AST]:
    """The nodes of an expression, and of those that its variables were computed from."""
    pending: list[ast.AST] = [node]
    for current in pending:  # which grows
        if len(pending) > _MOST_NODES:
            return
        yield current
        pending += ast.iter_child_nodes(current)
        for binding in definitions_of(callers, current):
            statement = callers.code.enclosing(binding, ast.stmt)
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                pending.append(statement.value)
