"""Walking two APIs side by side, so that each change is met once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from apicompat.model.api import Api, Class, Location, Module, alias_of
from apicompat.model.findings import (
    BREAKING,
    LEFT_OUT_OF_NEW_ALL,
    WARNING,
    Finding,
    Rule,
    Subject,
    paths_of,
    with_note,
    worst_first,
)
from apicompat.model.paths import parent_of, upwards_from
from apicompat.resolve.binding import Parameters
from apicompat.resolve.subtyping import Subtyping
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View
from apicompat.resolve.wording import quoted
from apicompat.rules import presence, signatures
from apicompat.rules.classes import BASE_REMOVED, as_users_meet_it, compare_classes
from apicompat.rules.conditions import READ_FROM_SOURCE
from apicompat.rules.distribution import compare_distributions
from apicompat.rules.modules import compare_module_lists, compare_modules
from apicompat.rules.names import golden_missing
from apicompat.rules.pair import (
    DETAIL_CHANGED,
    MOVED_NAME,
    Check,
    Comparison,
    Pair,
    Setting,
    or_excuses,
)

START_CHANGED = Rule(
    "start-changed",
    WARNING,
    "The two sides were recorded with different values of `public`, so only breaks in what both "
    "hold are reported.",
    "Change `public` in a commit that changes no code.",
)


_MOST_RELATIVES = 200  # so that one change in thousands of unrelated classes isn't quadratic


def compare_apis(
    old: Api, new: Api, compare_parameters: Check[Parameters] = signatures.compare_parameters
) -> list[Finding]:
    """Every difference, worst first. Goldens that record parameters otherwise bring their rule."""
    versions = Versions(old, new)
    comparison = Comparison(versions, compare_parameters, _compare_namespaces)
    types = TypeJudge(versions, Subtyping(versions))
    merger = Merger()
    for finding in (*compare_module_lists(versions), *_classes_on_one_side(versions)):
        merger.add(finding, finding.path)
    for path in _changed_modules(old, new):
        modules = Pair(old.modules[path], new.modules[path], Setting(path, types), comparison)
        modules.excuse_change("unverified", READ_FROM_SOURCE)
        for finding in or_excuses(modules, list(compare_modules(modules))):
            _add_from_module(merger, finding, versions)
    for cls, successor in _changed_classes(versions):
        path = cls.path if versions.new.resolve(cls.path) else successor.path
        classes = Pair(cls, successor, Setting(path, types), comparison)
        classes.excuse_change("unverified", READ_FROM_SOURCE)
        classes.excuse_change("unexported", "only one version exports this class")
        for finding in compare_classes(classes):
            _add_from_class(merger, as_users_meet_it(finding, classes), cls, versions)
    findings = merger.findings() or list(_unexported_on_one_side(old, new))
    located = [_with_module(with_location(each, versions.new), versions) for each in findings]
    return worst_first([*located, *compare_distributions(old, new)])


def start_of(api: Api) -> str:
    return next((each.public for each in api.modules.values() if each.public), "modules")


def across_starts(old: Api, new: Api, findings: list[Finding]) -> Iterator[Finding]:
    """In place of the findings between APIs with different values of `public`.

    Most of those only tell that one side records more.
    """
    before, after = start_of(old), start_of(new)
    follow_from_it = {presence.MODULE_REMOVED.id, BASE_REMOVED.id}
    if "listing" in (before, after):
        follow_from_it |= {presence.NAME_REMOVED.id, presence.NAME_LEFT_ALL.id}
    view = View(new)
    for finding in findings:
        is_held = not parent_of(finding.path) or view.resolve(parent_of(finding.path))
        if finding.severity is BREAKING and finding.rule not in follow_from_it and is_held:
            yield finding
    message = f'`public` was "{before}" and is now "{after}"'
    modules = [*new.modules.values(), *old.modules.values()]
    package = next(each.path for each in modules if each.public)
    yield START_CHANGED.finding(package, message, Subject("public", old=before, new=after))


def _compare_namespaces(pair: Pair[Any]) -> Iterable[Finding]:
    return compare_modules(pair) if isinstance(pair.old, Module) else compare_classes(pair)


def _changed_modules(old: Api, new: Api) -> list[str]:
    """Outermost first, so that a finding is told at its most prominent path."""
    shared = old.modules.keys() & new.modules.keys()
    changed = (path for path in shared if old.modules[path] != new.modules[path])
    return sorted(changed, key=lambda path: (path.count("."), path))


def _changed_classes(versions: Versions) -> Iterator[tuple[Class, Class]]:
    """Each with its successor, and bases first. A class changes when any of its bases does."""
    old, new = versions.old.api.classes, versions.new.api.classes
    changed = {path for path, cls in old.items() if new.get(path) != cls}
    for cls in sorted(old.values(), key=lambda c: (len(c.bases), c.path.count("."), c.path)):
        successor = versions.successors.get(cls.path)
        if successor and not changed.isdisjoint([cls.path, *cls.bases]):
            yield cls, successor


def _classes_on_one_side(versions: Versions) -> Iterator[Finding]:
    """A class's golden came or went, and no change to the name that holds it tells of that."""
    old, new = versions.old, versions.new
    continued = {cls.path for cls in versions.successors.values()}
    gone = old.api.classes.keys() - versions.successors.keys()
    come = new.api.classes.keys() - continued
    for path in sorted(gone | come):
        here, there = (old, new) if path in gone else (new, old)
        cls, member = here.api.classes[path], here.member_at(path)
        if cls.unexported:
            continue  # the type that names it tells of that
        has_same_name = _has_holder(there, path) and member == there.member_at(path)
        if _has_holder(here, path) and not has_same_name:
            continue
        if member:
            yield golden_missing(path, "class")
        elif path in gone:
            yield presence.removed_object(path, cls)
        else:
            yield presence.added_name(path, cls)


def _has_holder(view: View, path: str) -> bool:
    return parent_of(path) in view.api.modules or parent_of(path) in view.api.classes


def _unexported_on_one_side(old: Api, new: Api) -> Iterator[Finding]:
    """For when nothing else tells why a golden has come or gone."""
    for path in sorted(old.classes.keys() ^ new.classes.keys()):
        message = "only one version has a golden of this class"
        yield DETAIL_CHANGED.finding(path, message, Subject("golden", (path,)))


@dataclass
class _Cause:
    finding: Finding
    cls: Class | None
    paths: set[str] = field(default_factory=set)
    has_other_moves: bool = False  # than its message tells of


class Merger:
    """Tells each cause once: where it shows again, the first finding gains a path."""

    def __init__(self) -> None:
        self._in_order: list[_Cause] = []
        self._by_key: dict[object, list[_Cause]] = {}

    def add(
        self,
        finding: Finding,
        key: object,
        cls: Class | None = None,
        is_related: Callable[[Class], bool] | None = None,
    ) -> None:
        """Findings of one rule, subject and key are one, unless they are in unrelated classes."""
        is_a_move = finding.subject == MOVED_NAME
        if is_a_move or finding.subject.kind == LEFT_OUT_OF_NEW_ALL:
            key = cls = is_related = None
        earlier = self._by_key.setdefault((finding.rule, finding.subject, key), [])
        for cause in earlier[-_MOST_RELATIVES:]:
            if cause.cls is None or is_related is None or is_related(cause.cls):
                cause.paths.update(paths_of(finding))
                cause.has_other_moves |= is_a_move and finding.message not in cause.finding.message
                return
        earlier.append(_Cause(finding, cls, set(finding.also)))
        self._in_order.append(earlier[-1])

    def findings(self) -> list[Finding]:
        merged = []
        for cause in self._in_order:
            also = tuple(sorted(cause.paths - {cause.finding.path}))
            merged.append(replace(cause.finding, also=also) if also else cause.finding)
            if cause.has_other_moves:
                merged[-1] = with_note(merged[-1], "other things have moved too")
        return merged


def told_once(warnings: Iterable[Finding]) -> list[Finding]:
    """One for those that say the same of several parameters, and then of several paths."""
    alike: dict[object, list[Finding]] = {}
    for each in warnings:
        words = each.message
        if len(each.subject.names) == 1:
            name = each.subject.names[0]
            words = words.replace(name if name.startswith("*") else repr(name), "", 1)
        subject = replace(each.subject, names=())
        alike.setdefault((each.rule, each.path, each.also, words, subject), []).append(each)
    merger = Merger()
    for first, *others in sorted(alike.values(), key=lambda group: group[0].path.count(".")):
        if names := [name for each in others for name in each.subject.names]:
            first = with_note(first, f"likewise {quoted(names)}")
        merger.add(first, first.message)
    return merger.findings()


def _add_from_module(merger: Merger, finding: Finding, versions: Versions) -> None:
    """The names of one object share its findings."""
    view = versions.new if finding.rule == presence.NAME_ADDED.id else versions.old
    target = view.resolve(finding.path)
    merger.add(finding, target.path if target else finding.path)


def _add_from_class(merger: Merger, finding: Finding, cls: Class, versions: Versions) -> None:
    member = finding.path.removeprefix(cls.path)
    locations = versions.new.api.hints.locations
    statements = _statements_of(cls, member[1:], locations)

    def is_related(other: Class) -> bool:
        """Two classes with one private base share its statements."""
        for name, location in statements:
            if location == locations.get(f"{other.path}.{name}"):
                return True
        return other.path in cls.bases

    merger.add(finding, member, cls, is_related)


def _statements_of(
    cls: Class, name: str, locations: Mapping[str, Location]
) -> list[tuple[str, Location]]:
    """That of the member, or of every member if that is gone."""
    names = [name or "__init__"]
    if name in cls.members and f"{cls.path}.{name}" not in locations:
        names = list(cls.members)
    paths = {each: f"{cls.path}.{each}" for each in names}
    return [(each, locations[path]) for each, path in paths.items() if path in locations]


def _with_module(finding: Finding, versions: Versions) -> Finding:
    for path in upwards_from(finding.path):
        if path in versions.new.api.modules or path in versions.old.api.modules:
            return replace(finding, module=path)
    return finding


def with_location(finding: Finding, view: View) -> Finding:
    """The nearest place in the new source. Only live code has any."""
    is_call = finding.old_signature is not None
    for path in upwards_from(finding.path):
        if location := _location(path, view, is_call=is_call and path == finding.path):
            return replace(finding, file=location[0], line=location[1])
    return finding


def _location(path: str, view: View, *, is_call: bool) -> Location | None:
    hints = view.api.hints
    if (member := view.member_at(path)) and member.deprecated and alias_of(member):
        return None  # its module's `__getattr__` serves it, wherever the object is written
    target = view.resolve(path)
    home = target.path if target else path
    candidates = [path, home]
    if is_call:
        candidates = [f"{home}.__init__", f"{home}.__new__", *candidates]
    for each in candidates:
        if each in hints.locations:
            return hints.locations[each]
    if home in hints.module_files:
        return hints.module_files[home], 1
    return None
