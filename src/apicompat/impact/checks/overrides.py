"""Callers' methods that override the library's, and no longer take what it passes."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from apicompat.impact import rules
from apicompat.impact.checks.call_syntax import parameters_of
from apicompat.impact.checks.uses import Uses
from apicompat.impact.code.syntax import FunctionNode, decorator_names
from apicompat.impact.inference.meanings import OwnClass
from apicompat.impact.inference.names import Names
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Function
from apicompat.model.findings import Finding, Subject, doubted
from apicompat.model.insides import MethodCall
from apicompat.resolve.binding import (
    CONSTRUCTORS,
    Parameters,
    as_called,
    bind,
    is_required,
    positional,
)

_KEEP_THE_SIGNATURE = {"abstractmethod", "classmethod", "final", "override", "staticmethod"}


def check_overrides(names: Names, cls: ast.ClassDef, uses: Uses) -> None:
    lineage = names.classes.lineage(OwnClass(cls))
    bases = [each for each in lineage if isinstance(each, LibraryObject)]
    if not bases:
        return
    for name, bindings in names.code.bindings[cls].items():
        method = bindings[-1]
        if name in CONSTRUCTORS or not isinstance(method, FunctionNode):
            continue
        overridden = next(filter(None, (names.library.member(base, name) for base in bases)), None)
        if overridden and decorator_names(method) <= _KEEP_THE_SIGNATURE:
            uses.add(method, _check_override(names.library, overridden, _takes(method)), errors=())


def _takes(method: FunctionNode) -> Parameters:
    parameters = parameters_of(method.args)
    if "staticmethod" in decorator_names(method) or not positional(parameters):
        return parameters
    return parameters[1:]


def _check_override(library: Library, base: LibraryObject, takes: Parameters) -> Finding | None:
    old = _signature(base.old)
    new = _signature(base.new)
    if old is None or new is None or base.is_gone or _outline(old) == _outline(new):
        return None
    made_before = library.old.insides(base.path).method_calls.get(base.name, ())
    made_now = library.new.insides(base.path).method_calls.get(base.name, ())
    for call in made_now:
        if _binds(new, call) and not _binds(takes, call):
            # Calls are known by the method's name alone, so one sign of a new call is too few.
            signs = [call not in made_before, not _binds(old, call), _fills_only_named(new, call)]
            if sum(signs) >= 2:
                return _finding(base, "the library now calls", call, takes)
    if not _binds(takes, _smallest_call(old)):
        return None  # it never could stand in for the library's
    if not _binds(takes, _smallest_call(new)):
        finding = _finding(base, "callers must now call", _smallest_call(new), takes)
        if library.new.is_live(base.path) and not base.name.startswith("__"):
            return doubted(finding, "no such call was found in the library")
        return finding
    if not library.new.is_live(base.path):
        return _check_new_options(base, old, new, takes)
    return None


def _check_new_options(
    base: LibraryObject, old: Parameters, new: Parameters, takes: Parameters
) -> Finding | None:
    """Goldens don't show whether the library passes an optional argument."""
    for call in _calls_with_an_option(new):
        if not _binds(old, call) and not _binds(takes, call):
            finding = _finding(base, "the library may now call", call, takes)
            return rules.USE_UNDECIDED.finding(finding.path, finding.message, finding.subject)
    return None


def _finding(base: LibraryObject, who: str, call: MethodCall, takes: Parameters) -> Finding:
    new = _signature(base.new) or ()
    fed = bind(new, call.positional, call.keywords).fed
    arguments = [fed[index].name for index in range(call.positional)]
    arguments += [f"{keyword}=..." for keyword in call.keywords]
    reason = bind(takes, call.positional, call.keywords).error
    message = f"{who} {base.name}({', '.join(arguments)}), and this override fails: {reason}"
    return rules.OVERRIDE_REJECTS_CALL.finding(
        base.path, message, Subject("override", (base.name,))
    )


def _signature(member: object) -> Parameters | None:
    if not isinstance(member, Function) or member.signature is None:
        return None
    return as_called(member, member.signature, is_method=True)


def _outline(parameters: Parameters) -> list[tuple[str, str, bool]]:
    return [(each.name, each.kind, is_required(each)) for each in parameters]


def _binds(parameters: Parameters, call: MethodCall) -> bool:
    return bind(parameters, call.positional, call.keywords).error is None


def _fills_only_named(parameters: Parameters, call: MethodCall) -> bool:
    """What `**kwargs` takes may well be meant for another class's method of the same name."""
    fed = bind(parameters, call.positional, call.keywords).fed
    return not any(each.is_variadic for each in fed.values())


def _smallest_call(parameters: Parameters) -> MethodCall:
    required = list(filter(is_required, parameters))
    keywords = [each.name for each in required if not each.is_positional]
    return MethodCall(len(positional(required)), tuple(keywords))


def _calls_with_an_option(parameters: Parameters) -> Iterator[MethodCall]:
    smallest = _smallest_call(parameters)
    for each in parameters:
        if each.is_keyword and not is_required(each):
            yield MethodCall(smallest.positional, (*smallest.keywords, each.name))
