"""Whether an edit to a file is one that the package's API can't depend on."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from types import CodeType
from typing import Any

from .extraction import facts_of
from .facts import Facts
from .syntax import FunctionNode, docstring_line, first_line, statements_in

_IS_FUNCTION = 0x1  # `inspect.CO_OPTIMIZED`; that module is slow to import
_LINE_FIELDS = ("line", "class_line", "docstring_line")


def moves_of_lines(old: str, new: str, lines_run: Collection[int]) -> dict[int, int] | None:
    """Where each definition has moved. None unless only comments and idle bodies have changed.

    A function is idle if it has none of the `lines_run`.
    """
    before, after = _Version(old), _Version(new)
    if before.kinds != after.kinds or before.facts != after.facts:
        return None
    for pair in zip(_functions(before.tree.body), _functions(after.tree.body), strict=False):
        if not _has_run(pair[0], lines_run):
            for function in pair:
                del function.body[1 if docstring_line(function.body) else 0 :]
    if ast.dump(before.tree) != ast.dump(after.tree):
        return None
    return dict(zip(before.lines, after.lines, strict=True))


class _Version:
    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source)
        # The compiler finds errors that the parser lets by, and knows which is a generator.
        self.kinds = list(_kinds(compile(source, "", "exec", dont_inherit=True)))
        self.lines: dict[int, int] = {}  # those that the facts have, each with its turn
        self.facts = self._by_turns(_less_local_names(facts_of(self.tree, source)))

    def _by_turns(self, value: Any) -> object:
        """The facts with each line's turn in place of its number, which an edit may change."""
        if type(value) is int:  # a key of `functions` or `classes`
            return self._turn(value)
        if isinstance(value, dict):
            return [self._by_turns(item) for item in value.items()]
        if hasattr(value, "_fields"):
            return type(value), [self._field(name, getattr(value, name)) for name in value._fields]
        if isinstance(value, (list, tuple)):
            return [self._by_turns(each) for each in value]
        return value

    def _field(self, name: str, value: Any) -> object:
        if name in _LINE_FIELDS and value:
            return self._turn(value)
        if name == "last_line":  # it only tells which methods are a class's own
            return None
        return value if type(value) is int else self._by_turns(value)

    def _turn(self, line: int) -> int:
        return self.lines.setdefault(line, len(self.lines) + 1)


def _less_local_names(facts: Facts) -> Facts:
    """That a function appends to a list of its own is nobody's concern."""
    return facts._replace(mutated=facts.mutated & {*facts.names, "__all__"})


def _kinds(code: CodeType) -> Iterator[tuple[str, int, bool]]:
    """Of each class and each function that is not inside a function.

    A class gets a cell if a method calls `super()`, and some metaclasses can't bear that.
    """
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner.co_name, inner.co_flags, "__class__" in inner.co_cellvars
            if not inner.co_flags & _IS_FUNCTION or inner.co_name.startswith("<generic"):
                yield from _kinds(inner)


def _functions(body: list[ast.stmt]) -> list[FunctionNode]:
    """Those that are not inside another."""
    functions = []
    for statement in statements_in(body):
        if isinstance(statement, FunctionNode):
            functions.append(statement)
        elif isinstance(statement, ast.ClassDef):
            functions += _functions(statement.body)
    return functions


def _has_run(function: FunctionNode, lines_run: Collection[int]) -> bool:
    last_line = function.end_lineno or function.lineno
    return any(line in lines_run for line in range(first_line(function), last_line + 1))
