"""Overloads: every call that one of the old ones promised must still be taken, and typed alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Function, Signature
from apicompat.model.findings import (
    BREAKING,
    COMPATIBLE,
    WARNING,
    Finding,
    Rule,
    Subject,
    as_compatible,
    doubted,
    worst_first,
)
from apicompat.model.types import ANY, NONE_TYPE, LiteralType, Type, alternatives, union_of
from apicompat.model.values import UNKNOWN
from apicompat.resolve.binding import BoundCall, Call, Parameters, bind, call_shapes, is_required
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.wording import shortened
from apicompat.rules.annotations import compare_parameter_type
from apicompat.rules.pair import Pair, Setting, unclaimed
from apicompat.rules.signatures import (
    ONLY_THE_STUB,
    PRIVATE_BY_NAME,
    called_parameters,
    compare_default,
    has_names_from_stub,
    is_nameless,
    is_private,
    outline,
)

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

_LONGEST_SHOWN = 160


_Key = tuple[str, Type]  # a parameter's name, and a literal that it takes


class _Form(NamedTuple):
    """An overload or an implementation, with the parameters that a caller fills."""

    signature: Signature
    parameters: Parameters

    def bind(self, call: Call) -> BoundCall:
        return bind(self.parameters, len(call.positional), call.keywords)

    def takes(self, call: Call) -> bool:
        return self.bind(call).error is None

    def takes_by_name(self, call: Call) -> bool:
        """Behind `*args`, the body alone knows which calls it serves."""
        return self.takes(call) and not any(each.is_variadic for each in self.parameters)

    def types_of(self, call: Call) -> dict[int | str, Type | None]:
        return {argument: each.annotation for argument, each in self.bind(call).fed.items()}


class _Forms:
    """A generated client may have hundreds, told apart by a `Literal` in first place."""

    def __init__(self, promised: list[_Form], body: _Form | None) -> None:
        self.promised = promised  # the overloads, or else the implementation
        self.body = body
        self._places_by_key: dict[_Key, list[int]] = {}
        self._places_without_key: list[int] = []
        for place, form in enumerate(promised):
            keys = _keys_of(form)
            if not keys:
                self._places_without_key.append(place)
            for key in keys:
                self._places_by_key.setdefault(key, []).append(place)
        self._first_names = {name for name, _ in self._places_by_key}

    def runs(self, call: Call) -> bool:
        return self.body is None or self.body.takes(call)

    def rivals_of(self, form: _Form) -> list[_Form]:
        """In order, less those whose first parameter takes none of the form's literals."""
        keys = _keys_of(form)
        if not keys or self._first_names - {keys[0][0]}:
            return self.promised
        places = set(self._places_without_key)
        for key in keys:
            places.update(self._places_by_key.get(key, ()))
        return [self.promised[place] for place in sorted(places)]


def _keys_of(form: _Form) -> list[_Key]:
    """Empty unless every call fills its first parameter, and with one of these literals."""
    if not form.parameters:
        return []
    first = form.parameters[0]
    if first.annotation is None or not first.is_positional or not is_required(first):
        return []
    literals = alternatives(first.annotation)
    if not all(isinstance(each, LiteralType) for each in literals):
        return []
    return [(first.name, each) for each in literals]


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
    removals = []
    for place, form in _forms_in_doubt(old, new):
        taken = []
        refusals: list[Finding] = []
        for call in filter(old.runs, call_shapes(form.parameters)):
            if _is_taken(call, new, pair):
                taken.append(call)
                continue
            refusals.append(_call_removed(pair, form, call, new))
            if refusals[-1].severity is BREAKING:
                break
        removals += worst_first(refusals)[:1]
        if not narrowed and not _keeps_types(pair.setting, old.promised[: place + 1], taken, new):
            narrowed = form.signature
    removals = worst_first(removals)
    yield from [each for each in removals if each.severity is BREAKING] or removals[:1]
    if narrowed and all(each.severity is COMPATIBLE for each in removals):
        message = f"no overload keeps the types of {shortened(narrowed, _LONGEST_SHOWN)}"
        yield OVERLOAD_NARROWED.finding(pair.path, message, Subject("overload", old=str(narrowed)))


def _forms_in_doubt(old: _Forms, new: _Forms) -> Iterator[tuple[int, _Form]]:
    """The old ones from the first change on, since a type checker tries them in order."""
    seen = set()
    is_same_so_far = old.body == new.body
    for place, form in enumerate(old.promised):
        is_same_so_far = is_same_so_far and [form] == new.promised[place : place + 1]
        if form not in seen and not is_same_so_far:
            yield place, form
        seen.add(form)


def _call_removed(pair: Pair[Function], form: _Form, call: Call, new: _Forms) -> Finding:
    message = f"no overload takes this call of {shortened(form.signature, _LONGEST_SHOWN)} any more"
    subject = Subject("overload", old=str(form.signature))
    example = call.spelled(pair.path, pair.setting.receiver)
    removal = OVERLOAD_CALL_REMOVED.finding(pair.path, message, subject, example)
    parameters = (*form.parameters, *(pair.old.signature or form.signature).parameters)
    optional = {each.name for each in parameters if each.default is not None}
    if any(map(is_private, optional.intersection([*call.positional[-1:], *call.keywords]))):
        return as_compatible(doubted(removal, PRIVATE_BY_NAME))
    if new.body and new.body.takes_by_name(call):
        return doubted(removal, "it still runs, and only a type checker refuses it")
    by_position = Call((*call.positional, *call.keywords[:1]), call.keywords[1:])
    if has_names_from_stub(pair) and any(each.takes(by_position) for each in new.promised):
        removal = doubted(removal, ONLY_THE_STUB)
        places = [len(call.positional)]
        is_corrected = all(is_nameless(each.parameters, places) for each in new.promised)
        return as_compatible(removal) if is_corrected and pair.old.names_from_stub else removal
    return removal


def _is_taken(call: Call, new: _Forms, pair: Pair[Function]) -> bool:
    """A call of a function that had no overloads is only refused if it no longer runs."""
    if pair.old.overloads or new.body is None:
        return new.runs(call) and any(form.takes(call) for form in new.promised)
    return new.runs(call)


def _keeps_types(setting: Setting, tried: list[_Form], calls: list[Call], new: _Forms) -> bool:
    """For the last of the forms that a type checker has tried."""
    form = tried[-1]
    if not any([form.signature.returns, *(each.annotation for each in form.parameters)]):
        return True  # it promised none
    rivals = new.rivals_of(form)
    for call in calls:
        takers = [each for each in rivals if each.takes(call)]
        if not _is_typed_alike(setting, form, call, takers):
            return False
        if _is_shadowed(setting, call, tried, takers):
            return False
    return True


def _is_shadowed(setting: Setting, call: Call, tried: list[_Form], takers: list[_Form]) -> bool:
    """Whether the last tried form's types now meet a new kind of result first."""
    if setting.is_constructor:
        return False
    meant = tried[-1].types_of(call)
    for taker in takers:
        types = _types_between(setting, tried[-1], taker)
        taken = taker.types_of(call)
        takes_all = all(types.accepts(meant[each], taken[each]) for each in meant)
        takes_some = all(types.promises(meant[each], taken[each]) for each in meant)
        if not takes_all and not takes_some:
            continue
        if not any(_gives_result(setting, each, taker, call) for each in reversed(tried)):
            return True
        if takes_all:
            break
    return False


def _types_between(setting: Setting, form: _Form, taker: _Form) -> TypeJudge:
    old, new = form.signature.type_parameters, taker.signature.type_parameters
    return setting.types.with_variables(old, new)


def _gives_result(setting: Setting, form: _Form, taker: _Form, call: Call) -> bool:
    old, new = form.signature.returns, taker.signature.returns
    if old == NONE_TYPE or new == ANY:
        return True
    meant, taken = form.types_of(call), taker.types_of(call)
    types = _types_between(setting, form, taker)
    types = types.with_arguments((meant.get(each), taken[each]) for each in taken)
    return bool(types.promises(old, new))


def _is_typed_alike(setting: Setting, form: _Form, call: Call, takers: list[_Form]) -> bool:
    """Whether the takers, between them, accept the call's types and give its result."""
    meant = form.types_of(call)
    partly_taken: dict[int | str, list[Type]] = {}  # a union may be split over several overloads
    for taker in takers:
        if not _gives_result(setting, form, taker, call) and not setting.is_constructor:
            continue
        types = _types_between(setting, form, taker)
        taken = taker.types_of(call)
        refused = [each for each in meant if not types.accepts(meant[each], taken[each])]
        if not refused:
            return True
        if len(refused) == 1:
            partly_taken.setdefault(refused[0], []).append(taken[refused[0]] or ANY)
    variables = [variable for each in takers for variable in each.signature.type_parameters]
    types = setting.types.with_variables(form.signature.type_parameters, variables)
    return any(types.accepts(meant[each], union_of(parts)) for each, parts in partly_taken.items())


def _compare_twins(pair: Pair[Function]) -> Iterator[Finding]:
    """An overload that takes the same arguments as before may still differ in other facts."""
    for old, new in _twins(pair.old.overloads, pair.new.overloads):
        called = called_parameters(pair, old, is_old=True)
        signatures = pair.part(old, new)
        signatures.claim("parameters", "returns", "type_parameters")
        yield from unclaimed(signatures, ("overload",))
        for before, after in zip(old.parameters, new.parameters, strict=True):
            parameters = pair.part(before, after)
            if any(each.name == before.name for each in called):
                parameters.claim("annotation")  # it was judged call by call
            else:
                yield from compare_parameter_type(parameters)  # of `self`, which no call passes
            if pair.new.signature and UNKNOWN in (before.default, after.default):
                parameters.claim("default")  # it stands for the implementation's
            else:
                yield from compare_default(parameters)
            yield from unclaimed(parameters, ("overload", before.name))


def _twins(
    old: tuple[Signature, ...], new: tuple[Signature, ...]
) -> Iterator[tuple[Signature, Signature]]:
    """Each changed overload with its successor: by their types, or else by their place."""
    by_arguments = {_arguments(each): each for each in new}
    unchanged = set(new)
    for place, overload in enumerate(old):
        if overload in unchanged:
            continue
        if twin := by_arguments.get(_arguments(overload)):
            yield overload, twin
        elif len(old) == len(new) and outline(overload) == outline(new[place]):
            yield overload, new[place]


def _arguments(overload: Signature) -> tuple[object, ...]:
    return tuple((each.name, each.kind, each.annotation) for each in overload.parameters)
