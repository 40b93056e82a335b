"""Conditions that compare the library's version."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator

from apicompat.impact.checks.presence import Condition, Topic
from apicompat.impact.code.syntax import first_name, last_name
from apicompat.impact.inference.imports import definitions_of, imported_path
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject

Release = tuple[int, ...]

_VERSION = re.compile("version", re.IGNORECASE)
_NUMBERS = re.compile(r"\d+(\.\d+)*")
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
        if any(_is_another_version(names, each) for each in sources):
            return None
        return Condition(Topic.VERSION, None)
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
            if numbers := _NUMBERS.match(text):
                return tuple(map(int, numbers[0].split(".")))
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
    if isinstance(node, ast.Constant):
        return node.value in names.library.packages
    return isinstance(node, ast.Name) and isinstance(names.meaning(node), LibraryObject)


def _is_another_version(names: Names, node: ast.AST) -> bool:
    """Such as `sys.version_info`. A function that is called may tell of any package."""
    start = first_name(node)
    if start is None or not _VERSION.search(last_name(node)):
        return False
    if names.code.fields[node] == "func" or isinstance(names.code.parents[node], ast.Attribute):
        return False
    return any(imported_path(names, each) for each in definitions_of(names, start))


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
