"""Two versions of a class as a whole: its bases, its form, and which of its changes harm users."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject, rank
from apicompat.model.paths import name_of
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.resolve.hierarchy import ancestors_of, gained_bases, lost_bases
from apicompat.resolve.view import View
from apicompat.resolve.wording import NOUN_OF_FORM, quoted, with_article
from apicompat.rules import calls, presence, protos
from apicompat.rules.annotations import PARAMETER_TYPE_NARROWED, RETURN_TYPE_WIDENED
from apicompat.rules.attributes import ENUM_MEMBER_DEMOTED
from apicompat.rules.class_members import (
    IMPLEMENTERS_OUTDATED,
    compare_class_members,
    compare_constructors,
    is_told_at_a_base,
)
from apicompat.rules.class_options import MATCH_ARGS_CHANGED, OPTION_CHECKS, TUPLE_LENGTH_CHANGED
from apicompat.rules.deprecations import compare_deprecation, compare_stability
from apicompat.rules.functions import SIGNATURE_UNDECIDED
from apicompat.rules.names import KIND_CHANGED
from apicompat.rules.pair import DETAIL_CHANGED, Pair, or_excuses, run_checks

BASE_REMOVED = Rule(
    "base-removed",
    BREAKING,
    "`isinstance` and `except` no longer match, and what the base provided is gone.",
    "Keep the old base beside the new one.",
)
BASE_UNDECIDED = Rule(
    "base-undecided",
    WARNING,
    "A base was swapped for another package's class, whose own bases apicompat can't see.",
    "Check by hand that the new base derives from the old one.",
)
BASES_REORDERED = Rule(
    "bases-reordered",
    WARNING,
    "Where two bases have a member of the same name, such as `__init__`, the other one's now wins.",
    "Keep the order, or define the shared members in the class itself.",
)
BASE_ADDED = Rule(
    "base-added", COMPATIBLE, "Instances pass more `isinstance` tests, and inherit more."
)


_ABOUT_PRESENCE = {
    presence.MEMBER_REMOVED.id,
    presence.NAME_ADDED.id,
    calls.PARAMETER_REMOVED.id,
    calls.PARAMETER_RENAMED.id,
    calls.PARAMETER_ABSORBED.id,
    calls.PARAMETER_INSERTED.id,
    calls.PARAMETER_ADDED.id,
    calls.REQUIRED_PARAMETER_ADDED.id,
    TUPLE_LENGTH_CHANGED.id,
}
# What users rely on in each form, beyond its members and bases.
_FORMS = {
    "dataclass": "dataclasses.asdict, replace and fields",
    "attrs": "attrs.asdict, evolve and fields",
    "msgspec": "msgspec's encoders and decoders",
    "namedtuple": "_asdict, _replace and _fields",
    "typeddict": "plain dicts",
    "protocol": "classes that don't inherit from it",
}
_OF_EVERY_CLASS = {"__doc__", "__module__", "__dict__", "__weakref__", "__slots__"}
_NOT_INSTANTIATED_AS_USUAL = ("typeddict", "protocol", "enum")
_HARM_TO_SUPPLIERS = {
    presence.ABSTRACT_MEMBER_ADDED.id,
    presence.PROTOCOL_MEMBER_ADDED.id,
    presence.REQUIRED_KEY_ADDED.id,
    IMPLEMENTERS_OUTDATED.id,
}
_HARM_TO_RECEIVERS = {
    presence.MEMBER_REMOVED.id,
    calls.PARAMETER_MADE_POSITIONAL_ONLY.id,
    calls.PARAMETER_MADE_KEYWORD_ONLY.id,
    calls.VARIADIC_REMOVED.id,
    PARAMETER_TYPE_NARROWED.id,
    RETURN_TYPE_WIDENED.id,
}
_FEWEST_TELLING_MEMBERS = 3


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
    whole = run_checks(pair, CLASS_CHECKS)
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


def _compare_ancestry(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = pair.old, pair.new
    if (old.bases, old.passes_for) != (new.bases, new.passes_for):
        _excuse_ancestry(pair)
    lost = lost_bases(pair.versions, old, new)
    if certain := [base for base, answer in lost.items() if answer is False]:
        pair.claim("form")  # an enum or a model is one through its base
        yield _about_bases(pair, BASE_REMOVED, "it is no longer a subclass of", certain)
    elif lost:
        doubt = "can't tell whether it is still a subclass of"
        yield _about_bases(pair, BASE_UNDECIDED, doubt, list(lost))
    elif gained := gained_bases(pair.versions, old, new):
        yield _about_bases(pair, BASE_ADDED, "it is now a subclass of", gained)


def _about_bases(pair: Pair[Class], rule: Rule, words: str, bases: list[str]) -> Finding:
    return rule.finding(pair.path, f"{words} {quoted(bases)}", Subject("base", tuple(bases)))


def _excuse_ancestry(pair: Pair[Class]) -> None:
    """Unless a foreign base is now only registered, so that its unlisted methods are gone."""
    if not set(pair.versions.old.foreign_bases(pair.old)).isdisjoint(pair.new.passes_for):
        return
    before, after = ancestors_of(pair.old), ancestors_of(pair.new)
    if before != after and list(map(pair.versions.path_now, before)) == after:
        pair.excuse_moves(zip(before, after, strict=True), "bases", "passes_for")
    else:
        reason = "its bases are listed differently, and it passes for all that it did"
        pair.excuse(reason, "bases", "passes_for")


def _compare_order(pair: Pair[Class]) -> Iterator[Finding]:
    places = {base: index for index, base in enumerate(pair.new.bases)}
    kept = [base for base in map(pair.versions.path_now, pair.old.bases) if base in places]
    if kept == sorted(kept, key=places.__getitem__):
        return
    for first, second in itertools.combinations(kept, 2):
        if places[second] < places[first] and _may_clash(pair.versions.new, first, second):
            message = f"its base {second!r} now comes before {first!r}"
            yield BASES_REORDERED.finding(pair.path, message, Subject("base", (second, first)))
            return


def _may_clash(view: View, one: str, other: str) -> bool:
    """Whether they have a member of one name, and not just from a base that they share."""
    owners = _owners_of_members(view, one)
    other_owners = _owners_of_members(view, other)
    if owners is None or other_owners is None:
        return True
    shared = owners.keys() & other_owners.keys() - _OF_EVERY_CLASS
    return any(owners[name] != other_owners[name] for name in shared)


def _owners_of_members(view: View, base: str) -> dict[str, str] | None:
    """By name, with those that come from other packages; None if such a class can't be seen."""
    cls = view.api.classes.get(base)
    owners = {}
    for path in view.foreign_bases(cls) if cls else [base]:
        foreign = view.foreign(path)
        if foreign is None:
            return None
        owners.update(dict.fromkeys(foreign.members, path))
    if cls:
        owners.update({name: each.owner for name, each in view.members(cls).items()})
    return owners


def _compare_form(pair: Pair[Class]) -> Iterator[Finding]:
    old, new = pair.old.form, pair.new.form
    if old == new or "form" in pair.claimed:
        return
    subject = Subject("form", old=old, new=new)
    if "object" in (old, new):
        pair.excuse("the class of this object is public in one version only", "form")
    elif old in _FORMS:
        pair.claim("form")
        message = (
            f"it is no longer {_form_in_words(pair.old)}, so {_FORMS[old]} no longer work with it"
        )
        yield KIND_CHANGED.finding(pair.path, message, subject)
    elif new in _NOT_INSTANTIATED_AS_USUAL:
        pair.claim("form")
        message = f"it is now {_form_in_words(pair.new)}, which can't be instantiated as before"
        yield KIND_CHANGED.finding(pair.path, message, subject)
    elif old is None:
        pair.claim("form")
        yield DETAIL_CHANGED.finding(pair.path, f"it is now {_form_in_words(pair.new)}", subject)


def _form_in_words(cls: Class) -> str:
    return with_article(NOUN_OF_FORM.get(cls.form or "", "class"))


def as_users_meet_it(finding: Finding, classes: Pair[Class]) -> Finding:
    """A class that they meet only through other API harms them in fewer ways."""
    if reason := _why_harmless(finding, classes):
        message = f"{finding.message}, but {reason}"
        return DETAIL_CHANGED.finding(finding.path, message, finding.subject)
    return finding


def _why_harmless(finding: Finding, classes: Pair[Class]) -> str | None:
    old, view = classes.old, classes.versions.old
    has_signature = finding.old_signature is not None or finding.rule == SIGNATURE_UNDECIDED.id
    is_about_calling_it = finding.path == classes.path and has_signature
    if is_about_calling_it and not (_is_made_by_users(old) and _is_made_by_users(classes.new)):
        return "only one version shows how the class is called"
    if not old.unexported:
        return None
    if finding.rule in _HARM_TO_SUPPLIERS and old.path not in view.taken_in:
        return "users only receive this class"
    if finding.rule == MATCH_ARGS_CHANGED.id:
        return "users can't name this class in a pattern"
    if finding.rule in _HARM_TO_RECEIVERS and old.form == "protocol":
        return None if old.path in view.given_out else "users only supply this class"
    is_removal = finding.rule == presence.MEMBER_REMOVED.id
    if is_removal and _has_moved_down(classes, finding.subject.names[0]):
        return "each public class of its kind still has that"
    return None


def _has_moved_down(classes: Pair[Class], name: str) -> bool:
    """From a private base. No golden lists one, so its heirs are known by their members."""
    versions = classes.versions
    names = classes.old.members.keys()
    if not name_of(classes.old.path).startswith("_") or len(names) < _FEWEST_TELLING_MEMBERS:
        return False
    heirs = [
        versions.successors.get(path)
        for path, cls in versions.old.api.classes.items()
        if not cls.unexported and names <= versions.old.members(cls).keys()
    ]
    return bool(heirs) and all(heir and name in versions.new.members(heir) for heir in heirs)


def _is_made_by_users(cls: Class) -> bool:
    """Otherwise its golden leaves out the constructor."""
    return not cls.unexported or not cls.members.keys().isdisjoint(CONSTRUCTORS)


CLASS_CHECKS = (
    _compare_ancestry,
    _compare_order,
    _compare_form,
    *OPTION_CHECKS,
    compare_deprecation,
    compare_stability,
    protos.compare_descriptors,
)
