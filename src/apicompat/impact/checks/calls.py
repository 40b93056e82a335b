"""Checking a caller's calls and decorators."""

from __future__ import annotations

import ast

from apicompat.impact import rules
from apicompat.impact.checks.call_syntax import arguments_of, unpacks_a_literal
from apicompat.impact.checks.references import abstract_members
from apicompat.impact.checks.signatures import check_arguments, check_deprecated_arguments
from apicompat.impact.checks.subclasses import constructed_base
from apicompat.impact.checks.uses import TYPE_ERROR, Uses
from apicompat.impact.code.syntax import FunctionNode, last_name
from apicompat.impact.code.usage import OtherUsage, Usage, usage_of
from apicompat.impact.fixing.edits import Respell
from apicompat.impact.inference.meanings import Meaning, OwnClass, is_plain_object
from apicompat.impact.inference.names import Names
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import LibraryObject
from apicompat.impact.library.rebinding import Arguments
from apicompat.model.api import Class, Function
from apicompat.model.findings import BREAKING, Finding, Subject
from apicompat.resolve.results import CallResult, keeps_result, result_of
from apicompat.resolve.wording import quoted

_FINE_FOR_A_PLAIN_VALUE = (OtherUsage.DISCARDED, CallResult.GENERATOR, CallResult.PLAIN)


def check_call(names: Names, node: ast.Call, uses: Uses) -> None:
    if last_name(node.func) == "partial":
        _check_partial(names, node, uses)
    meaning = names.meaning(node.func)
    if callee := _callee(names, meaning):
        _check_arguments(names, node, callee, uses)
        finding = _check_result(names.library, callee, usage_of(names.code, node))
        uses.add(node, finding, TYPE_ERROR)
    if isinstance(meaning, LibraryObject):
        uses.add(node, _check_abstractness(names.library, meaning), TYPE_ERROR)


def check_decorators(names: Names, node: FunctionNode | ast.ClassDef, uses: Uses) -> None:
    for decorator in node.decorator_list:
        if callee := _callee(names, names.meaning(decorator)):
            for finding, _ in check_arguments(names.library, callee, Arguments(positional=1)):
                uses.add(decorator, finding, TYPE_ERROR)


def _check_partial(names: Names, node: ast.Call, uses: Uses) -> None:
    """The later call may add any arguments, so only what is certain to break counts."""
    given = arguments_of(node)
    if not given.positional or isinstance(node.args[0], ast.Starred):
        return
    callee = _callee(names, names.meaning(node.args[0]))
    if callee is None:
        return
    arguments = Arguments(given.positional - 1, given.keywords, has_args=True, has_kwargs=True)
    for finding, _ in check_arguments(names.library, callee, arguments):
        if finding.severity is BREAKING:
            uses.add(node, finding, TYPE_ERROR)


def _check_arguments(names: Names, node: ast.Call, callee: LibraryObject, uses: Uses) -> None:
    arguments = arguments_of(node)
    uses.add(node, check_deprecated_arguments(names.library, callee, arguments), TYPE_ERROR)
    for finding, respelling in check_arguments(names.library, callee, arguments):
        fix = []
        if respelling and not unpacks_a_literal(node):
            fix = [Respell(node, respelling)]
        uses.add(node, finding, TYPE_ERROR, fix)


def _callee(names: Names, meaning: Meaning) -> LibraryObject | None:
    """The library's function or class that gets the call's arguments."""
    if isinstance(meaning, OwnClass) and not meaning.is_instance:
        return constructed_base(names, meaning)
    if is_plain_object(meaning):
        meaning = names.member(meaning, "__call__")
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Function | Class):
        return meaning
    return None


def _check_abstractness(library: Library, cls: LibraryObject) -> Finding | None:
    if cls.is_instance or abstract_members(library.old.view, cls.old):
        return None
    lacking = tuple(sorted(abstract_members(library.new.view, cls.new)))
    if not lacking:
        return None
    message = f"the class is now abstract: it lacks {quoted(lacking)}"
    return rules.CALL_REJECTED.finding(cls.path, message, Subject("abstract members", lacking))


def _check_result(library: Library, callee: LibraryObject, usage: Usage) -> Finding | None:
    if not isinstance(callee.old, Function) or not isinstance(callee.new, Function):
        return None
    is_kept = keeps_result(library.new.view, callee.old, callee.new)
    before = result_of(callee.old)
    after = result_of(callee.new)
    if is_kept or _suits(after, usage):
        return None
    message = f"a call now gives {after}, not {before}"
    subject = Subject("result", old=before.name.lower(), new=after.name.lower())
    may_only_iterate = {before, after} == {CallResult.GENERATOR, CallResult.PLAIN}
    if is_kept is None or (may_only_iterate and usage is OtherUsage.UNKNOWN):
        message += "; can't tell whether that works here"
        return rules.USE_UNDECIDED.finding(callee.path, message, subject)
    return rules.RESULT_MISUSED.finding(callee.path, message + _await_hint(after, usage), subject)


def _suits(result: CallResult, usage: Usage) -> bool:
    if result is CallResult.PLAIN:
        return usage in _FINE_FOR_A_PLAIN_VALUE
    return usage is result


def _await_hint(result: CallResult, usage: Usage) -> str:
    if result is CallResult.COROUTINE:
        return ": `await` is missing"
    if usage is CallResult.COROUTINE:
        return ": it can't be awaited"
    return ""
