"""Conditions that are about the library, and what they come to under its new version."""

from __future__ import annotations

import ast
from collections.abc import Callable

from apicompat.impact.checks.branches import uses_library
from apicompat.impact.checks.presence import Condition, Topic, presence
from apicompat.impact.checks.uses import Use
from apicompat.impact.checks.version_tests import version_test
from apicompat.impact.code.syntax import TryNode
from apicompat.impact.inference.imports import definitions_of
from apicompat.impact.inference.names import Names

_MOST_FLAGS = 5  # that are followed, one to the next


class Conditions:
    def __init__(self, names: Names, fails: Callable[[ast.AST, str], bool]) -> None:
        """`fails` tells whether the block in this field of a statement does."""
        self._names = names
        self._code = names.code
        self._fails = fails

    def of(self, test: ast.expr, use: Use, depth: int = 0) -> Condition | None:
        """None unless it is about the library."""
        match test:
            case ast.UnaryOp(ast.Not(), inner) | ast.Compare(
                inner, [ast.Is()], [ast.Constant(None)]
            ):
                condition = self.of(inner, use, depth)
                return condition and condition.negated()
            case ast.Compare(inner, [ast.IsNot()], [ast.Constant(None)]):
                return self.of(inner, use, depth)
            case ast.BoolOp(operator, values):
                return self.combined(operator, values, use, depth)
            case ast.Name() | ast.Attribute() if depth < _MOST_FLAGS:
                return self._flag(definitions_of(self._names, test), use, depth + 1)
        return presence(self._names, test, use) or version_test(self._names, test)

    def combined(
        self, operator: ast.boolop, tests: list[ast.expr], use: Use, depth: int = 0
    ) -> Condition | None:
        conditions = [self.of(each, use, depth) for each in tests]
        known = list(filter(None, conditions))
        deciding = isinstance(operator, ast.Or)
        for condition in known:
            if condition.holds is deciding:
                return condition
        for condition in known:
            if condition.holds is None:
                return condition
        if known and len(known) == len(conditions):
            return known[0]
        return None  # something other than the library decides

    def _flag(self, bindings: list[ast.AST], use: Use, depth: int) -> Condition | None:
        """A variable that holds a test's outcome, or whether an import has succeeded."""
        match [self._code.parents[each] for each in bindings]:
            case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
                return self.of(value, use, depth)
        handler = next(filter(None, map(self._handler_of, bindings)), None)
        if handler is None:
            return None
        statement = self._code.parents[handler]
        if not isinstance(statement, TryNode) or not uses_library(self._names, statement.body):
            return None
        for binding in bindings:
            match self._code.parents[binding]:
                case ast.Assign(value=ast.Constant(fallback)) if self._handler_of(binding):
                    is_fallen_back = self._fails(statement, "body")
                    return Condition(Topic.PRESENCE, bool(fallback) == is_fallen_back)
        return None

    def _handler_of(self, binding: ast.AST) -> ast.ExceptHandler | None:
        return self._code.enclosing(binding, ast.ExceptHandler)
