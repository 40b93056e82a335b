"""Annotations: a parameter may widen, and a result may narrow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from apicompat.model.api import Function, Parameter, Signature
from apicompat.model.findings import COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.parsing import parse_type
from apicompat.model.trees import Tree
from apicompat.model.types import ANY, NONE_TYPE
from apicompat.resolve.binding import kept_parameters, renamed_parameters
from apicompat.resolve.callables import delivered_type
from apicompat.resolve.hierarchy import Answer
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.wording import change_in_words, shortened
from apicompat.rules.pair import Pair

PARAMETER_TYPE_NARROWED = Rule(
    "parameter-type-narrowed",
    WARNING,
    "A type checker now rejects some arguments that it used to accept.",
    "Keep accepting the old types, and convert them inside the function.",
)
RETURN_TYPE_WIDENED = Rule(
    "return-type-widened",
    WARNING,
    "Callers may now get a result that their code doesn't handle, such as None.",
    "Add an overload or a second function for the new kind of result.",
)
ATTRIBUTE_TYPE_CHANGED = Rule(
    "attribute-type-changed",
    WARNING,
    "Code that reads or fills the attribute may no longer pass a type checker.",
    "Put the new kind of value under a new name.",
)
TYPE_ALIAS_CHANGED = Rule(
    "type-alias-changed",
    WARNING,
    "Every annotation that uses the alias or type variable changes with it.",
    "Define a second alias for the new meaning.",
)
TYPE_UNDECIDED = Rule(
    "type-undecided",
    WARNING,
    "The type changed, and whether one fits the other depends on a class that apicompat can't see.",
    "Check by hand that parameters only widen and results only narrow.",
)
TYPE_RELAXED = Rule(
    "type-relaxed",
    COMPATIBLE,
    "A parameter takes more, a result promises more, or an annotation was added or dropped.",
)

_WHAT_CHANGED = {
    "type": "the type of {!r}",
    "class": "the class of {!r}",
    "return type": "the return type",
    "result": "the type that the result delivers",
    "type alias": "{!r}",
}


def compare_parameter_type(pair: Pair[Parameter]) -> Iterator[Finding]:
    old, new = pair.old.annotation, pair.new.annotation
    name = pair.old.name
    types = pair.setting.types
    if not pair.versions.same(old, new):
        pair.claim("annotation")
        subject = change_of("type", name, old, new)
        yield verdict(pair, types.accepts(old, new), PARAMETER_TYPE_NARROWED, subject)
    elif old and types.has_new_bound(old):
        yield from _new_bound(pair, types.accepts(old, new))


def _new_bound(pair: Pair[Parameter], fits: Answer) -> Iterator[Finding]:
    bound = f"the bound of the type variable in {pair.old.name!r}"
    subject = Subject("bound", (pair.old.name,))
    if fits:
        pair.excuse(f"{bound} takes all that it did")
    elif fits is None:
        message = f"{bound} changed; can't tell whether callers are affected"
        yield TYPE_UNDECIDED.finding(pair.path, message, subject)
    else:
        yield PARAMETER_TYPE_NARROWED.finding(pair.path, f"{bound} was narrowed", subject)


def compare_return_type(pair: Pair[Signature]) -> Iterator[Finding]:
    old, new = pair.old.returns, pair.new.returns
    if "returns" not in pair.claimed and not pair.versions.same(old, new):
        pair.claim("returns")
        subject = change_of("return type", None, old, new)
        # Nobody used a None, and a type checker lets callers do anything with an Any.
        is_harmless = old == NONE_TYPE or new == ANY
        fits = is_harmless or _with_old_arguments(pair).promises(old, new)
        yield verdict(pair, fits, RETURN_TYPE_WIDENED, subject)


def _with_old_arguments(pair: Pair[Signature]) -> TypeJudge:
    old, new = pair.old.parameters, pair.new.parameters
    kept = kept_parameters(old, new) | renamed_parameters(old, new)
    staying = [each for each in old if each.name in kept]
    arguments = [(each.annotation, kept[each.name].annotation) for each in staying]
    return pair.setting.types.with_arguments(arguments)


def change_of(kind: str, name: str | None, old: Tree | None, new: Tree | None) -> Subject:
    """The subject of a finding about a type or a value."""
    return Subject(kind, (name,) if name else (), _text(old), _text(new))


def _text(tree: Tree | None) -> str | None:
    return None if tree is None else str(tree)


def verdict(pair: Pair[Any], fits: Answer, rule: Rule, subject: Subject) -> Finding:
    """`rule` is the one that fires if the new type doesn't fit."""
    what = _WHAT_CHANGED[subject.kind].format(*subject.names)
    if subject.old is None:
        message = f"{what} is now declared as {shortened(subject.new)}"
    elif subject.new is None:
        message = f"{what} is no longer declared"
    else:
        old = pair.versions.translate(parse_type(subject.old))
        message = f"{what} {change_in_words(old, parse_type(subject.new))}"
    if fits is None:
        message += "; can't tell whether callers are affected"
        return TYPE_UNDECIDED.finding(pair.path, message, subject)
    return (TYPE_RELAXED if fits else rule).finding(pair.path, message, subject)


def compare_delivered_types(pair: Pair[Any], old: Function, new: Function) -> Iterator[Finding]:
    before, after = delivered_type(old), delivered_type(new)
    fits = pair.setting.types.promises(before, after)
    if not fits:
        yield verdict(pair, fits, RETURN_TYPE_WIDENED, change_of("result", None, before, after))
