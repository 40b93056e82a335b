"""Two signatures of one function: each parameter's default and type, and the result's type."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator

from apicompat.model.api import Function, Parameter, Signature, in_order
from apicompat.model.findings import WARNING, Finding, Rule, as_compatible, doubted, with_note
from apicompat.model.values import NONE, UNKNOWN, Value
from apicompat.resolve.binding import (
    Parameters,
    as_called,
    is_operator,
    kept_parameters,
    positional,
    receiver_of,
    renamed_parameters,
    variadic,
)
from apicompat.resolve.callables import result_of
from apicompat.resolve.values import is_empty, is_sentinel, same_value
from apicompat.resolve.wording import change_in_words
from apicompat.rules import calls
from apicompat.rules.annotations import (
    change_of,
    compare_delivered_types,
    compare_parameter_type,
    compare_return_type,
)
from apicompat.rules.deprecations import WAS_DEPRECATED, retire_parameters
from apicompat.rules.pair import Pair, unclaimed

DEFAULT_CHANGED = Rule(
    "default-changed",
    WARNING,
    "Calls that leave the argument out still run, and do something else.",
    "Default to a sentinel for a release, and warn that the value will change.",
)
DEFAULT_UNDECIDED = Rule(
    "default-undecided",
    WARNING,
    "The old default was `...` itself, or a value that the source didn't show, so apicompat can't "
    "tell whether calls that leave the argument out do what they did.",
    "Check by hand that the value is the one that callers got before.",
)
ONLY_THE_STUB = "only the stub of this compiled function gave that name"
PRIVATE_BY_NAME = "by its underscore, no caller should pass it"

_ABOUT_NAMES = (calls.PARAMETER_RENAMED.id, calls.PARAMETER_MADE_POSITIONAL_ONLY.id)
_ABOUT_REMOVAL = (
    calls.PARAMETER_REMOVED.id,
    calls.PARAMETER_RENAMED.id,
    calls.PARAMETER_ABSORBED.id,
    calls.VARIADIC_REMOVED.id,
)
_ABOUT_PLACES = (calls.PARAMETER_MOVED.id, calls.PARAMETER_MADE_KEYWORD_ONLY.id)


def compare_signatures(
    functions: Pair[Function], old: Signature, new: Signature
) -> Iterator[Finding]:
    types = functions.setting.types.with_variables(old.type_parameters, new.type_parameters)
    pair = functions.part(old, new, dataclasses.replace(functions.setting, types=types))
    before = called_parameters(functions, old, is_old=True)
    after = called_parameters(functions, new, is_old=False)
    pair.claim("parameters")
    retirements, after = retire_parameters(functions, before, after)
    yield from retirements
    for finding in pair.comparison.compare_parameters(pair.part(before, after)):
        yield _weighed(finding, functions, before, after)
    yield from _compare_declarations(pair, functions)
    if result_of(functions.old) != result_of(functions.new):
        pair.claim("returns")  # what a call gives is judged as a whole
    elif functions.old.is_context_manager and old.returns != new.returns:
        yield from _compare_entered_types(pair, functions)
    elif functions.setting.is_constructor and old.returns != new.returns:
        pair.excuse("its constructor declares another return type", "returns")
    yield from compare_return_type(pair)
    _claim_type_parameters(pair)
    yield from unclaimed(pair, ("signature",))


def _compare_entered_types(pair: Pair[Signature], functions: Pair[Function]) -> Iterator[Finding]:
    """Under `@contextmanager`, only what is yielded reaches callers."""
    pair.excuse("its generator declares another type, and yields as much", "returns")
    yield from compare_delivered_types(pair, functions.old, functions.new)


def called_parameters(functions: Pair[Function], form: Signature, *, is_old: bool) -> Parameters:
    if is_old:
        return as_called(functions.old, form, is_method=functions.setting.old_class is not None)
    return as_called(functions.new, form, is_method=functions.setting.new_class is not None)


def outline(signature: Signature) -> list[tuple[str, str]]:
    return [(each.name, each.kind) for each in signature.parameters]


def _compare_declarations(pair: Pair[Signature], functions: Pair[Function]) -> Iterator[Finding]:
    """`self` is passed by no call, but a type checker holds callers to its annotation."""
    old = receiver_of(functions.old, pair.old, is_method=pair.setting.old_class is not None)
    new = receiver_of(functions.new, pair.new, is_method=pair.setting.new_class is not None)
    first = 1 if old and new else 0
    if outline(pair.old)[first:] != outline(pair.new)[first:]:
        pair.excuse("its parameters are declared differently, and take the same calls")
    if old is None or new is None or old == new:
        return
    change = "is declared differently" if old.name == new.name else f"is now named {new.name!r}"
    receivers = pair.part(old, new)
    receivers.excuse(f"{old.name!r} {change}, which no call depends on", "kind", "default")
    before, after = functions.old, functions.new
    if before.name == after.name and before.method_kind == after.method_kind:
        yield from compare_parameter_type(receivers)
    else:
        receivers.claim("annotation")  # one is the class, and the other an instance
    yield from unclaimed(receivers, (old.name,))


def _claim_type_parameters(pair: Pair[Signature]) -> None:
    """Bounds are judged where they are used, and variables come and go with the annotations."""
    if pair.old.type_parameters == pair.new.type_parameters:
        return
    has_same_variables = _variables(pair.old) == _variables(pair.new)
    if has_same_variables or _annotations(pair.old) != _annotations(pair.new):
        pair.excuse("its type variables are declared differently", "type_parameters")


def _variables(signature: Signature) -> list[object]:
    return [dataclasses.replace(each, bound=None) for each in signature.type_parameters]


def _annotations(signature: Signature) -> list[object]:
    return [signature.returns, *(each.annotation for each in signature.parameters)]


def compare_parameters(pair: Pair[Parameters]) -> Iterator[Finding]:
    yield from calls.compare_calls(pair)
    successors = kept_parameters(pair.old, pair.new) | renamed_parameters(pair.old, pair.new)
    for old in pair.old:
        new = successors.get(old.name)
        if new is None or (old == new and old.annotation is None):
            continue
        parameters = pair.part(old, new)
        parameters.claim("kind")
        yield from compare_default(parameters)
        yield from compare_parameter_type(parameters)
        yield from unclaimed(parameters, (old.name,))


def compare_default(pair: Pair[Parameter]) -> Iterator[Finding]:
    old, new = pair.old.default, pair.new.default
    name = pair.old.name
    if pair.versions.same(old, new):
        return
    pair.claim("default")
    if old is None or new is None:
        return  # that changes which calls bind
    subject = change_of("default", name, old, new)
    if same_value(pair.versions, old, new):
        pair.excuse(f"the default of {name!r} is spelled differently")
    elif _only_marks_absence(old, new):
        pair.excuse(f"another value now stands for a missing {name!r}")
    elif old == UNKNOWN:
        message = f"the default of {name!r} was ... or not shown by the source, and is now {new}"
        yield DEFAULT_UNDECIDED.finding(pair.path, message, subject)
    else:
        change = change_in_words(old, new)
        if new == UNKNOWN:
            change = f"changed from {old} to one that the source doesn't show"
        message = f"the default of {name!r} {change}"
        yield DEFAULT_CHANGED.finding(pair.path, message, subject)


def _only_marks_absence(old: Value, new: Value) -> bool:
    """With a sentinel, it is the body that decides what a call without the argument does."""
    if is_sentinel(new):
        return True
    if new == NONE:  # which is how a mutable default is got rid of
        return is_sentinel(old) or is_empty(old)
    return is_sentinel(old) and str(new) == "()"


def signatures_met(old: Function, new: Function) -> tuple[Signature, Signature] | None:
    """As callers meet them, where `*args` or `**kwargs` is handed on. None unless both have one."""
    before, after = old.met_signature, new.met_signature
    if before is None or after is None or new.signature is None:
        return None
    if old.forwarded is None and new.forwarded is None:
        return before, after
    if old.forwarded is not None:
        after = _with_what_was_unknown(before, after, new.signature)
    names = {each.name for function in (old, new) for each in function.forwarded or ()}
    before, after = _with_shared_defaults(before, after, names)
    return before, after


def _with_what_was_unknown(before: Signature, after: Signature, written: Signature) -> Signature:
    """To find out what an unseen callee takes is no change of it."""
    parameters = list(after.parameters)
    known = {each.name for each in (*before.parameters, *written.parameters)}
    for starred in written.parameters:
        if starred.is_variadic and variadic(before.parameters, starred.kind):
            parameters = [each for each in parameters if not _stands_for(each, starred, known)]
            parameters.append(starred)
    return dataclasses.replace(after, parameters=in_order(parameters))


def _stands_for(parameter: Parameter, starred: Parameter, known: set[str]) -> bool:
    if parameter.is_variadic:
        return parameter.kind == starred.kind
    is_of_its_kind = parameter.is_positional == (starred.kind == "var_positional")
    return is_of_its_kind and parameter.name not in known


def _with_shared_defaults(
    before: Signature, after: Signature, forwarded: set[str]
) -> tuple[Signature, Signature]:
    """The body holds the default of a keyword that it serves, so the other side's counts."""

    def completed(own: Signature, other: Signature) -> Signature:
        defaults = {each.name: each.default for each in other.parameters if each.name in forwarded}
        parameters = []
        for each in own.parameters:
            if each.default == UNKNOWN and defaults.get(each.name):
                each = dataclasses.replace(each, default=defaults[each.name])
            parameters.append(each)
        return dataclasses.replace(own, parameters=tuple(parameters))

    return completed(before, after), completed(after, before)


def _weighed(
    finding: Finding, functions: Pair[Function], old: Parameters, new: Parameters
) -> Finding:
    """Doubts what the goldens suggest and don't show. `old` and `new` are what callers fill."""
    function = functions.old
    names = [name.lstrip("*") for name in finding.subject.names]
    if finding.rule in _ABOUT_REMOVAL and set(names) <= set(function.deprecated_args):
        finding = with_note(finding, WAS_DEPRECATED)
    if has_names_from_stub(functions) and finding.rule in _ABOUT_NAMES:
        finding = doubted(finding, ONLY_THE_STUB)
        places = [place for place, each in enumerate(old) if each.name in names]
        is_corrected = function.names_from_stub and is_nameless(new, places)
        return as_compatible(finding) if is_corrected else finding
    if finding.rule == calls.VARIADIC_REMOVED.id and _is_handed_on(function, names[0]):
        return doubted(finding, "it was only handed on, and can't tell what that accepted")
    if finding.rule == calls.PARAMETER_RENAMED.id and finding.example is None:
        if variadic(functions.new.forwarded or (), "var_keyword"):
            return doubted(finding, "**kwargs hands the old name on")
    if finding.subject.kind == "default" and _is_only_unstated(finding, functions):
        return as_compatible(finding)
    if finding.subject.kind in ("default", "type") and is_private(names[0]):
        return as_compatible(finding) if _is_optional(names[0], old) else finding
    if _concerns_only_private_ones(finding, old):
        finding = doubted(finding, PRIVATE_BY_NAME)
        # Some libraries do offer such keywords, to keep them apart from those for `**kwargs`.
        is_offered = _is_optional(names[0], old) and not is_operator(function.name)
        if finding.rule not in _ABOUT_REMOVAL or not is_offered:
            return as_compatible(finding)
    return finding


def _is_optional(name: str, parameters: Parameters) -> bool:
    return any(each.name == name and each.default is not None for each in parameters)


def is_nameless(parameters: Parameters, places: Iterable[int]) -> bool:
    """A stub that comes to say so only admits that compiled code never took keywords."""
    nameless = [each for each in parameters if each.kind == "positional_only"]
    return all(place < len(nameless) for place in places)


def _is_only_unstated(finding: Finding, functions: Pair[Function]) -> bool:
    """A default of `...` where that is no value: in a stub, or in a method with no body."""
    sides = (functions.old, finding.subject.old), (functions.new, finding.subject.new)
    return any(
        default == str(UNKNOWN) and (side.names_from_stub or side.compiled or side.is_abstract)
        for side, default in sides
    )


def has_names_from_stub(functions: Pair[Function]) -> bool:
    return functions.old.names_from_stub or functions.new.names_from_stub


def _is_handed_on(function: Function, name: str) -> bool:
    """`*args` counts only beside `**kwargs`: alone it is usually a list of values."""
    forwarded = function.forwarded or ()
    starred = [each for each in forwarded if each.is_variadic]
    if name in function.deprecated_args or name not in [each.name for each in starred]:
        return False
    return starred[-1].kind == "var_keyword"


def _concerns_only_private_ones(finding: Finding, old: Parameters) -> bool:
    if finding.rule == calls.PARAMETER_INSERTED.id:
        names = [str(finding.subject.old)]
    elif finding.rule in (*_ABOUT_NAMES, *_ABOUT_REMOVAL, *_ABOUT_PLACES):
        names = list(finding.subject.names)
    else:
        return False
    if not all(map(is_private, names)):
        return False
    slots = [each.name for each in positional(old)]
    shifts_others = finding.rule in (calls.PARAMETER_INSERTED.id, calls.PARAMETER_REMOVED.id)
    if shifts_others and names[0] in slots:
        names = slots[slots.index(names[0]) :]
    optional = {each.name for each in old if each.default is not None}
    if finding.rule in (*_ABOUT_NAMES, calls.PARAMETER_ABSORBED.id):
        optional.update(slots)  # no call has to spell those either
    return all(is_private(name) and name in optional for name in names)


def is_private(name: str) -> bool:
    """Two underscores are the older spelling of a positional-only parameter."""
    return name.startswith("_") and not name.startswith("__")
