"""Whether the code around a broken use allows for that, with some other branch that works."""

from __future__ import annotations

import ast
import itertools
import sys
from collections import defaultdict
from dataclasses import dataclass, replace

from apicompat.impact import rules
from apicompat.impact.callers import Callers
from apicompat.impact.checks.feature_tests import Condition, Guard, presence_test, version_test
from apicompat.impact.checks.uses import IMPORT_ERRORS, Errors, Use, Uses
from apicompat.impact.index import (
    Branch,
    Code,
    Step,
    TryNode,
    end_of,
    is_left_early,
    packages_imported_by,
    start_of,
)
from apicompat.impact.inference import definitions_of, meaning_of
from apicompat.impact.library import LibraryObject, LibraryVersion
from apicompat.impact.meanings import is_plain_object
from apicompat.model.findings import BREAKING, Finding, Subject, fingerprints
from apicompat.source.imports import ImportNode
from apicompat.source.syntax import FunctionNode, gives_up, is_type_checking, last_name

_CATCHING_MANAGERS = ("suppress", "raises", "assertRaises")
_ANY_ERROR = ("Exception", "BaseException")
_MOST_EXITS = 20  # before a use, that are weighed
_MOST_FLAGS = 5  # that are followed, one to the next


@dataclass(frozen=True)
class _File:
    """One file's blocks, and what is known of each so far."""

    callers: Callers
    breaks: dict[Branch, list[Use]]  # the uses that break when it runs
    failures: dict[Branch, bool]
    exits: dict[Branch, list[ast.If]]  # its statements like `if ...: return`


def with_guards(callers: Callers, uses: Uses) -> list[Use]:
    """A guarded break becomes a warning, and a guarded guess is dropped."""
    file = _File(callers, _breaks_by_block(callers.code, uses), failures={}, exits={})
    assigned = {use.finding.path for use in uses if _puts_a_lost_name_back(callers, use)}
    weighed = []
    for use in uses:
        guard = _guard_of(file, use)
        if use.finding.rule == rules.USE_REMOVED.id and use.finding.path in assigned:
            guard = guard or Guard.ASSIGNED
        if guard and use.is_a_guess:
            continue
        if guard and use.finding.severity is BREAKING:
            use = replace(use, finding=_guarded(use.finding, guard))
        serves_both_versions = guard is not None and not guard.never_runs
        if serves_both_versions or _prints_its_source(callers.code, use.node):
            use = replace(use, fix=())
        weighed.append(use)
    return weighed


def _breaks_by_block(code: Code, uses: Uses) -> dict[Branch, list[Use]]:
    breaks = defaultdict(list)
    for use in uses:
        if use.finding.severity is BREAKING:
            for step in code.steps_up(use.node):
                if step.leaves_a_function:
                    break
                breaks[step.parent, step.field].append(use)
    return breaks


def _puts_a_lost_name_back(callers: Callers, use: Use) -> bool:
    """In a module or a class, where every later use finds it."""
    match use.node:
        case ast.Attribute(holder, ctx=ast.Store()) if use.finding.rule == rules.USE_UNDECIDED.id:
            return not is_plain_object(meaning_of(callers, holder))
    return False


def _guarded(finding: Finding, guard: Guard) -> Finding:
    subject = Subject("guard", (guard.name.lower(),), causes=tuple(fingerprints(finding)))
    return rules.USE_GUARDED.finding(finding.path, f"{finding.message}, but {guard}", subject)


def _prints_its_source(code: Code, node: ast.AST) -> bool:
    """As in f"{call()=}", which the parser turns into the text and the value."""
    field = code.enclosing(node, ast.FormattedValue)
    if field is None:
        return False
    parts = list(ast.iter_child_nodes(code.parents[field]))
    match parts[: parts.index(field)]:
        case [*_, ast.Constant(str(before))]:
            written = "".join(ast.unparse(field.value).replace("'", '"').split())
            return "".join(before.replace("'", '"').split()).endswith(f"{written}=")
    return False


def _guard_of(file: _File, use: Use, inside: ast.AST | None = None) -> Guard | None:
    """With `inside`, only the code below that node counts."""
    errors = use.errors
    for step in file.callers.code.steps_up(use.node):
        if guard := _after_exit(file, step, use):
            return guard
        if step.parent is inside:
            break
        if guard := _skipping(file, step, use) or _catching(file, step, errors, use):
            return guard
        if step.leaves_a_function:
            errors = ()  # a function runs after any `try` around it has ended
    return None


# Conditions


def _skipping(file: _File, step: Step, use: Use) -> Guard | None:
    """How the parent may keep its child from running."""
    child, parent, field = step
    match parent, field:
        case _, "annotation" | "returns" if _is_unevaluated(file.callers.code, parent):
            return Guard.ANNOTATION
        case ast.If(test) | ast.IfExp(test), "body" if is_type_checking(test):
            return Guard.TYPE_CHECKING
        case ast.If() | ast.IfExp(), "body" | "orelse":
            return _branching(file, parent, field, use)
        case ast.BoolOp(operator, values), _:
            earlier = [each for each in values if start_of(each) < start_of(child)]
            condition = _combined(file, operator, earlier, use)
            return _guard_unless(condition, isinstance(operator, ast.And))
    return None


def _branching(file: _File, statement: ast.If | ast.IfExp, field: str, use: Use) -> Guard | None:
    condition = _condition(file, statement.test, use)
    guard = _guard_unless(condition, field == "body")
    if guard and _fails(file, statement, "orelse" if field == "body" else "body"):
        return None
    return guard


def _after_exit(file: _File, step: Step, use: Use) -> Guard | None:
    """What follows `if ...: return` is as good as its `else`."""
    child, parent, field = step
    if not isinstance(child, ast.stmt):
        return None
    if (parent, field) not in file.exits:
        tests = [each for each in getattr(parent, field) if isinstance(each, ast.If)]
        exits = [each for each in tests if is_left_early(each.body)]
        file.exits[parent, field] = exits[:_MOST_EXITS]
    for statement in file.exits[parent, field]:
        if end_of(statement) <= start_of(child):
            if guard := _branching(file, statement, "orelse", use):
                return guard
    return None


def _is_unevaluated(code: Code, annotated: ast.AST) -> bool:
    if isinstance(annotated, ast.AnnAssign):
        if isinstance(code.scopes[annotated], FunctionNode):
            return True
    for binding in code.bindings[code.module_of(annotated)].get("annotations", ()):
        if getattr(code.parents[binding], "module", None) == "__future__":
            return True
    return False


def _guard_unless(condition: Condition | None, leads_here: bool) -> Guard | None:
    """No guard, if the new version gives the outcome that leads to the use."""
    if condition is None or condition.holds is leads_here:
        return None
    return condition.guard


def _condition(file: _File, test: ast.expr, use: Use, depth: int = 0) -> Condition | None:
    """None unless it is about the library."""
    match test:
        case ast.UnaryOp(ast.Not(), inner) | ast.Compare(inner, [ast.Is()], [ast.Constant(None)]):
            condition = _condition(file, inner, use, depth)
            return condition and condition.negated()
        case ast.Compare(inner, [ast.IsNot()], [ast.Constant(None)]):
            return _condition(file, inner, use, depth)
        case ast.BoolOp(operator, values):
            return _combined(file, operator, values, use, depth)
        case ast.Name() | ast.Attribute() if depth < _MOST_FLAGS:
            return _flag(file, definitions_of(file.callers, test), use, depth + 1)
    return presence_test(file.callers, test, use) or version_test(file.callers, test)


def _combined(
    file: _File, operator: ast.boolop, tests: list[ast.expr], use: Use, depth: int = 0
) -> Condition | None:
    conditions = [_condition(file, each, use, depth) for each in tests]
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


def _flag(file: _File, bindings: list[ast.AST], use: Use, depth: int) -> Condition | None:
    """A variable that holds a test's outcome, or whether an import has succeeded."""
    code = file.callers.code
    match [code.parents[each] for each in bindings]:
        case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
            return _condition(file, value, use, depth)
    handlers = {each: code.enclosing(each, ast.ExceptHandler) for each in bindings}
    handler = next(filter(None, handlers.values()), None)
    if handler is None:
        return None
    statement = code.parents[handler]
    if not isinstance(statement, TryNode) or not _uses_library(file.callers, statement.body):
        return None
    for binding in bindings:
        match code.parents[binding]:
            case ast.Assign(value=ast.Constant(fallback)) if handlers[binding]:
                is_fallen_back = _fails(file, statement, "body")
                return Condition(Guard.PRESENCE_TEST, bool(fallback) == is_fallen_back)
    return None


# Handlers


def _catching(file: _File, step: Step, errors: Errors, use: Use) -> Guard | None:
    """How the parent deals with these errors."""
    _, parent, field = step
    if field != "body" or not errors:
        return None
    if isinstance(parent, ast.With) and _suppresses(parent, errors):
        return Guard.CAUGHT
    if isinstance(parent, TryNode):
        handler = next((each for each in parent.handlers if _catches(file, each, use)), None)
        if handler and not _fails(file, handler, "body"):
            return Guard.CAUGHT
    if isinstance(parent, ast.ExceptHandler) and _is_never_needed(file, parent, use):
        return Guard.FALLBACK
    return None


def _catches(file: _File, handler: ast.ExceptHandler, use: Use) -> bool:
    """One that takes any error only hides the break, unless it is there for the library."""
    if _names_any(handler.type, use.errors):
        return True
    if not _catches_any_error(handler):
        return False
    return "ImportError" in use.errors or _uses_library(file.callers, handler.body)


def _is_never_needed(file: _File, handler: ast.ExceptHandler, use: Use) -> bool:
    """Whether the `try` does the same in another way, which works."""
    statement = file.callers.code.parents[handler]
    assert isinstance(statement, TryNode)
    is_fallback = _names_any(handler.type, (*use.errors, *IMPORT_ERRORS, "AttributeError"))
    is_short = _catches_any_error(handler) and len(statement.body) == 1
    if not (is_fallback or is_short) or _fails(file, statement, "body"):
        return False
    if use.is_a_guess or _imports_only_standard_modules(statement.body):
        return True
    return _uses_library(file.callers, statement.body)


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


# Whether a block gets through under the new version


def _fails(file: _File, statement: ast.AST, field: str) -> bool:
    """It does if a use breaks in it, with no guard of its own."""
    branch = statement, field
    if branch not in file.failures:
        file.failures[branch] = False  # an early exit and what follows it ask of each other
        block = getattr(statement, field)
        fails = isinstance(block, list) and _plainly_fails(file.callers, block)
        unguarded = (use for use in file.breaks[branch] if not _guard_of(file, use, statement))
        file.failures[branch] = fails or any(unguarded)
    return file.failures[branch]


def _plainly_fails(callers: Callers, block: list[ast.stmt]) -> bool:
    """It raises, or imports something that the new version lacks."""
    if gives_up(block) and not callers.library.is_downgrade:
        return True
    for statement in block:
        if isinstance(statement, ImportNode) and _is_about_library(callers, statement):
            if _is_refused(callers.library.new, statement):
                return True
    return False


def _is_about_library(callers: Callers, statement: ImportNode) -> bool:
    return not callers.library.packages.isdisjoint(packages_imported_by(statement))


def _is_refused(new: LibraryVersion, statement: ImportNode) -> bool:
    if isinstance(statement, ast.Import):
        return any(new.has_module(alias.name) is False for alias in statement.names)
    module = statement.module or ""
    if new.has_module(module) is False:
        return True
    named = [alias.name for alias in statement.names if alias.name != "*"]
    return any(new.has_name(module, name) is False for name in named)


def _uses_library(callers: Callers, block: list[ast.stmt]) -> bool:
    statements = [each for each in block if not isinstance(each, FunctionNode)]
    for node in itertools.chain.from_iterable(map(ast.walk, statements)):
        if isinstance(node, ImportNode) and _is_about_library(callers, node):
            return True
        if isinstance(node, ast.expr) and isinstance(meaning_of(callers, node), LibraryObject):
            return True
    return False


def _imports_only_standard_modules(block: list[ast.stmt]) -> bool:
    imported = [packages_imported_by(each) for each in block if isinstance(each, ImportNode)]
    return bool(imported) and all(each and each <= sys.stdlib_module_names for each in imported)
