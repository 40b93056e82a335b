"""What happens to one call of the library's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import libcst as cst

from apicompat.impact import rules
from apicompat.impact.arguments import Arguments, CallCheck, Respelling
from apicompat.impact.change import Change
from apicompat.impact.library import Library, Ref
from apicompat.impact.tree import dotted
from apicompat.model.api import ApiObject, Class, Function, Parameter
from apicompat.resolve.binding import as_called, is_bare
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.results import CallResult, keeps_result, result_of
from apicompat.resolve.view import View

Parameters = tuple[Parameter, ...]
Verdict = tuple[Change, Respelling | None]


def arguments_of(call: cst.Call) -> tuple[Arguments, bool]:
    """The arguments, and whether each is written on its own, outside a starred literal."""
    count, keywords, has_args, has_kwargs, are_plain = 0, [], False, False, True
    for argument in call.args:
        if argument.keyword:
            keywords.append(argument.keyword.value)
        elif argument.star == "**":
            keys = _literal_keys(argument.value)
            keywords += keys or ()
            has_kwargs, are_plain = has_kwargs or keys is None, are_plain and keys is None
        elif not argument.star:
            count += not has_args
        elif isinstance(items := argument.value, cst.List | cst.Tuple) and not has_args:
            has_args = not all(isinstance(each, cst.Element) for each in items.elements)
            count, are_plain = count + (0 if has_args else len(items.elements)), False
        else:
            has_args = True
    return Arguments(count, tuple(keywords), has_args, has_kwargs), are_plain


def _literal_keys(node: cst.BaseExpression) -> list[str] | None:
    keys: list[object] = [None]
    if isinstance(node, cst.Dict):
        keys = [
            getattr(getattr(each, "key", None), "evaluated_value", None) for each in node.elements
        ]
    elif isinstance(node, cst.Call) and dotted(node.func) == "dict":
        keys = [each.keyword and each.keyword.value for each in node.args]
    return [str(each) for each in keys] if all(isinstance(each, str) for each in keys) else None


def judge_arguments(library: Library, callee: Ref, call: Arguments) -> Iterator[Verdict]:
    before = _functions(library.old, callee.old, callee)
    told = {
        path.rpartition(".")[2]: name.rpartition(".")[2]
        for path, name in library.renames.items()
        if (found := library.old.resolve(path.rpartition(".")[0])) and found.object is callee.old
    }
    for name, new_forms in _functions(library.new, callee.new, callee).items() if before else ():
        old_forms = before.get(name, next(iter(before.values())))
        if old_forms == new_forms:
            continue
        if not new_forms:
            yield (
                Change(
                    rules.USE_UNDECIDED,
                    "can't tell whether this call breaks: the new signature is unknown",
                ),
                None,
            )
            return
        checks = [
            CallCheck(old, new, call, told) for old in old_forms or [_ANYTHING] for new in new_forms
        ]
        checks = [each for each in checks if not each.before.error] or checks
        if working := next((each for each in checks if each.fault() is None), None):
            yield from ((change, None) for change in working.doubts(library.versions.same))
        elif fault := checks[0].fault():
            yield fault, checks[0].respelling() if len(checks) == 1 else None
            return


_ANYTHING = (Parameter("args", "var_positional"), Parameter("kwargs", "var_keyword"))


def _functions(view: View, thing: ApiObject | None, callee: Ref) -> dict[str, list[Parameters]]:
    """Each function that the call goes through, with the forms that it takes."""
    if isinstance(thing, Class):
        members = [each.function for each in constructors_of(view, thing)]
        return {
            each.name: _forms(replace(each, method_kind="instance"), "instance")
            for each in members
            if isinstance(each, Function)
        }
    return {"": _forms(thing, callee.access)} if isinstance(thing, Function) else {}


def _forms(function: Function, access: str) -> list[Parameters]:
    """What runs, unless that tells nothing and the overloads do."""
    forms = []
    for signature in function.forms:
        parameters = as_called(function, signature, is_method=access != "module")
        if function.method_kind == "instance" and access == "class":
            parameters = (Parameter("self", "positional_only"), *parameters)
        forms.append(parameters)
    if function.signature and function.overloads:
        return forms[1:] if is_bare(forms[0]) else forms[:1]
    return forms


def judge_result(library: Library, callee: Ref, usage: str) -> Change | None:
    """`usage` is what the caller takes the result for."""
    old, new = callee.old, callee.new
    if not (isinstance(old, Function) and isinstance(new, Function)):
        return None
    is_kept = keeps_result(library.new, old, new)
    before, after = result_of(old), result_of(new)
    message = f"a call now gives {after}, not {before}"
    if is_kept or usage == after:
        return None
    if after == CallResult.PLAIN and usage in ("nothing", "a generator", CallResult.PLAIN):
        return None
    may_work = (
        "a generator" in (before, after)
        and CallResult.PLAIN in (before, after)
        and usage == "anything"
    )
    if is_kept is None or may_work:
        return Change(rules.USE_UNDECIDED, f"{message}; can't tell whether that works here")
    advice = {after: ": `await` is missing", usage: ": it can't be awaited"}.get("a coroutine", "")
    return Change(rules.RESULT_MISUSED, message + advice)
