"""Overloads: every call that one of the old ones promised must still be taken, and typed alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Function, Signature
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.types import ANY, Type, union_of
from apicompat.model.values import UNKNOWN
from apicompat.resolve.binding import Call, Parameters, bind, call_shapes
from apicompat.rules.backstop import unclaimed
from apicompat.rules.pair import Pair, Setting
from apicompat.rules.signatures import called_parameters, compare_default

OVERLOAD_CALL_REMOVED = Rule(
    "overload-call-removed",
    BREAKING,
    "A call shape that an overload promised is taken by none that remains.",
    "Keep the overload, marked with `@deprecated`.",
)
OVERLOAD_NARROWED = Rule(
    "overload-narrowed",
    WARNING,
    "The call still binds, but a type checker may reject its arguments or its use of the result.",
    "Keep an overload for the old types.",
)
OVERLOAD_ADDED = Rule(
    "overload-added", COMPATIBLE, "The overloads take all that they did, or more."
)


class _Form(NamedTuple):
    """An overload or an implementation, with the parameters that a caller fills."""

    signature: Signature
    parameters: Parameters

    def takes(self, call: Call) -> bool:
        return bind(self.parameters, len(call.positional), call.keywords).error is None

    def types_of(self, call: Call) -> dict[int | str, Type | None]:
        fed = bind(self.parameters, len(call.positional), call.keywords).fed
        return {argument: parameter.annotation for argument, parameter in fed.items()}


class _Forms(NamedTuple):
    promised: list[_Form]  # the overloads, or else the implementation
    body: _Form | None

    def runs(self, call: Call) -> bool:
        return self.body is None or self.body.takes(call)


def compare_overloads(pair: Pair[Function]) -> Iterator[Finding]:
    old, new = pair.old.overloads, pair.new.overloads
    if old == new and pair.old.signature == pair.new.signature:
        return
    is_reordered = old != new and len(old) == len(new) and set(old) == set(new)
    if not is_reordered:  # the first that fits wins, and no rule can tell what that does
        pair.claim("overloads")
    findings = [*_compare_promises(pair), *_compare_twins(pair)]
    yield from findings
    if old != new and not findings and not is_reordered:
        message = "the overloads changed, and still take every old call"
        yield OVERLOAD_ADDED.finding(pair.path, message, Subject("overloads"))


def _forms(pair: Pair[Function], function: Function, *, is_old: bool) -> _Forms:
    forms = [_Form(each, called_parameters(pair, each, is_old=is_old)) for each in function.forms]
    if function.signature is None:
        return _Forms(forms, None)
    return _Forms(forms[1:] or forms, forms[0])


def _compare_promises(pair: Pair[Function]) -> Iterator[Finding]:
    old = _forms(pair, pair.old, is_old=True)
    new = _forms(pair, pair.new, is_old=False)
    narrowed = None
    for form in old.promised:
        if form in new.promised and old.body == new.body:
            continue
        calls = list(filter(old.runs, call_shapes(form.parameters)))
        if refused := _first_refused(calls, new, was_overloaded=bool(pair.old.overloads)):
            yield _call_removed(pair.setting, form, refused)
        elif not narrowed and not _keeps_types(pair.setting, form, calls, new):
            narrowed = form.signature
    if narrowed:
        message = f"no overload keeps the types of {narrowed}"
        yield OVERLOAD_NARROWED.finding(pair.path, message, Subject("overload", old=str(narrowed)))


def _first_refused(calls: list[Call], new: _Forms, *, was_overloaded: bool) -> Call | None:
    """A call of a function that had no overloads is only refused if it no longer runs."""
    must_be_promised = was_overloaded or new.body is None
    for call in calls:
        is_promised = any(form.takes(call) for form in new.promised)
        if not new.runs(call) or (must_be_promised and not is_promised):
            return call
    return None


def _call_removed(setting: Setting, form: _Form, call: Call) -> Finding:
    message = f"no overload takes this call of {form.signature} any more"
    subject = Subject("overload", old=str(form.signature))
    example = call.spelled(setting.path, setting.receiver)
    return OVERLOAD_CALL_REMOVED.finding(setting.path, message, subject, example)


def _keeps_types(setting: Setting, form: _Form, calls: list[Call], new: _Forms) -> bool:
    for call in calls:
        takers = [each for each in new.promised if each.takes(call)]
        if not _is_typed_alike(setting, form, call, takers):
            return False
    return True


def _is_typed_alike(setting: Setting, form: _Form, call: Call, takers: list[_Form]) -> bool:
    """Whether the takers, between them, accept the call's types and give its result."""
    meant = form.types_of(call)
    variables = form.signature.type_parameters
    partly_taken: dict[int | str, list[Type]] = {}  # a union may be split over several overloads
    for taker in takers:
        types = setting.types.with_variables(variables, taker.signature.type_parameters)
        gives_result = types.promises(form.signature.returns, taker.signature.returns)
        if not gives_result and not setting.is_constructor:
            continue
        taken = taker.types_of(call)
        refused = [each for each in meant if not types.accepts(meant[each], taken[each])]
        if not refused:
            return True
        if len(refused) == 1:
            partly_taken.setdefault(refused[0], []).append(taken[refused[0]] or ANY)
    types = setting.types.with_variables(variables, ())
    return any(types.accepts(meant[each], union_of(parts)) for each, parts in partly_taken.items())


def _compare_twins(pair: Pair[Function]) -> Iterator[Finding]:
    """An overload that takes the same arguments as before may still differ in other facts."""
    twins = {_arguments(each): each for each in pair.new.overloads}
    for old in pair.old.overloads:
        new = twins.get(_arguments(old))
        if new is None or old in pair.new.overloads:
            continue
        signatures = pair.part(old, new)
        signatures.claim("parameters", "returns", "type_parameters")
        yield from unclaimed(signatures, ("overload",))
        for before, after in zip(old.parameters, new.parameters, strict=True):
            parameters = pair.part(before, after)
            if pair.new.signature and UNKNOWN in (before.default, after.default):
                parameters.claim("default")  # it stands for the implementation's
            else:
                yield from compare_default(parameters)
            yield from unclaimed(parameters, ("overload", before.name))


def _arguments(overload: Signature) -> tuple[object, ...]:
    return tuple((each.name, each.kind, each.annotation) for each in overload.parameters)
