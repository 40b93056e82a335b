"""One name of a module or class in both versions: its own marks, and what it stands for."""

from __future__ import annotations

import dataclasses
from typing import Any

from apicompat.model.api import Attribute, Class, Function, Member, Module, when_defined
from apicompat.model.findings import BREAKING, WARNING, Finding, Fingerprint, Rule, Subject
from apicompat.model.paths import parent_of
from apicompat.resolve.view import Target
from apicompat.rules.backstop import MOVED_NAME_EXCUSE, or_excuses, run_checks
from apicompat.rules.conditions import (
    READ_FROM_SOURCE,
    compare_availability,
    compare_definitions,
    is_conditional,
)
from apicompat.rules.display import with_sides
from apicompat.rules.marks import MARK_CHECKS
from apicompat.rules.members import compare_members
from apicompat.rules.pair import Pair
from apicompat.rules.presence import NAME_MOVED

ALIAS_INCOMPATIBLE = Rule(
    "alias-incompatible",
    BREAKING,
    "The name now stands for another class or module, which lacks something that the old one had.",
    "Point it at a subclass of the old class, or leave it and add a new name.",
)
ALIAS_RETARGETED = Rule(
    "alias-retargeted",
    WARNING,
    "The name now stands for another class or module. It offers as much, but `isinstance` may "
    "answer otherwise.",
    "Leave the alias, and add a new name.",
)

_MOST_CAUSES = 5


def compare_name(pair: Pair[Member], before: Target, after: Target) -> list[Finding]:
    """`before` and `after` are what the two members stand for."""
    if not is_conditional(pair.old) and not is_conditional(pair.new):
        return or_excuses(pair, _compare_plain_name(pair, before, after))

    def compare(each: Pair[Member]) -> list[Finding]:
        old = pair.versions.old.follow(_holder(pair, pair.old, before), each.old)
        new = pair.versions.new.follow(_holder(pair, pair.new, after), each.new)
        return _compare_plain_name(each, old, new)

    findings = compare_definitions(pair, compare)
    if when_defined(pair.old) != when_defined(pair.new):
        findings += compare_availability(pair)
    pair.excuse(f"{pair.old.name!r} is defined under other conditions, and alike on each host")
    return or_excuses(pair, findings)


def _holder(pair: Pair[Member], member: Member, target: Target) -> str:
    """The module or the class that lists the member, which may be a base."""
    return parent_of(pair.path if _is_alias(member) else target.path)


def _compare_plain_name(pair: Pair[Member], before: Target, after: Target) -> list[Finding]:
    if pair.old.unverified != pair.new.unverified:
        pair.excuse(READ_FROM_SOURCE)
    names = pair.part(_as_name(pair.old, before), _as_name(pair.new, after))
    findings = run_checks(names, MARK_CHECKS)
    was_written_here = before.object is pair.old or before.path == pair.path
    is_alias = after.object is not pair.new and after.path != pair.path
    if was_written_here and is_alias and not isinstance(after.object, Attribute):
        message = f"{pair.old.name!r} is now an alias of {after.path}"
        subject = Subject("name", (pair.old.name,), new=after.path)
        findings.append(NAME_MOVED.finding(pair.path, message, subject))
    if _is_alias(pair.old) or _is_alias(pair.new):
        _excuse_new_target(pair)
    if was_written_here or not _is_told_at_target(pair, before, after):
        findings += _compare_targets(pair.part(before.object, after.object), before, after)
    return findings


def _is_alias(member: Member) -> bool:
    return isinstance(member, Attribute) and member.alias_of is not None


def _excuse_new_target(pair: Pair[Member]) -> None:
    old, new = pair.old, pair.new
    if isinstance(old, Attribute) and isinstance(new, Attribute):
        if (old.kind, old.alias_of) == (new.kind, new.alias_of):
            return
    pair.excuse(MOVED_NAME_EXCUSE)


def _as_name(member: Member, target: Target) -> Attribute:
    """What is said of the name itself, apart from what it stands for."""
    name = Attribute(
        member.name,
        deprecated=member.deprecated,
        unstable=member.unstable,
        unlisted=member.unlisted,
        implicit_export=member.implicit_export,
        is_abstract=member.is_abstract,
    )
    if isinstance(member, Attribute) and target.object is not member:
        name = dataclasses.replace(member, kind="value", alias_of=None, unverified=False)
    if isinstance(target.object, Attribute | Function):  # a class's marks are told at the class
        deprecated = name.deprecated or target.object.deprecated
        unstable = name.unstable or target.object.unstable
        name = dataclasses.replace(name, deprecated=deprecated, unstable=unstable)
    return name


def _is_told_at_target(pair: Pair[Member], before: Target, after: Target) -> bool:
    """The alias has kept to its object, whose changes are told at that object's own path."""
    now = pair.versions.new.resolve(before.path)
    return now is not None and now.path == after.path


def _compare_targets(pair: Pair[Any], before: Target, after: Target) -> list[Finding]:
    old, new = pair.old, pair.new
    if isinstance(old, Class) and isinstance(new, Class):
        is_same = pair.versions.successors.get(old.path) is new
    elif isinstance(old, Module) and isinstance(new, Module):
        is_same = old.path == new.path
    else:
        return [with_sides(each, old, new) for each in compare_members(pair)]
    under_way = pair.comparison.followed
    if is_same or (before.path, after.path) in under_way:  # aliases can loop
        return []
    under_way.add((before.path, after.path))
    inside = list(pair.comparison.compare_namespaces(pair.other(old, new)))
    under_way.remove((before.path, after.path))
    return [_retargeted(pair.path, before, after, inside)]


def _retargeted(path: str, before: Target, after: Target, inside: list[Finding]) -> Finding:
    message = f"it now stands for {after.path}, not {before.path}"
    breaks = [each for each in inside if each.severity is BREAKING]
    causes = tuple(Fingerprint(each.rule, each.path, each.subject) for each in breaks)
    subject = Subject("alias", old=before.path, new=after.path, causes=causes)
    if not breaks:
        return ALIAS_RETARGETED.finding(path, message, subject)
    message += ": " + ", ".join(each.message for each in breaks[:_MOST_CAUSES])
    if len(breaks) > _MOST_CAUSES:
        message += f", and {len(breaks) - _MOST_CAUSES} more"
    return ALIAS_INCOMPATIBLE.finding(path, message, subject, breaks[0].example)
