"""A name that is defined only under a condition, or differently under several."""

from __future__ import annotations

import dataclasses
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from apicompat.model.api import Attribute, Function, Member, definitions_of, when_defined
from apicompat.model.conditions import ALWAYS, NEVER, Condition
from apicompat.model.findings import (
    BREAKING,
    COMPATIBLE,
    WARNING,
    Finding,
    Rule,
    Subject,
    doubted,
    with_note,
)
from apicompat.model.hosts import hosts_of
from apicompat.rules.pair import Pair

CONDITION_NARROWED = Rule(
    "condition-narrowed",
    BREAKING,
    "It is gone on some of the Pythons or platforms that had it.",
    "Keep it there for a release, and warn; or raise `requires-python`.",
)
CONDITION_UNDECIDED = Rule(
    "condition-undecided",
    WARNING,
    "Whether it exists now depends on something else, such as what is installed, so some users "
    "may have lost it.",
    "Define it everywhere, and let it raise an error that says what is missing.",
)
CONDITION_WIDENED = Rule(
    "condition-widened", COMPATIBLE, "It exists wherever it did, and somewhere else too."
)


_CALL = re.compile(r"(not )?(\w+)[\w.]*\(\)")
READ_FROM_SOURCE = "one version could not be imported, and was read from its source"


class _Definition(NamedTuple):
    when: Condition
    member: Member  # without its condition


def is_conditional(api_object: object) -> bool:
    return isinstance(api_object, Attribute | Function) and api_object.when is not None


def compare_definitions(
    pair: Pair[Any], compare: Callable[[Pair[Any]], list[Finding]]
) -> list[Finding]:
    """`compare` is given each old definition with each new one that some host has instead."""
    old, new = _definitions(pair.old), _definitions(pair.new)
    conditions: dict[tuple[str, str, Subject], Condition] = {}
    findings: dict[tuple[str, str, Subject], Finding] = {}
    for before, after in _meetings(old, new):
        shared = before.when & after.when
        setting = dataclasses.replace(pair.setting, when=pair.setting.when & shared)
        if setting.when & pair.versions.new.supported == NEVER or before.member == after.member:
            continue
        for finding in compare(pair.part(before.member, after.member, setting)):
            key = (finding.rule, finding.path, finding.subject)
            if _may_be_respelled(before, after, old, new):
                finding = doubted(finding, "the condition may only have been respelled")
            findings.setdefault(key, finding)
            conditions[key] = conditions.get(key, NEVER) | shared
    return [told_where(finding, conditions[key]) for key, finding in findings.items()]


def _may_be_respelled(
    before: _Definition, after: _Definition, old: list[_Definition], new: list[_Definition]
) -> bool:
    """Whether one side still has the other's form, under a call that the other doesn't make."""
    is_kept = any(each.member == before.member for each in new)
    was_there = any(each.member == after.member for each in old)
    changed = _tests_of(before.when) ^ _tests_of(after.when)
    calls = filter(None, map(_CALL.fullmatch, changed))
    is_obscure = any(each[2] not in sys.stdlib_module_names for each in calls)
    is_of_debug = any("sys.flags.optimize" in each for each in changed)  # no golden has `__debug__`
    return (is_kept or was_there) and (is_obscure or is_of_debug)


def _tests_of(when: Condition) -> set[str]:
    return {min(test.text, test.opposite_text) for test in when.tests}


def compare_availability(pair: Pair[Member]) -> Iterator[Finding]:
    name = pair.old.name
    before, after = when_defined(pair.old), when_defined(pair.new)
    lost = before & ~after & pair.versions.new.supported
    subject = Subject("condition", (name,), str(before), str(after))
    if lost != NEVER and lost.is_about_hosts:
        yield CONDITION_NARROWED.finding(pair.path, f"{name!r} is gone when {lost}", subject)
    elif lost != NEVER and _is_only_reworded(before, after):
        pair.excuse(f"{name!r} still depends on a test that only running it can decide")
    elif lost != NEVER:
        message = f"{name!r} is now defined {_in_words(after)}, and was {_in_words(before)}"
        yield CONDITION_UNDECIDED.finding(pair.path, message, subject)
    elif not after.implies(before):
        message = f"{name!r} is now defined {_in_words(after)}"
        yield CONDITION_WIDENED.finding(pair.path, message, subject)
    else:
        pair.excuse(f"{name!r} is defined under other conditions, on every host that is supported")


def _is_only_reworded(before: Condition, after: Condition) -> bool:
    """One test that isn't understood has gone, and none about a host or an import came or went."""
    old, new = _tests_of(before), _tests_of(after)
    is_telling = any(hosts_of(text) or "importable(" in text for text in old ^ new)
    return bool(old - new) and not is_telling


def told_where(finding: Finding, when: Condition) -> Finding:
    if when == ALWAYS:
        return finding
    return with_note(finding, f"when {when}")


def _in_words(when: Condition) -> str:
    return "everywhere" if when == ALWAYS else f"only when {when}"


def _definitions(api_object: Any) -> list[_Definition]:
    if not is_conditional(api_object):
        return [_Definition(ALWAYS, api_object)]
    return [
        _Definition(each.when or ALWAYS, dataclasses.replace(each, when=None))
        for each in definitions_of(api_object)
    ]


def _meetings(
    old: list[_Definition], new: list[_Definition]
) -> Iterator[tuple[_Definition, _Definition]]:
    """A test that isn't understood may only have been reworded, and then no host has switched."""
    kept = [each.member for each in old if any(each.member == other.member for other in new)]
    for before in old:
        for after in new:
            is_understood = before.when.is_about_hosts and after.when.is_about_hosts
            if is_understood or before.member not in kept or after.member not in kept:
                yield before, after
