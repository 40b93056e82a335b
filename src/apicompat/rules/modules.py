"""Modules that came or went, and two versions of one module, name by name."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Set

from apicompat.model.api import Api, ApiObject, Function, Member, Module
from apicompat.model.findings import BREAKING, WARNING, Finding, Subject, with_note
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target
from apicompat.rules import presence
from apicompat.rules.deprecations import WAS_DEPRECATED, compare_deprecation, compare_privacy
from apicompat.rules.distribution import compare_marker
from apicompat.rules.names import compare_members, compare_name, with_sides
from apicompat.rules.pair import DETAIL_CHANGED, Pair, harmless, run_checks


def compare_module_lists(versions: Versions) -> Iterator[Finding]:
    old, new = versions.old.api, versions.new.api
    yield from _unimportable(versions)
    gone = _outermost(old.modules.keys() - new.modules.keys())
    come = _outermost(new.modules.keys() - old.modules.keys())
    arrivals: dict[str, dict[str, Module]] = {}
    for path in come:
        arrivals.setdefault(parent_of(path), {})[name_of(path)] = new.modules[path]
    for path in gone:
        if path in new.hints.unexported:  # the API no longer starts there
            message = f"module {path!r} still imports, but is no longer part of the API"
            yield presence.NAME_UNEXPORTED.finding(path, message, Subject("export", (path,)))
            continue
        subject = Subject("whole module", (path,))
        removal = presence.MODULE_REMOVED.finding(path, f"module {path!r} was removed", subject)
        if versions.old.is_deprecated(path):
            removal = with_note(removal, WAS_DEPRECATED)
        beside = arrivals.get(parent_of(path), {})
        yield presence.with_rename_hint(removal, old.modules[path], beside, len(gone))
    for path in come:
        subject = Subject("whole module", (path,))
        yield presence.NAME_ADDED.finding(path, f"module {path!r} was added", subject)


def _unimportable(versions: Versions) -> Iterator[Finding]:
    """Only between two imports: goldens may have been written where more is installed."""
    old, new = versions.old.api, versions.new.api
    if not old.hints.unexported:
        return
    for path, reason in versions.unimportable.items():
        if path in old.modules:
            subject = Subject("import", new=reason)
            if path in new.hints.scripts:  # it may well import, but nobody has tried
                message, severity = f"it now acts when imported: {reason}", WARNING
            else:
                message, severity = f"it no longer imports: {reason}", BREAKING
            finding = presence.MODULE_UNIMPORTABLE.finding(path, message, subject)
            yield dataclasses.replace(finding, severity=severity)


def _outermost(paths: Set[str]) -> list[str]:
    return sorted(path for path in paths if parent_of(path) not in paths)


def compare_modules(pair: Pair[Module]) -> Iterator[Finding]:
    pair.claim("members")
    yield from run_checks(pair, MODULE_CHECKS)
    arrivals = {
        name: pair.versions.new.follow(pair.new.path, member)
        for name, member in pair.new.members.items()
        if name not in pair.old.members
    }
    candidates = {name: target.object for name, target in arrivals.items()}
    departures = len(pair.old.members.keys() - pair.new.members.keys())
    for name, old in pair.old.members.items():
        if name not in pair.new.members:
            yield from _removed(pair, old, candidates, departures)
        elif pair.new.members[name] != old:
            yield from _changed(pair, old, pair.new.members[name])
    for name, target in arrivals.items():
        path = f"{pair.path}.{name}"
        if not _is_told_as_a_module(path, target, pair.versions.old.api):
            yield with_sides(presence.added_name(path, target.object), None, target.object)


def _compare_all(pair: Pair[Module]) -> Iterator[Finding]:
    """What that does to each name is told at the name."""
    pair.claim("has_all")
    if pair.old.has_all != pair.new.has_all:
        now = "now has" if pair.new.has_all else "no longer has"
        subject = Subject("__all__", new=str(pair.new.has_all))
        yield DETAIL_CHANGED.finding(pair.path, f"it {now} an __all__", subject)


def _removed(
    pair: Pair[Module], member: Member, arrivals: dict[str, ApiObject], departures: int
) -> Iterator[Finding]:
    path = f"{pair.path}.{member.name}"
    target = pair.versions.old.follow(pair.old.path, member)
    if not _is_told_as_a_module(path, target, pair.versions.new.api):
        removal = presence.removed_name(path, pair.old, member, pair.versions)
        removal = presence.with_rename_hint(removal, target.object, arrivals, departures)
        yield with_sides(removal, target.object, None)
    now = pair.versions.new.resolve(path)
    if now and isinstance(now.object, Function) and isinstance(target.object, Function):
        if target.path == path:  # it still imports; a class is compared through its successor
            for finding in compare_members(pair.member(member.name, target.object, now.object)):
                yield with_sides(finding, target.object, now.object)


def _is_told_as_a_module(path: str, target: Target, other_side: Api) -> bool:
    """The name is that of a submodule which came or went with it."""
    is_submodule = isinstance(target.object, Module) and target.path == path
    return is_submodule and path not in other_side.modules


def _changed(pair: Pair[Module], old: Member, new: Member) -> list[Finding]:
    before = pair.versions.old.follow(pair.old.path, old)
    after = pair.versions.new.follow(pair.new.path, new)
    return compare_name(pair.member(old.name, old, new), before, after)


MODULE_CHECKS = (
    harmless("public", "its API starts elsewhere"),
    compare_deprecation,
    compare_privacy,
    _compare_all,
    compare_marker,
)
