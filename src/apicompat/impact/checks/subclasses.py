"""Callers' classes that derive from the library's: what they now lack, and their overrides."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from apicompat.impact import rules
from apicompat.impact.callers import Callers
from apicompat.impact.checks.uses import Uses
from apicompat.impact.index import decorator_names
from apicompat.impact.inference import lineage_of
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Ancestor, OwnClass
from apicompat.model.api import ApiObject, Class, Function, Parameter, call_pattern
from apicompat.model.findings import Finding, Subject, doubted
from apicompat.model.insides import MethodCall
from apicompat.model.values import UNKNOWN
from apicompat.resolve.binding import (
    CONSTRUCTORS,
    Parameters,
    as_called,
    bind,
    is_required,
    positional,
    smallest_call,
)
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted
from apicompat.source.syntax import FunctionNode, parameters_in

_KEEP_THE_SIGNATURE = {"abstractmethod", "classmethod", "final", "override", "staticmethod"}


def check_completeness(callers: Callers, node: ast.ClassDef, uses: Uses) -> None:
    """For a class that could be instantiated, and now lacks an abstract member."""
    lineage = lineage_of(callers, OwnClass(node))
    lacked = _undefined(callers, lineage, callers.library.old.view, lambda base: base.old)
    lacks = _undefined(callers, lineage, callers.library.new.view, lambda base: base.new)
    if lacked or not lacks or _is_meant_to_be_abstract(callers, node):
        return
    members = sorted(lacks)
    base = lacks[members[0]]
    path = f"{base.path}.{members[0]}"
    message = f"{node.name} must now define {quoted(members)}"
    subject = Subject("subclass", (node.name, *members))
    follows_unseen_base = None in lineage[: lineage.index(base)]
    if follows_unseen_base:
        finding = rules.USE_UNDECIDED.finding(path, f"{message}, unless another base does", subject)
    else:
        finding = rules.SUBCLASS_INCOMPLETE.finding(path, message, subject)
    uses.add(node, finding, errors=())


def _undefined(
    callers: Callers,
    lineage: Sequence[Ancestor | None],
    view: View,
    in_view: Callable[[LibraryObject], ApiObject | None],
) -> dict[str, LibraryObject]:
    """The abstract members that nothing earlier in the lineage defines, each with its base."""
    undefined: dict[str, LibraryObject] = {}
    defined: set[str] = set()
    for base in lineage:
        if isinstance(base, ast.ClassDef):
            defined.update(callers.code.bindings[base])
        elif base and isinstance(cls := in_view(base), Class):
            undefined |= dict.fromkeys(abstract_members(view, cls) - defined, base)
            defined.update(view.members(cls))
    return undefined


def _is_meant_to_be_abstract(callers: Callers, cls: ast.ClassDef) -> bool:
    """It declares abstract methods, or the callers derive from it and never call it."""
    for method in cls.body:
        if isinstance(method, FunctionNode) and "abstractmethod" in decorator_names(method):
            return True
    return cls.name in callers.code.base_names and cls.name not in callers.code.called_names


def abstract_members(view: View, cls: ApiObject | None) -> set[str]:
    if not isinstance(cls, Class):
        return set()
    return {name for name, each in view.members(cls).items() if each.member.is_abstract}


# Overrides that no longer take what the library passes


def check_overrides(callers: Callers, cls: ast.ClassDef, uses: Uses) -> None:
    lineage = lineage_of(callers, OwnClass(cls))
    bases = [each for each in lineage if isinstance(each, LibraryObject)]
    if not bases:
        return
    for name, bindings in callers.code.bindings[cls].items():
        method = bindings[-1]
        if name in CONSTRUCTORS or not isinstance(method, FunctionNode):
            continue
        inherited = (callers.library.member(base, name) for base in bases)
        overridden = next(filter(None, inherited), None)
        if overridden and decorator_names(method) <= _KEEP_THE_SIGNATURE:
            finding = _check_override(callers.library, overridden, _takes(method))
            uses.add(method, finding, errors=())


def _takes(method: FunctionNode) -> Parameters:
    parameters = parameters_of(method.args)
    if "staticmethod" in decorator_names(method) or not positional(parameters):
        return parameters
    return parameters[1:]


def parameters_of(written: ast.arguments) -> list[Parameter]:
    """Of a default they tell only that there is one."""
    return [
        Parameter(node.arg, kind, UNKNOWN if default else None)
        for node, kind, default in parameters_in(written)
    ]


def _check_override(library: Library, base: LibraryObject, takes: Parameters) -> Finding | None:
    old = _signature(base.old)
    new = _signature(base.new)
    if old is None or new is None or base.is_gone or call_pattern(old) == call_pattern(new):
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
    subject = Subject("override", (base.name,))
    return rules.OVERRIDE_REJECTS_CALL.finding(base.path, message, subject)


def _signature(member: object) -> Parameters | None:
    if not isinstance(member, Function) or member.signature is None:
        return None
    return as_called(member, member.signature, is_method=True)


def _binds(parameters: Parameters, call: MethodCall) -> bool:
    return bind(parameters, call.positional, call.keywords).error is None


def _fills_only_named(parameters: Parameters, call: MethodCall) -> bool:
    """What `**kwargs` takes may well be meant for another class's method of the same name."""
    fed = bind(parameters, call.positional, call.keywords).fed
    return not any(each.is_variadic for each in fed.values())


def _smallest_call(parameters: Parameters) -> MethodCall:
    call = smallest_call(parameters)
    return MethodCall(len(call.positional), call.keywords)


def _calls_with_an_option(parameters: Parameters) -> Iterator[MethodCall]:
    smallest = _smallest_call(parameters)
    for each in parameters:
        if each.is_keyword and not is_required(each):
            yield MethodCall(smallest.positional, (*smallest.keywords, each.name))
