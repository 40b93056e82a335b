"""Functions and methods: what a call gives back, how it is bound, and which forms it has."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Function
from apicompat.model.conditions import ALWAYS
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.types import NEVER
from apicompat.resolve.binding import as_called, is_bare, is_operator, smallest_call
from apicompat.resolve.callables import keeps_result, result_of
from apicompat.rules.annotations import (
    PARAMETER_TYPE_NARROWED,
    RETURN_TYPE_WIDENED,
    TYPE_UNDECIDED,
    compare_delivered_types,
)
from apicompat.rules.calls import PARAMETER_ABSORBED, SIGNATURE_SPECIFIED, VARIADIC_REMOVED
from apicompat.rules.deprecations import compare_deprecated_overloads
from apicompat.rules.overloads import OVERLOAD_ADDED, OVERLOAD_NARROWED, compare_overloads
from apicompat.rules.pair import Pair, harmless
from apicompat.rules.signatures import compare_signatures, signatures_met

CALL_RESULT_CHANGED = Rule(
    "call-result-changed",
    BREAKING,
    "A call gives a plain value, a coroutine, a generator or a context manager, and each is used "
    "in its own way: awaited, iterated or entered.",
    "Add the new form under a new name.",
)
CALL_RESULT_UNDECIDED = Rule(
    "call-result-undecided",
    WARNING,
    "A decorator or `yield` was swapped for a plain function, which may or may not return the same "
    "kind of object.",
    "Annotate the return type, which settles it.",
)
METHOD_NEEDS_INSTANCE = Rule(
    "method-needs-instance",
    BREAKING,
    "A class or static method became an instance method, so a call on the class fails.",
    "Keep it a class method, and add the instance method under a new name.",
)
METHOD_DROPPED_INSTANCE = Rule(
    "method-dropped-instance",
    WARNING,
    "Calls on an instance still work; `Base.method(self)`, as some subclasses write it, doesn't.",
    "Keep the instance method.",
)
SIGNATURE_UNDECIDED = Rule(
    "signature-undecided",
    WARNING,
    "One side has no readable signature: it is compiled without a stub, or inherited from "
    "another package.",
    "Ship a `.pyi` stub, or spell out the signature.",
)

_ABOUT_VARIADICS = (VARIADIC_REMOVED.id, SIGNATURE_SPECIFIED.id, PARAMETER_ABSORBED.id)
_ABOUT_TYPES = (PARAMETER_TYPE_NARROWED.id, RETURN_TYPE_WIDENED.id, TYPE_UNDECIDED.id)


def _compare_results(pair: Pair[Function]) -> Iterator[Finding]:
    before = result_of(pair.old)
    after = result_of(pair.new)
    if before == after:
        return
    pair.claim("is_async", "is_generator", "is_context_manager")
    is_kept = keeps_result(pair.versions.new, pair.old, pair.new)
    if is_kept:
        pair.excuse("it is written differently, and its return type shows the same kind of result")
        yield from compare_delivered_types(pair, pair.old, pair.new)
        return
    rule = CALL_RESULT_UNDECIDED if is_kept is None else CALL_RESULT_CHANGED
    subject = Subject("result", old=before.value, new=after.value)
    yield rule.finding(pair.path, f"a call now gives {after}, not {before}", subject)


def _compare_method_kinds(pair: Pair[Function]) -> Iterator[Finding]:
    old, new = pair.old.method_kind, pair.new.method_kind
    if old == new or pair.setting.new_class is None:
        return
    pair.claim("method_kind")
    subject = Subject("method kind", old=old, new=new)
    if pair.setting.is_constructor or "instance" not in (old, new):
        pair.excuse(f"the {old} method became a {new} method, and is called in the same way")
    elif new == "instance":
        signature = pair.old.signature
        parameters = as_called(pair.old, signature, is_method=True) if signature else ()
        example = smallest_call(parameters).spelled(pair.path)
        message = f"the {old} method became an instance method"
        yield METHOD_NEEDS_INSTANCE.finding(pair.path, message, subject, example)
    else:
        message = f"it became a {new} method; a call on the class must no longer pass the instance"
        yield METHOD_DROPPED_INSTANCE.finding(pair.path, message, subject)


def _compare_forms(pair: Pair[Function]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if bool(old.forms) != bool(new.forms):
        pair.claim("signature", "overloads")
        if _suggests_other_calls(pair):
            message = "can't tell whether calls still work: its new signature is unknown"
            if new.forms:
                message = "its new constructor may take fewer calls than the one that it had"
            yield SIGNATURE_UNDECIDED.finding(pair.path, message, Subject("signature"))
        else:
            pair.excuse("only one version shows its signature, and nothing suggests a change")
        return
    pair = with_receiver(pair)
    findings = list(_compare_implementations(pair))
    if any(each.severity is BREAKING for each in findings):
        pair.claim("overloads")  # they would only tell of the same break
    elif old.overloads or new.overloads:
        plain = dataclasses.replace(pair, old=_undeprecated(old), new=_undeprecated(new))
        if plain.old.overloads == plain.new.overloads:
            pair.claim("overloads")
        of_overloads = list(compare_overloads(plain))
        rules = {each.rule for each in (*findings, *of_overloads)}
        if OVERLOAD_NARROWED.id not in rules and rules.intersection(_ABOUT_TYPES):
            pair.excuse("its overloads say which types callers meet, and keep them")
            findings = [each for each in findings if each.rule not in _ABOUT_TYPES]
        findings += [each for each in of_overloads if not _is_told(each, findings)]
    yield from findings


def _suggests_other_calls(pair: Pair[Function]) -> bool:
    """For a function whose signature only one version shows."""
    old, new = pair.old, pair.new
    if pair.setting.old_class and is_operator(old.name):
        return False
    if pair.setting.when != ALWAYS:
        return False  # it is the compiled twin of a definition that is compared
    if old.forms:
        return not old.names_from_stub and not _takes_anything(old)
    # A constructor may have taken the place of another package's. Any other has only come to light.
    return pair.setting.is_constructor and not new.names_from_stub and not _takes_anything(new)


def _takes_anything(function: Function) -> bool:
    signature = function.met_signature
    parameters = as_called(function, signature, is_method=True) if signature else ()
    return is_bare([each for each in parameters if each.default is None])


def _undeprecated(function: Function) -> Function:
    overloads = [dataclasses.replace(each, deprecated=False) for each in function.overloads]
    return dataclasses.replace(function, overloads=tuple(overloads))


def _is_told(finding: Finding, of_implementation: list[Finding]) -> bool:
    """Whether a finding about the overloads only repeats one about the implementation."""
    if finding.rule == OVERLOAD_ADDED.id:
        return any(each.severity is COMPATIBLE for each in of_implementation)
    if any(each.rule == SIGNATURE_SPECIFIED.id for each in of_implementation):
        return True  # a bare `*args, **kwargs` promised no call
    if finding.rule == OVERLOAD_NARROWED.id:
        return any(each.rule in _ABOUT_TYPES for each in of_implementation)
    return any(each.subject == finding.subject for each in of_implementation)


def with_receiver(pair: Pair[Function]) -> Pair[Function]:
    """Examples call an instance method on its class."""
    setting = pair.setting
    if setting.old_class is None or setting.is_constructor or pair.old.method_kind != "instance":
        return pair
    return dataclasses.replace(pair, setting=dataclasses.replace(setting, receiver="self"))


def _compare_implementations(pair: Pair[Function]) -> Iterator[Finding]:
    pair.claim("signature")
    signatures = signatures_met(pair.old, pair.new)
    if signatures is None:
        if pair.old.signature != pair.new.signature:
            pair.excuse("only one version shows the implementation behind its overloads")
        return
    for finding in compare_signatures(pair, *signatures):
        if pair.old.overloads and finding.rule in _ABOUT_VARIADICS:
            pair.excuse("its implementation changed, but the overloads say what callers may pass")
        elif finding.rule == SIGNATURE_SPECIFIED.id and signatures[0].returns == NEVER:
            pair.excuse("it spells out its arguments, and no call of it ever returned")
        else:
            yield finding
    if pair.old.signature != pair.new.signature and signatures[0] == signatures[1]:
        pair.excuse("its parameters are declared differently, and take the same calls")


FUNCTION_CHECKS = (
    _compare_results,
    _compare_method_kinds,
    _compare_forms,
    compare_deprecated_overloads,
    # What these mean for callers is judged with the signature.
    harmless("forwarded", "it hands its arguments on in another way"),
    harmless("names_from_stub", "only one version has its parameters from a stub"),
    harmless("compiled", "only one version is compiled"),
    harmless("deprecated_args", "other parameters are deprecated"),
)
