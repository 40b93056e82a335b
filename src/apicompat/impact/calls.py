"""Checking a caller's calls and decorators."""

from __future__ import annotations

import libcst as cst

from apicompat.impact import rules
from apicompat.impact.call_syntax import arguments_of, unpacks_a_literal
from apicompat.impact.fixes import respelling_call
from apicompat.impact.guards import TYPE_ERROR
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, is_plain_object
from apicompat.impact.names import Names
from apicompat.impact.rebinding import Arguments
from apicompat.impact.references import abstract_members
from apicompat.impact.signatures import check_arguments
from apicompat.impact.subclasses import constructed_base
from apicompat.impact.syntax import last_name
from apicompat.impact.usage import OtherUsage, Usage, usage_of
from apicompat.impact.uses import Uses
from apicompat.model.api import Class, Function
from apicompat.model.findings import BREAKING, Finding, Subject
from apicompat.resolve.results import CallResult, keeps_result, result_of
from apicompat.resolve.wording import quoted

_FINE_FOR_A_PLAIN_VALUE = (OtherUsage.DISCARDED, CallResult.GENERATOR, CallResult.PLAIN)


def check_call(names: Names, node: cst.Call, uses: Uses) -> None:
    if last_name(node.func) == "partial":
        _check_partial(names, node, uses)
    meaning = names.meaning(node.func)
    if callee := _callee(names, meaning):
        _check_arguments(names, node, callee, uses)
        finding = _check_result(names.library, callee, usage_of(names.tree, node))
        uses.add(_anchor(node), finding, TYPE_ERROR)
    if isinstance(meaning, LibraryObject):
        uses.add(node, _check_abstractness(names.library, meaning), TYPE_ERROR)


def check_decorator(names: Names, node: cst.Name | cst.Attribute, uses: Uses) -> None:
    if callee := _callee(names, names.meaning(node)):
        for finding, _ in check_arguments(names.library, callee, Arguments(positional=1)):
            uses.add(node, finding, TYPE_ERROR)


def _check_partial(names: Names, node: cst.Call, uses: Uses) -> None:
    """The later call may add any arguments, so only what is certain to break counts."""
    given = arguments_of(node)
    if not given.positional or node.args[0].star:
        return
    callee = _callee(names, names.meaning(node.args[0].value))
    if callee is None:
        return
    arguments = Arguments(given.positional - 1, given.keywords, has_args=True, has_kwargs=True)
    for finding, _ in check_arguments(names.library, callee, arguments):
        if finding.severity is BREAKING:
            uses.add(_anchor(node), finding, TYPE_ERROR)


def _check_arguments(names: Names, node: cst.Call, callee: LibraryObject, uses: Uses) -> None:
    for finding, respelling in check_arguments(names.library, callee, arguments_of(node)):
        fix = []
        if not unpacks_a_literal(node):
            fix = respelling_call(names.tree, node, respelling)
        uses.add(_anchor(node), finding, TYPE_ERROR, fix)


def _callee(names: Names, meaning: Meaning) -> LibraryObject | None:
    """The library's function or class that gets the call's arguments."""
    if isinstance(meaning, OwnClass) and not meaning.is_instance:
        return constructed_base(names, meaning)
    if is_plain_object(meaning):
        meaning = names.member(meaning, "__call__")
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Function | Class):
        return meaning
    return None


def _anchor(call: cst.Call) -> cst.CSTNode:
    """In a chain of calls over several lines, each is on the line of its method's name."""
    if isinstance(call.func, cst.Attribute):
        return call.func.attr
    return call


def _check_abstractness(library: Library, cls: LibraryObject) -> Finding | None:
    if cls.is_instance or abstract_members(library.old, cls.old):
        return None
    lacking = tuple(sorted(abstract_members(library.new, cls.new)))
    if not lacking:
        return None
    message = f"the class is now abstract: it lacks {quoted(lacking)}"
    return rules.CALL_REJECTED.finding(cls.path, message, Subject("abstract members", lacking))


def _check_result(library: Library, callee: LibraryObject, usage: Usage) -> Finding | None:
    if not isinstance(callee.old, Function) or not isinstance(callee.new, Function):
        return None
    is_kept = keeps_result(library.new, callee.old, callee.new)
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
