"""Two signatures of one function: each parameter's default and type, and the result's type."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Function, Parameter, Signature
from apicompat.model.findings import WARNING, Finding, Rule
from apicompat.model.values import NONE, UNKNOWN, Value
from apicompat.resolve.binding import Parameters, as_called, receiver_of
from apicompat.resolve.denoting import is_empty, is_sentinel, same_value
from apicompat.resolve.differences import change_in_words
from apicompat.resolve.pairing import kept_parameters, renamed_parameters
from apicompat.resolve.results import result_of
from apicompat.resolve.wording import shown_default
from apicompat.rules.annotations import (
    change_of,
    compare_delivered_types,
    compare_parameter_type,
    compare_return_type,
)
from apicompat.rules.backstop import unclaimed
from apicompat.rules.calls import compare_calls
from apicompat.rules.evidence import weighed
from apicompat.rules.pair import Pair
from apicompat.rules.retiring import retire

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


def compare_signatures(
    functions: Pair[Function], old: Signature, new: Signature
) -> Iterator[Finding]:
    types = functions.setting.types.with_variables(old.type_parameters, new.type_parameters)
    pair = functions.part(old, new, dataclasses.replace(functions.setting, types=types))
    before = called_parameters(functions, old, is_old=True)
    after = called_parameters(functions, new, is_old=False)
    pair.claim("parameters")
    retirements, after = retire(functions, before, after)
    yield from retirements
    for finding in pair.comparison.compare_parameters(pair.part(before, after)):
        yield weighed(finding, functions, before)
    yield from _compare_receivers(pair, functions)
    if outline(old) != outline(new):
        pair.excuse("its parameters are declared differently, and take the same calls")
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


def _compare_receivers(pair: Pair[Signature], functions: Pair[Function]) -> Iterator[Finding]:
    """`self` is passed by no call, but a type checker holds callers to its annotation."""
    old = receiver_of(functions.old, pair.old, is_method=pair.setting.old_class is not None)
    new = receiver_of(functions.new, pair.new, is_method=pair.setting.new_class is not None)
    if old is None or new is None or old == new:
        return
    receivers = pair.part(old, new)
    receivers.excuse(f"{old.name!r} is declared differently", "kind", "default")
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
    yield from compare_calls(pair)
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
            change = f"changed from {old} to {shown_default(new)}"
        message = f"the default of {name!r} {change}"
        yield DEFAULT_CHANGED.finding(pair.path, message, subject)


def _only_marks_absence(old: Value, new: Value) -> bool:
    """With a sentinel, it is the body that decides what a call without the argument does."""
    if is_sentinel(new):
        return True
    if new == NONE:  # which is how a mutable default is got rid of
        return is_sentinel(old) or is_empty(old)
    return is_sentinel(old) and str(new) == "()"
