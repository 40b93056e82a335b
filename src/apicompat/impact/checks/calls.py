"""Checking a caller's calls and decorators, against each signature that they go through."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from dataclasses import replace

from apicompat.impact import rules
from apicompat.impact.callers import Callers
from apicompat.impact.checks.arguments import Arguments, find_break, find_doubts, rebind, respell
from apicompat.impact.checks.subclasses import abstract_members
from apicompat.impact.checks.uses import TYPE_ERROR, OtherUsage, Usage, Uses, usage_of
from apicompat.impact.fixes import ArgumentKey, Respell, Respelling
from apicompat.impact.inference import lineage_of, meaning_of, member_of
from apicompat.impact.library import Access, Library, LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, is_plain_object
from apicompat.model.api import ApiObject, Class, Function, Parameter
from apicompat.model.findings import BREAKING, Finding, Subject
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve.binding import Parameters, as_called, is_bare
from apicompat.resolve.callables import CallResult, constructors_of, keeps_result, result_of
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted
from apicompat.source.syntax import FunctionNode, last_name

_Forms = list[Parameters]  # one for each overload; none if the signature is unknown

_TAKES_ANYTHING = (Parameter("args", "var_positional"), Parameter("kwargs", "var_keyword"))
_FINE_FOR_A_PLAIN_VALUE = (OtherUsage.DISCARDED, CallResult.GENERATOR, CallResult.PLAIN)


def check_call(callers: Callers, node: ast.Call, uses: Uses) -> None:
    if last_name(node.func) == "partial":
        _check_partial(callers, node, uses)
    meaning = meaning_of(callers, node.func)
    if callee := _callee(callers, meaning):
        _check_arguments(callers, node, callee, uses)
        finding = _check_result(callers.library, callee, usage_of(callers.code, node))
        uses.add(node, finding, TYPE_ERROR)
    if isinstance(meaning, LibraryObject):
        uses.add(node, _check_abstractness(callers.library, meaning), TYPE_ERROR)


def check_decorators(callers: Callers, node: FunctionNode | ast.ClassDef, uses: Uses) -> None:
    for decorator in node.decorator_list:
        if callee := _callee(callers, meaning_of(callers, decorator)):
            for finding, _ in _findings_about(callers.library, callee, Arguments(positional=1)):
                uses.add(decorator, finding, TYPE_ERROR)


def _check_partial(callers: Callers, node: ast.Call, uses: Uses) -> None:
    """The later call may add any arguments, so only what is certain to break counts."""
    given = arguments_of(node)
    if not given.positional or isinstance(node.args[0], ast.Starred):
        return
    callee = _callee(callers, meaning_of(callers, node.args[0]))
    if callee is None:
        return
    arguments = Arguments(given.positional - 1, given.keywords, has_args=True, has_kwargs=True)
    for finding, _ in _findings_about(callers.library, callee, arguments):
        if finding.severity is BREAKING:
            uses.add(node, finding, TYPE_ERROR)


def _check_arguments(callers: Callers, node: ast.Call, callee: LibraryObject, uses: Uses) -> None:
    arguments = arguments_of(node)
    uses.add(node, _check_deprecated_arguments(callers.library, callee, arguments), TYPE_ERROR)
    for finding, respelling in _findings_about(callers.library, callee, arguments):
        fix = []
        if respelling and not unpacks_a_literal(node):
            fix = [Respell(node, respelling)]
        uses.add(node, finding, TYPE_ERROR, fix)


def _callee(callers: Callers, meaning: Meaning) -> LibraryObject | None:
    """The library's function or class that gets the call's arguments."""
    if isinstance(meaning, OwnClass) and not meaning.is_instance:
        return _constructed_base(callers, meaning)
    if is_plain_object(meaning):
        meaning = member_of(callers, meaning, "__call__")
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Function | Class):
        return meaning
    return None


def _constructed_base(callers: Callers, own: OwnClass) -> LibraryObject | None:
    """The base whose constructor gets the arguments of a call of this class."""
    adds_fields = False
    for base in lineage_of(callers, own):
        if not isinstance(base, ast.ClassDef):
            if adds_fields and _is_record(base):
                return None
            return base
        members = callers.code.bindings[base]
        if base.decorator_list or members.keys() & {"__init__", "__new__"}:
            return None
        if callers.code.in_scope(base, ast.AnnAssign):
            adds_fields = True
    return None


def _is_record(base: LibraryObject | None) -> bool:
    """Whether its constructor is made from fields, a subclass's among them."""
    return base is not None and isinstance(base.old, Class) and bool(base.old.form)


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


# The arguments that a call passes


def arguments_of(call: ast.Call) -> Arguments:
    """What a starred literal holds counts as if it were written out."""
    count, has_args = _count_positional(call)
    keywords = []
    has_kwargs = False
    for keyword in call.keywords:
        if keyword.arg:
            keywords.append(keyword.arg)
        elif (keys := _literal_keys(keyword.value)) is not None:
            keywords += keys
        else:
            has_kwargs = True
    return Arguments(count, tuple(keywords), has_args, has_kwargs)


def _count_positional(call: ast.Call) -> tuple[int, bool]:
    """How many have a known position, and whether an unknown number follow them."""
    count = 0
    for argument in call.args:
        if not isinstance(argument, ast.Starred):
            count += 1
        elif (length := _literal_length(argument.value)) is not None:
            count += length
        else:
            return count, True
    return count, False


def unpacks_a_literal(call: ast.Call) -> bool:
    """Then some arguments are not written on their own, where a fix could reach them."""
    starred = [each.value for each in call.args if isinstance(each, ast.Starred)]
    if starred and isinstance(starred[0], ast.List | ast.Tuple):
        return True  # after any other star, no position is known anyway
    mappings = [each.value for each in call.keywords if each.arg is None]
    return any(_literal_keys(each) is not None for each in mappings)


def _literal_length(node: ast.expr) -> int | None:
    if not isinstance(node, ast.List | ast.Tuple) or ast.Starred in map(type, node.elts):
        return None
    return len(node.elts)


def _literal_keys(node: ast.expr) -> list[str] | None:
    """The keys of `{"a": 1}` or `dict(a=1)`; None unless all are plain to see."""
    keys: list[object]
    match node:
        case ast.Dict(written):
            keys = [getattr(each, "value", None) for each in written]
        case ast.Call(ast.Name("dict"), [], keywords):
            keys = [each.arg for each in keywords]
        case _:
            return None
    names = [each for each in keys if isinstance(each, str)]
    if len(names) < len(keys):
        return None
    return names


# The signatures that it goes through


@functools.lru_cache(maxsize=4096)  # callers make the same call again and again
def _findings_about(
    library: Library, callee: LibraryObject, arguments: Arguments
) -> list[tuple[Finding, Respelling]]:
    """Each finding, with the keywords that would fix it if any would."""
    path = callee.path.removesuffix(".__init__")
    renames = _vouched_renames(library, callee.old)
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
            finding = find_break(path, broken)
            assert finding is not None
            is_overloaded = len(olds) * len(new_forms) > 1  # then a fix would be a guess
            return [(finding, {} if is_overloaded else respell(broken))]
        doubts += [(each, {}) for each in find_doubts(library.versions, path, working)]
    return doubts


def _vouched_renames(library: Library, callee: ApiObject) -> dict[str, str]:
    """The new name that `renames` gives each parameter of an old function or class."""
    names = {}
    for before, after in library.renames.items():
        owner = library.old.view.resolve(parent_of(before))
        if owner and owner.object is callee:
            names[name_of(before)] = name_of(after)
    return names


def _that_take(arguments: Arguments, forms: _Forms) -> _Forms:
    """The overloads that fit, if any does."""
    return [each for each in forms if not arguments.bound_to(each).rejection] or forms


def _check_deprecated_arguments(
    library: Library, callee: LibraryObject, arguments: Arguments
) -> Finding | None:
    before = _deprecated_parameters(library.old.view, callee.old)
    newly = _deprecated_parameters(library.new.view, callee.new) - before
    if not newly:
        return None
    names = []
    for key, parameter in parameters_fed(library, callee, arguments).items():
        if parameter.name in newly:
            names.append(key if isinstance(key, str) else parameter.name)
    if not names:
        return None
    message = f"passing {quoted(names)} is now deprecated"
    return rules.USE_DEPRECATED.finding(callee.path, message, Subject("parameter", tuple(names)))


def parameters_fed(
    library: Library, callee: LibraryObject, arguments: Arguments
) -> dict[ArgumentKey, Parameter]:
    """Where each argument goes in the new version."""
    fed: dict[ArgumentKey, Parameter] = {}
    for forms in _functions(library.new.view, callee.new, callee.access).values():
        for parameters in forms:
            fed |= arguments.bound_to(parameters).fed
    return fed


def _deprecated_parameters(view: View, callee: ApiObject | None) -> set[str]:
    if isinstance(callee, Class):
        functions = [each.function for each in constructors_of(view, callee)]
        return {name for function in functions for name in function.deprecated_args}
    if isinstance(callee, Function):
        return set(callee.deprecated_args)
    return set()


def _changed_functions(library: Library, callee: LibraryObject) -> Iterator[tuple[_Forms, _Forms]]:
    old = _functions(library.old.view, callee.old, callee.access)
    if not old:
        return
    first = next(iter(old.values()))  # `__new__` may have taken over from `__init__`
    for name, new_forms in _functions(library.new.view, callee.new, callee.access).items():
        old_forms = old.get(name, first)
        if old_forms != new_forms:
            yield old_forms, new_forms


def _functions(view: View, callee: ApiObject | None, access: Access) -> dict[str, _Forms]:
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


def _forms(function: Function, access: Access) -> _Forms:
    """What runs, unless that tells nothing and the overloads do."""
    forms: _Forms = []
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
