"""Whether the code around a broken use allows for that, with some other branch that works."""

from __future__ import annotations

import ast
import enum
from collections import defaultdict
from collections.abc import Iterable

from apicompat.impact.checks import branches
from apicompat.impact.checks.conditions import Conditions
from apicompat.impact.checks.presence import Condition, Topic
from apicompat.impact.checks.uses import IMPORT_ERRORS, Errors, Use
from apicompat.impact.code.index import Branch, Step
from apicompat.impact.code.syntax import (
    FunctionNode,
    TryNode,
    end_of,
    is_left_early,
    last_name,
    start_of,
)
from apicompat.impact.inference.names import Names
from apicompat.model.findings import BREAKING

_CATCHING_MANAGERS = ("suppress", "raises", "assertRaises")
_ANY_ERROR = ("Exception", "BaseException")
_MOST_EXITS = 20  # before a use, that are weighed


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


_GUARD_FOR_TOPIC = {Topic.PRESENCE: Guard.PRESENCE_TEST, Topic.VERSION: Guard.VERSION_TEST}


class Guards:
    """Of one file. A block fails if one of these uses breaks in it, with no guard of its own."""

    def __init__(self, names: Names, uses: Iterable[Use]) -> None:
        self._names = names
        self._code = names.code
        self._breaks: dict[Branch, list[Use]] = defaultdict(list)
        for use in uses:
            if use.finding.severity is BREAKING:
                self._record(use)
        self._conditions = Conditions(names, self._fails)
        self._failures: dict[Branch, bool] = {}
        self._exits: dict[Branch, list[ast.If]] = {}

    def _record(self, use: Use) -> None:
        for step in self._code.steps_up(use.node):
            if step.leaves_a_function:
                return
            self._breaks[step.parent, step.field].append(use)

    def of(self, use: Use, inside: ast.AST | None = None) -> Guard | None:
        """With `inside`, only the code below that node counts."""
        errors = use.errors
        for step in self._code.steps_up(use.node):
            if guard := self._after_exit(step, use):
                return guard
            if step.parent is inside:
                break
            if guard := self._skipping(step, use) or self._catching(step, errors, use):
                return guard
            if step.leaves_a_function:
                errors = ()  # a function runs after any `try` around it has ended
        return None

    def _fails(self, statement: ast.AST, field: str) -> bool:
        branch = statement, field
        if branch not in self._failures:
            self._failures[branch] = False  # an early exit and what follows it ask of each other
            block = getattr(statement, field)
            fails = isinstance(block, list) and branches.plainly_fails(self._names, block)
            unguarded = (use for use in self._breaks[branch] if not self.of(use, statement))
            self._failures[branch] = fails or any(unguarded)
        return self._failures[branch]

    # Conditions

    def _skipping(self, step: Step, use: Use) -> Guard | None:
        """How the parent may keep its child from running."""
        child, parent, field = step
        match parent, field:
            case _, "annotation" | "returns" if self._is_unevaluated(parent):
                return Guard.ANNOTATION
            case ast.If(test) | ast.IfExp(test), "body" if last_name(test) == "TYPE_CHECKING":
                return Guard.TYPE_CHECKING
            case ast.If() | ast.IfExp(), "body" | "orelse":
                return self._branching(parent, field, use)
            case ast.BoolOp(operator, values), _:
                earlier = [each for each in values if start_of(each) < start_of(child)]
                condition = self._conditions.combined(operator, earlier, use)
                return _guard_unless(condition, isinstance(operator, ast.And))
        return None

    def _branching(self, statement: ast.If | ast.IfExp, field: str, use: Use) -> Guard | None:
        condition = self._conditions.of(statement.test, use)
        guard = _guard_unless(condition, field == "body")
        if guard and self._fails(statement, "orelse" if field == "body" else "body"):
            return None
        return guard

    def _after_exit(self, step: Step, use: Use) -> Guard | None:
        """What follows `if ...: return` is as good as its `else`."""
        child, parent, field = step
        if not isinstance(child, ast.stmt):
            return None
        if (parent, field) not in self._exits:
            tests = [each for each in getattr(parent, field) if isinstance(each, ast.If)]
            exits = [each for each in tests if is_left_early(each.body)]
            self._exits[parent, field] = exits[:_MOST_EXITS]
        for statement in self._exits[parent, field]:
            if end_of(statement) <= start_of(child):
                if guard := self._branching(statement, "orelse", use):
                    return guard
        return None

    def _is_unevaluated(self, annotated: ast.AST) -> bool:
        if isinstance(annotated, ast.AnnAssign):
            if isinstance(self._code.scopes[annotated], FunctionNode):
                return True
        for binding in self._code.bindings[self._code.module_of(annotated)].get("annotations", ()):
            if getattr(self._code.parents[binding], "module", None) == "__future__":
                return True
        return False

    # Handlers

    def _catching(self, step: Step, errors: Errors, use: Use) -> Guard | None:
        """How the parent deals with these errors."""
        _, parent, field = step
        if field != "body" or not errors:
            return None
        if isinstance(parent, ast.With) and _suppresses(parent, errors):
            return Guard.CAUGHT
        if isinstance(parent, TryNode):
            handler = next((each for each in parent.handlers if self._catches(each, use)), None)
            if handler and not self._fails(handler, "body"):
                return Guard.CAUGHT
        if isinstance(parent, ast.ExceptHandler) and self._is_never_needed(parent, use):
            return Guard.FALLBACK
        return None

    def _catches(self, handler: ast.ExceptHandler, use: Use) -> bool:
        """One that takes any error only hides the break, unless it is there for the library."""
        if _names_any(handler.type, use.errors):
            return True
        if not _catches_any_error(handler):
            return False
        return "ImportError" in use.errors or branches.uses_library(self._names, handler.body)

    def _is_never_needed(self, handler: ast.ExceptHandler, use: Use) -> bool:
        """Whether the `try` does the same in another way, which works."""
        statement = self._code.parents[handler]
        assert isinstance(statement, TryNode)
        is_fallback = _names_any(handler.type, (*use.errors, *IMPORT_ERRORS, "AttributeError"))
        is_short = _catches_any_error(handler) and len(statement.body) == 1
        if not (is_fallback or is_short) or self._fails(statement, "body"):
            return False
        if use.is_a_guess or branches.imports_only_standard_modules(statement.body):
            return True
        return branches.uses_library(self._names, statement.body)


def _guard_unless(condition: Condition | None, leads_here: bool) -> Guard | None:
    """No guard, if the new version gives the outcome that leads to the use."""
    if condition is None or condition.holds is leads_here:
        return None
    return _GUARD_FOR_TOPIC[condition.topic]


def _suppresses(statement: ast.With, errors: Errors) -> bool:
    for item in statement.items:
        manager = item.context_expr
        if isinstance(manager, ast.Call) and last_name(manager.func) in _CATCHING_MANAGERS:
            if any(_names_any(each, errors) for each in manager.args):
                return True
    return False


def _catches_any_error(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or _names_any(handler.type, _ANY_ERROR)


def _names_any(caught: ast.expr | None, errors: Errors) -> bool:
    if isinstance(caught, ast.Tuple):
        return any(last_name(each) in errors for each in caught.elts)
    return last_name(caught) in errors
