"""On which Pythons a name of the standard library exists, and on which a test may hold."""

from __future__ import annotations

import ast
import copy
import functools
import re
from collections import ChainMap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from apicompat.model.hosts import holds_on
from apicompat.model.paths import upwards_from
from apicompat.source.syntax import dotted_parts, is_type_checking, last_name, parse

Minors = frozenset[int]  # of Python 3
ALL: Minors = frozenset(range(7, 16))
NONE: Minors = frozenset()
_ABOUT_THE_PYTHON = re.compile(
    r"^sys\.(hex)?version|(?i:(^|[._])(py(thon)?_?(\d|ver|[gl][te]_?\d))[^.]*$)"
)
_DEEPEST = 5  # how many names are followed, one to the next


class Meaning(NamedTuple):
    """What a name stands for on some Pythons."""

    minors: Minors
    value: str | ast.AST | None  # a full name, or what was assigned or defined
    scope: Scope


class Scope(NamedTuple):
    names: ChainMap[str, list[Meaning]]
    of_module: Callable[[str], Scope | None]  # for the package's own

    def bind(self, name: str, minors: Minors, value: str | ast.AST | None) -> None:
        earlier = [each._replace(minors=each.minors - minors) for each in self.names.get(name, ())]
        meanings = [*earlier, Meaning(minors, value, self)]
        self.names[name] = [each for each in meanings if each.minors]

    def inner(self) -> Scope:
        return self._replace(names=self.names.new_child())

    def meanings(self, node: ast.AST) -> list[Meaning]:
        parts = dotted_parts(node) if isinstance(node, ast.expr) else None
        if parts is None:
            return []
        first, *rest = parts
        meanings = self.names.get(first, [Meaning(ALL, f"builtins.{first}", self)])
        if not rest:
            return meanings
        named = (each for each in meanings if isinstance(each.value, str))
        return [each._replace(value=".".join([str(each.value), *rest])) for each in named]


class Outcomes(NamedTuple):
    """Where a test may hold, and where it may fail. Where it does neither, nothing is checked."""

    holds: Minors
    fails: Minors

    def __invert__(self) -> Outcomes:
        return Outcomes(self.fails, self.holds)


_EITHER = Outcomes(ALL, ALL)
_UNTOLD = Outcomes(NONE, NONE)  # it is about the Python, in a way that can't be worked out


@functools.cache
def _table() -> dict[str, Minors]:
    table = {}
    for line in Path(__file__).with_name("stdlib_versions.txt").read_text("ascii").splitlines():
        name, first, last = re.split("[ -]", line)
        table[name] = frozenset(range(int(first), int(last or max(ALL)) + 1))
    return table


@functools.cache
def first_lacking(dotted: str) -> tuple[str, Minors]:
    """The Pythons that lack it, and the shortest part of it that they all lack."""
    paths = [path for path in upwards_from(dotted) if path in _table()]
    lacking = ALL - ALL.intersection(*(_table()[path] for path in paths))
    alike = (path for path in reversed(paths) if _table()[path] == ALL - lacking)
    return next(alike, dotted), lacking


def outcomes_of(test: ast.AST | None, scope: Scope, depth: int = 0) -> Outcomes:
    match test:
        case ast.UnaryOp(ast.Not(), inner) | ast.Compare(inner, [ast.Is()], [ast.Constant(None)]):
            return ~outcomes_of(inner, scope, depth)
        case ast.Compare(inner, [ast.IsNot()], [ast.Constant(None)]) | ast.Call(
            ast.Name("bool"), [inner]
        ):
            return outcomes_of(inner, scope, depth)
        case ast.BoolOp(ast.And(), parts):
            holds, fails = zip(*(outcomes_of(each, scope, depth) for each in parts), strict=True)
            return Outcomes(ALL.intersection(*holds), NONE.union(*fails))
        case ast.BoolOp(ast.Or(), parts):
            opposites: list[ast.expr] = [ast.UnaryOp(ast.Not(), each) for each in parts]
            return ~outcomes_of(ast.BoolOp(ast.And(), opposites), scope, depth)
        case ast.Compare(left, [first, *rest], [middle, *others]) if rest:
            chain: list[ast.expr] = [
                ast.Compare(left, [first], [middle]),
                ast.Compare(middle, rest, others),
            ]
            return outcomes_of(ast.BoolOp(ast.And(), chain), scope, depth)
        case ast.expr() if depth < _DEEPEST:
            return _of_one_test(test, scope, depth)
    return _EITHER


def _of_one_test(test: ast.expr, scope: Scope, depth: int) -> Outcomes:
    if is_type_checking(test):
        return Outcomes(NONE, ALL)
    if lacking := first_lacking(_looked_for(test, scope))[1]:
        return Outcomes(ALL - lacking, lacking)
    meanings = _followed(test, scope)
    if len(meanings) > 1 or any(isinstance(each.value, ast.expr) for each in meanings):
        if (outcomes := _of_flag(meanings, depth)) != _EITHER:
            return outcomes
    if not _is_about_the_python(test, scope):
        return _EITHER
    spelled = _spelled(test, scope)
    answers = {minor: holds_on(spelled, minor) for minor in ALL}
    holds = frozenset(minor for minor in ALL if answers[minor])
    return _UNTOLD if None in answers.values() else Outcomes(holds, ALL - holds)


def _looked_for(test: ast.expr, scope: Scope) -> str:
    match test:
        case ast.Call(ast.Name("hasattr" | "getattr"), [holder, ast.Constant(str(name)), *_]):
            return next((f"{each.value}.{name}" for each in scope.meanings(holder)), "")
        case ast.Call(function, [ast.Constant(str(name))]) if last_name(function) == "find_spec":
            return name
    return ""


def _of_flag(meanings: list[Meaning], depth: int) -> Outcomes:
    """A constant counts only if the Python chooses it: any other may be changed later."""
    holds = fails = ALL.difference(*(each.minors for each in meanings))
    for minors, value, scope in meanings:
        if len(meanings) > 1 and isinstance(value, str | ast.Constant):
            outcomes = Outcomes(ALL, NONE) if getattr(value, "value", True) else Outcomes(NONE, ALL)
        else:
            outcomes = outcomes_of(value if isinstance(value, ast.AST) else None, scope, depth + 1)
        holds, fails = holds | outcomes.holds & minors, fails | outcomes.fails & minors
    return Outcomes(holds, fails)


def _followed(node: ast.AST, scope: Scope) -> list[Meaning]:
    """Into the package's other modules."""
    meanings = scope.meanings(node)
    for _ in range(_DEEPEST):
        if len(meanings) != 1 or not isinstance(meanings[0].value, str):
            break
        module, _dot, name = meanings[0].value.rpartition(".")
        home = scope.of_module(module)
        if home is None or name not in home.names:
            break
        meanings = home.names[name]
    return meanings


def _is_about_the_python(test: ast.AST, scope: Scope, depth: int = 0) -> bool:
    """Through variables and short functions too. A name such as `six.PY2` says so itself."""
    for node in ast.walk(test):
        if isinstance(node, ast.Name | ast.Attribute) and _ABOUT_THE_PYTHON.search(last_name(node)):
            return True
        for _, value, home in _followed(node, scope):
            if isinstance(value, str) and _ABOUT_THE_PYTHON.search(value):
                return True
            if isinstance(value, ast.AST) and depth < 2:
                if _is_about_the_python(value, home, depth + 1):
                    return True
    return False


def _spelled(node: ast.expr, scope: Scope, depth: int = 0) -> ast.expr:
    """A copy, with full names, and with values in place of variables."""
    match _followed(node, scope):
        case [Meaning(_, str(dotted))]:
            return parse(dotted)
        case [Meaning(_, ast.expr() as value, home)] if depth < _DEEPEST:
            return _spelled(value, home, depth + 1)
    spelled = copy.copy(node)
    for field, part in ast.iter_fields(node):
        parts = part if isinstance(part, list) else [part]
        parts = [
            _spelled(each, scope, depth) if isinstance(each, ast.expr) else each for each in parts
        ]
        setattr(spelled, field, parts if isinstance(part, list) else parts[0])
    return spelled
