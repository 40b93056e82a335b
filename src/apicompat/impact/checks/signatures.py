"""The signatures that a call goes through in each version, and the verdict over all of them."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace

from apicompat.impact import rules
from apicompat.impact.checks.arguments import find_break, find_doubts
from apicompat.impact.fixing.respelling import Respelling, respell
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import Access, LibraryObject
from apicompat.impact.library.rebinding import ArgumentKey, Arguments, Rebinding, attempt, rebind
from apicompat.model.api import ApiObject, Class, Function, Parameter
from apicompat.model.findings import Finding, Subject
from apicompat.resolve.binding import Parameters, as_called, is_bare
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted

Forms = list[Parameters]  # one for each overload; none if the signature is unknown

_TAKES_ANYTHING = (Parameter("args", "var_positional"), Parameter("kwargs", "var_keyword"))


@functools.lru_cache(maxsize=4096)  # callers make the same call again and again
def check_arguments(
    library: Library, callee: LibraryObject, arguments: Arguments
) -> list[tuple[Finding, Respelling]]:
    """Each finding, with the keywords that would fix it if any would."""
    path = callee.path.removesuffix(".__init__")
    renames = library.replacements.renamed_parameters(callee.old)
    doubts: list[tuple[Finding, Respelling]] = []
    for old_forms, new_forms in _changed_functions(library, callee):
        if not new_forms:
            message = "can't tell whether this call breaks: the new signature is unknown"
            return [(rules.USE_UNDECIDED.finding(path, message, Subject("signature")), {})]
        olds = _that_take(arguments, old_forms or [_TAKES_ANYTHING])
        news = _that_take(arguments, new_forms)
        calls = (rebind(arguments, old, new, renames) for old in olds for new in news)
        working = next((call for call in calls if not find_break(path, call)), None)
        if working is None:
            broken = rebind(arguments, olds[0], news[0], renames)
            return [_with_its_fix(path, broken, is_overloaded=len(olds) * len(new_forms) > 1)]
        doubts += [(each, {}) for each in find_doubts(library.versions, path, working)]
    return doubts


def _that_take(arguments: Arguments, forms: Forms) -> Forms:
    """The overloads that fit, if any does."""
    return [each for each in forms if not attempt(arguments, each).rejection] or forms


def _with_its_fix(path: str, call: Rebinding, is_overloaded: bool) -> tuple[Finding, Respelling]:
    finding = find_break(path, call)
    assert finding is not None
    if is_overloaded:
        return finding, {}  # a fix would be a guess
    return finding, respell(call)


def check_deprecated_arguments(
    library: Library, callee: LibraryObject, arguments: Arguments
) -> Finding | None:
    before = _deprecated_parameters(library.old.view, callee.old)
    newly = _deprecated_parameters(library.new.view, callee.new) - before
    if not newly:
        return None
    passed: dict[ArgumentKey, Parameter] = {}
    for forms in _functions(library.new.view, callee.new, callee.access).values():
        for parameters in forms:
            passed |= attempt(arguments, parameters).fed
    names = []
    for key, parameter in passed.items():
        if parameter.name in newly:
            names.append(key if isinstance(key, str) else parameter.name)
    if not names:
        return None
    message = f"passing {quoted(names)} is now deprecated"
    return rules.USE_DEPRECATED.finding(callee.path, message, Subject("parameter", tuple(names)))


def _deprecated_parameters(view: View, callee: ApiObject | None) -> set[str]:
    if isinstance(callee, Class):
        functions = [each.function for each in constructors_of(view, callee)]
        return {name for function in functions for name in function.deprecated_args}
    if isinstance(callee, Function):
        return set(callee.deprecated_args)
    return set()


def _changed_functions(library: Library, callee: LibraryObject) -> Iterator[tuple[Forms, Forms]]:
    old = _functions(library.old.view, callee.old, callee.access)
    if not old:
        return
    first = next(iter(old.values()))  # `__new__` may have taken over from `__init__`
    for name, new_forms in _functions(library.new.view, callee.new, callee.access).items():
        old_forms = old.get(name, first)
        if old_forms != new_forms:
            yield old_forms, new_forms


def _functions(view: View, callee: ApiObject | None, access: Access) -> dict[str, Forms]:
    """Each function that the call goes through, with the forms that it takes."""
    if isinstance(callee, Function):
        return {"": _forms(callee, access)}
    if not isinstance(callee, Class):
        return {}
    functions = {}
    for constructor in constructors_of(view, callee):
        method = replace(constructor.function, method_kind="instance")
        functions[method.name] = _forms(method, "instance")
    return functions


def _forms(function: Function, access: Access) -> Forms:
    """What runs, unless that tells nothing and the overloads do."""
    forms: Forms = []
    for signature in filter(None, (function.met_signature, *function.overloads)):
        parameters = as_called(function, signature, is_method=access != "module")
        if function.method_kind == "instance" and access == "class":
            parameters = (Parameter("self", "positional_only"), *parameters)
        forms.append(parameters)
    if function.signature is None or not function.overloads:
        return forms
    implementation, *overloads = forms
    if is_bare(implementation):
        return overloads
    return [implementation]
