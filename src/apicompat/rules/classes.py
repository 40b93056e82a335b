"""Two versions of one class: its constructor, its members, and the class as a whole."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, Finding, Subject, rank
from apicompat.rules import calls, presence, protos
from apicompat.rules.attributes import ENUM_MEMBER_DEMOTED
from apicompat.rules.backstop import or_excuses, run_checks
from apicompat.rules.bases import BASE_CHECKS
from apicompat.rules.class_members import compare_class_members
from apicompat.rules.class_options import OPTION_CHECKS, TUPLE_LENGTH_CHANGED
from apicompat.rules.constructors import compare_constructors
from apicompat.rules.inheritance import is_told_at_a_base
from apicompat.rules.marks import compare_deprecation, compare_stability
from apicompat.rules.members import KIND_CHANGED
from apicompat.rules.pair import Pair

CLASS_CHECKS = (*BASE_CHECKS, *OPTION_CHECKS, compare_deprecation, compare_stability)

_ABOUT_PRESENCE = {
    rule.id
    for rule in (
        presence.MEMBER_REMOVED,
        presence.NAME_ADDED,
        calls.PARAMETER_REMOVED,
        calls.PARAMETER_RENAMED,
        calls.PARAMETER_ABSORBED,
        calls.PARAMETER_INSERTED,
        calls.PARAMETER_ADDED,
        calls.REQUIRED_PARAMETER_ADDED,
        TUPLE_LENGTH_CHANGED,
    )
}


def compare_classes(pair: Pair[Class]) -> list[Finding]:
    old, new = pair.old, pair.new
    if (old.descriptor is None) != (new.descriptor is None):
        now = "no longer" if new.descriptor is None else "now"
        subject = Subject("protobuf message", new=str(new.descriptor is not None))
        return [KIND_CHANGED.finding(pair.path, f"it is {now} a protobuf message", subject)]
    pair.claim("members")
    parts = [*compare_class_members(pair), *compare_constructors(pair)]
    if _positions_follow_the_constructor(pair, parts):
        pair.claim("match_args")
    if old.form == "enum" and new.form != "enum":  # its members' demotion follows from that
        parts = [each for each in parts if each.rule != ENUM_MEMBER_DEMOTED.id]
    whole = run_checks(pair, [*CLASS_CHECKS, protos.compare_descriptors])
    findings = _without_repeats([*whole, *parts])
    if old.form or new.form:
        findings = list(_one_for_each_field(findings))
    return or_excuses(pair, findings)


def _positions_follow_the_constructor(pair: Pair[Class], parts: list[Finding]) -> bool:
    """A record's patterns change with its constructor, whose change is told here or at a base."""
    if any(each.severity is BREAKING and each.path == pair.path for each in parts):
        return True
    if pair.old.form in (None, "namedtuple") or not pair.new.match_args:
        return False
    versions = pair.versions
    before = versions.old.members(pair.old).get("__init__")
    after = versions.new.members(pair.new).get("__init__")
    return before != after and is_told_at_a_base(pair, "__init__")


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """`__new__` and `__init__` often change alike, and a constructor's marks are its class's."""
    unique: dict[object, Finding] = {}
    for each in findings:
        unique.setdefault((each.rule, each.path, each.subject), each)
    return list(unique.values())


def _one_for_each_field(findings: list[Finding]) -> Iterator[Finding]:
    """A field is an attribute and a parameter at once: keep the worse finding, and any example."""
    groups: dict[object, list[Finding]] = {}
    for index, finding in enumerate(findings):
        groups.setdefault(_field_topic(finding) or index, []).append(finding)
    for group in groups.values():
        worst = min(group, key=lambda each: rank(each.severity))
        example = next((each.example for each in group if each.example), None)
        yield dataclasses.replace(worst, example=example)


def _field_topic(finding: Finding) -> tuple[str, str] | None:
    subject = finding.subject
    if not subject.names:
        return None
    if finding.rule in _ABOUT_PRESENCE:
        return "presence", subject.names[0]
    if subject.kind in ("type", "bound"):
        return "type", subject.names[0]
    return None
