"""What a class derives from, and which class generator made it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.resolve.hierarchy import ancestors_of, gained_bases, lost_bases
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted
from apicompat.rules.backstop import DETAIL_CHANGED, MOVED_NAME_EXCUSE
from apicompat.rules.members import KIND_CHANGED
from apicompat.rules.pair import Pair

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
    reason = "its bases are listed differently, and it passes for all that it did"
    if list(map(pair.versions.path_now, ancestors_of(pair.old))) == ancestors_of(pair.new):
        if ancestors_of(pair.old) != ancestors_of(pair.new):
            reason = MOVED_NAME_EXCUSE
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
        message = f"it is no longer of the form {old!r}, so {_FORMS[old]} no longer work with it"
        yield KIND_CHANGED.finding(pair.path, message, subject)
    elif new in _NOT_INSTANTIATED_AS_USUAL:
        pair.claim("form")
        message = f"it is now of the form {new!r}, which can't be instantiated as before"
        yield KIND_CHANGED.finding(pair.path, message, subject)
    elif old is None:
        pair.claim("form")
        yield DETAIL_CHANGED.finding(pair.path, f"it is now of the form {new!r}", subject)


BASE_CHECKS = (_compare_ancestry, _compare_order, _compare_form)
