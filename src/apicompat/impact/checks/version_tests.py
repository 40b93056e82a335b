"""Conditions that compare the library's version."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator

from apicompat.impact.checks.presence import Condition, Topic
from apicompat.impact.code.syntax import last_name
from apicompat.impact.inference.imports import definitions_of
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.impact.library.version import Release, release_in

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


def version_test(names: Names, test: ast.expr) -> Condition | None:
    match test:
        case ast.Compare(left, comparisons, [right, *_]):
            pass
        case ast.Call(ast.Attribute(left, "startswith"), [right]):
            comparisons = [ast.Eq()]
        case _:
            return None
    sources = list(_sources_of(names, test))
    if not any(_VERSION.search(last_name(each)) for each in sources):
        return None
    if not any(_is_the_library(names, each) for each in sources):
        if any(map(_asks_for_a_distribution, sources)):
            return Condition(Topic.VERSION, None)
        return None
    if len(comparisons) > 1 or not names.library.release:
        return Condition(Topic.VERSION, None)
    return Condition(Topic.VERSION, _compare(names.library.release, left, comparisons[0], right))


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


def _is_the_library(names: Names, node: ast.AST) -> bool:
    """One of its objects, its name in a string, or a variable such as `NUMPY_VERSION`."""
    if isinstance(node, ast.Name) and isinstance(names.meaning(node), LibraryObject):
        return True
    text = str(node.value) if isinstance(node, ast.Constant) else last_name(node)
    return any(f"_{each}_".lower() in f"_{text}_".lower() for each in names.library.packages)


def _asks_for_a_distribution(node: ast.AST) -> bool:
    """That may be the library's, since a distribution needn't have its package's name."""
    match node:
        case ast.Call(callee, [ast.Constant(str())]):
            return last_name(callee) in ("version", "distribution", "get_distribution")
    return False


def _sources_of(names: Names, node: ast.expr) -> Iterator[ast.AST]:
    """The nodes of an expression, and of those that its variables were computed from."""
    pending: list[ast.AST] = [node]
    for current in pending:  # which grows
        if len(pending) > _MOST_NODES:
            return
        yield current
        pending += ast.iter_child_nodes(current)
        for binding in definitions_of(names, current):
            statement = names.code.enclosing(binding, ast.stmt)
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                pending.append(statement.value)
