"""The class that an `isinstance` test gives a variable further on."""

from __future__ import annotations

import ast
import bisect

from apicompat.impact.code.flow import MOST_BINDINGS
from apicompat.impact.code.index import Code
from apicompat.impact.code.syntax import end_of, is_left_early, start_of


class Narrowing:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._tests: dict[ast.AST, dict[str, list[ast.Call]]] = {}

    def class_of(self, use: ast.Name, bindings: list[ast.AST]) -> ast.expr | None:
        """The second argument of the last test that holds here, if no binding has undone it."""
        tests = self._tests_in(self._code.scopes[use]).get(use.id)
        if not tests:
            return None
        index = bisect.bisect(tests, start_of(use), key=end_of)
        for test in reversed(tests[max(index - MOST_BINDINGS, 0) : index]):
            if any(start_of(test) < start_of(each) < start_of(use) for each in bindings):
                return None
            if self._holds_at(test, use):
                return test.args[1]
        return None

    def _tests_in(self, scope: ast.AST) -> dict[str, list[ast.Call]]:
        if scope not in self._tests:
            tests = self._tests[scope] = {}
            for call in sorted(self._code.in_scope(scope, ast.Call), key=end_of):
                match call:
                    case ast.Call(ast.Name("isinstance"), [ast.Name(name), _]):
                        tests.setdefault(name, []).append(call)
        return self._tests[scope]

    def _holds_at(self, test: ast.expr, use: ast.Name) -> bool:
        parent = self._code.parents[test]
        match parent:
            case ast.BoolOp(ast.And()):
                return start_of(use) < end_of(parent) or self._holds_at(parent, use)
            case ast.If() | ast.IfExp() | ast.While() if parent.test is test:
                return (parent, "body") in self._code.branches[use]
            case ast.Assert():
                return self._comes_after(parent, use)
            case ast.UnaryOp(ast.Not()):
                statement = self._code.parents[parent]
                is_exit = isinstance(statement, ast.If) and is_left_early(statement.body)
                return is_exit and self._comes_after(statement, use)
        return False

    def _comes_after(self, statement: ast.AST, use: ast.Name) -> bool:
        if start_of(use) < end_of(statement):
            return False
        return self._code.branches[statement] <= self._code.branches[use]
