"""What a release changes about installing it: its Pythons, its ranges and what its extras include.

Goldens hold none of this, so it is read from the two sides.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from apicompat.model.distribution import Extra, extras_for_users, is_umbrella
from apicompat.model.findings import Finding, Subject, doubted
from apicompat.model.paths import outermost
from apicompat.project.metadata import metadata_in, requirements_in, under_main_package
from apicompat.project.metadata_files import normalized
from apicompat.project.tables import string, strings
from apicompat.release.pythons.guards import ALL
from apicompat.release.pythons.losses import lost_pythons
from apicompat.resolve.view import pythons_of
from apicompat.resolve.wording import quoted
from apicompat.rules.distribution import (
    DEPENDENCY_NARROWED,
    EXTRA_NARROWED,
    PYTHON_CLASSIFIER_REMOVED,
)
from apicompat.sides.loading import Side

_Table = Mapping[str, Any]
_Host = Mapping[str, str]  # the variables of a marker

_NEWEST_MINOR = max(ALL)
_CLASSIFIER = "Programming Language :: Python :: "
_REQUIRING_KEYS = ("dependencies", "optional-dependencies", "poetry-terms")
_PLATFORMS = [
    ("linux", "Linux", "posix", "x86_64"),
    ("darwin", "Darwin", "posix", "arm64"),
    ("win32", "Windows", "nt", "AMD64"),
]


class _Requirements(NamedTuple):
    name: str
    version: Version | None
    by_extra: Mapping[str, Sequence[Requirement]]
    offered: Mapping[str, set[str]]  # the extras for users, with their packages for users


def compare_packaging(old: Side, new: Side) -> list[Finding]:
    """Nothing, unless both sides have their files and describe a distribution."""
    packages = outermost(old.api.modules)
    if old.contents is None or new.contents is None or not packages:
        return []
    before, after = old.contents.table, new.contents.table
    if not string(before.get("name")) or not string(after.get("name")):
        return []
    (path,) = under_main_package(metadata_in(before), packages)
    pythons = _pythons_allowed(before) & _pythons_allowed(after)
    unread = {*before["dynamic"], *after["dynamic"]}
    findings: list[Finding] = []
    if "requires-python" not in unread:
        findings += _dropped_classifiers(path, before, after, pythons)
        code = (old.contents, old.api), (new.contents, new.api)
        minors = frozenset(minor for minor in ALL if (3, minor) in pythons)
        findings += lost_pythons(path, *code, minors)
    if any(before.get(key) != after.get(key) for key in _REQUIRING_KEYS):
        sides = _requirements_of(old, before, path), _requirements_of(new, after, path)
        hosts = _hosts(pythons)
        findings += _narrowed_extras(path, *sides, hosts)
        if "dependencies" not in unread:
            findings += _narrowed_ranges(path, *sides, hosts)
    return findings


# Pythons


def _pythons_allowed(table: _Table) -> set[tuple[int, int]]:
    allowed = pythons_of(string(table.get("requires-python")))
    return {(major, minor) for major, minor, _ in allowed if minor <= _NEWEST_MINOR}


def _pythons_classified(table: _Table) -> set[tuple[int, int]]:
    classifiers = strings(table.get("classifiers"))
    pythons = [(2, 7), *((3, minor) for minor in range(_NEWEST_MINOR + 1))]
    return {each for each in pythons if f"{_CLASSIFIER}{each[0]}.{each[1]}" in classifiers}


def _dropped_classifiers(
    path: str, old: _Table, new: _Table, allowed: set[tuple[int, int]]
) -> Iterator[Finding]:
    if "classifiers" in new["dynamic"] or ("poetry-terms" in new and "classifiers" not in new):
        return  # the build adds them
    before, after = _pythons_classified(old), _pythons_classified(new)
    if len(before) > 1 and not after:
        return  # it has stopped listing versions
    dropped = (before - after) & allowed
    if names := tuple(f"{major}.{minor}" for major, minor in sorted(dropped)):
        message = (
            f"the classifiers no longer list Python {', '.join(names)}, where it still installs"
        )
        yield PYTHON_CLASSIFIER_REMOVED.finding(path, message, Subject("classifier", names))


# Requirements


def _requirements_of(side: Side, table: _Table, path: str) -> _Requirements:
    from apicompat.sides.callers import parsed_requirements  # slow to import, and seldom needed

    by_extra = {name: [*parsed_requirements(each)] for name, each in requirements_in(table).items()}
    metadata = metadata_in(table)
    extras = [Extra(name, tuple(each)) for name, each in (metadata["extras"] or {}).items()]
    offered = extras_for_users(extras, path, side.api.modules)
    version = _version(side.version.text if side.version else metadata["version"])
    packages = {each.name: set(each.dependencies) for each in offered}
    return _Requirements(metadata["name"], version, by_extra, packages)


def _hosts(pythons: set[tuple[int, int]]) -> list[_Host]:
    hosts: list[_Host] = []
    for (major, minor), platform in itertools.product(sorted(pythons), _PLATFORMS):
        names = ("sys_platform", "platform_system", "os_name", "platform_machine")
        version = f"{major}.{minor}"
        python = {"python_version": version, "python_full_version": f"{version}.99"}
        hosts.append(dict(zip(names, platform, strict=True)) | python)
    return hosts


def _installs(
    side: _Requirements, extra: str, host: _Host
) -> tuple[dict[str, SpecifierSet], list[str]]:
    """The range of each package that comes with an extra, and the extras that this takes in."""
    ranges: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    included = ["", extra]
    for name in included:  # which grows
        for each in side.by_extra.get(name, ()):
            if not _applies(each, {**host, "extra": name}):
                continue
            if normalized(each.name) == side.name:
                included += {*map(normalized, each.extras)}.difference(included)
            else:
                ranges[normalized(each.name)] &= each.specifier
    return ranges, included


def _applies(requirement: Requirement, host: _Host) -> bool:
    try:
        return requirement.marker is None or requirement.marker.evaluate(dict(host))
    except ValueError:  # it compares what can't be compared
        return False


def _narrowed_extras(
    path: str, old: _Requirements, new: _Requirements, hosts: Sequence[_Host]
) -> Iterator[Finding]:
    """A wheel may spell out what an extra includes, so the packages decide what is lost."""
    for outer, inner in itertools.permutations(sorted(old.offered.keys() & new.offered), 2):
        kept = old.offered[inner] & new.offered[inner]
        if not old.offered[inner] <= old.offered[outer] or kept <= new.offered[outer]:
            continue
        lost: set[str] = set()
        is_meant = is_umbrella(outer)
        for host in hosts:
            had, included = _installs(old, outer, host)
            is_meant |= inner in included
            wanted = kept.intersection(had, _installs(new, inner, host)[0])
            lost |= wanted.difference(_installs(new, outer, host)[0])
        if lost:
            message = (
                f"extra {outer!r} no longer includes the extra {inner!r}, "
                f"and so doesn't install {', '.join(sorted(lost))}"
            )
            finding = EXTRA_NARROWED.finding(path, message, Subject("extra", (outer, inner)))
            yield finding if is_meant else doubted(finding, "it may only have listed the same")


def _narrowed_ranges(
    path: str, old: _Requirements, new: _Requirements, hosts: Sequence[_Host]
) -> Iterator[Finding]:
    """One for each package: the first change that is found, and where else it is narrowed."""
    changes: dict[str, tuple[SpecifierSet, SpecifierSet]] = {}
    places: dict[str, dict[str, None]] = defaultdict(dict)
    extras = sorted(old.offered.keys() & new.offered, key=lambda name: (is_umbrella(name), name))
    for extra, host in itertools.product(["", *extras], hosts):
        before, after = _installs(old, extra, host)[0], _installs(new, extra, host)[0]
        for name in before.keys() & after.keys() & old.offered.get(extra, before.keys()):
            is_sibling = _is_in_step(name, before[name], after[name], old, new)
            if not is_sibling and _rules_out_more(before[name], after[name]):
                changes.setdefault(name, (before[name], after[name]))
                places[name][extra] = None
    for name, (was, now) in sorted(changes.items()):
        subject = Subject("dependency", (name,), _spelled(was), _spelled(now))
        noun = "extras" if len(places[name]) > 1 else "extra"
        where = "" if "" in places[name] else f" with the {noun} {quoted(list(places[name]))}"
        earlier = f"{name}{subject.old}" if was else "any version"
        message = f"it now requires {name}{subject.new}{where}, instead of {earlier}"
        yield DEPENDENCY_NARROWED.finding(path, message, subject)


def _spelled(bounds: SpecifierSet) -> str:
    return ",".join(sorted(map(str, bounds), reverse=True))


def _is_in_step(
    name: str, was: SpecifierSet, now: SpecifierSet, old: _Requirements, new: _Requirements
) -> bool:
    """Whether its range follows the project's own version, of which tags may not yet tell."""
    if old.version not in _starts_of(was):
        return False
    if new.version in (None, old.version):
        return name.partition("-")[0] == new.name.partition("-")[0]
    return new.version in _starts_of(now)


def _starts_of(bounds: SpecifierSet) -> list[Version]:
    starts = (each.version for each in bounds if each.operator in ("==", "~=", ">="))
    return list(filter(None, map(_version, starts)))


def _rules_out_more(old: SpecifierSet, new: SpecifierSet) -> bool:
    """Two ranges can differ only at or just after a bound, or where `~=` or `.*` implies one."""
    if old == new:
        return False
    samples = ["0"]
    for bound in filter(None, (_version(each.version) for each in (*old, *new))):
        numbers = bound.release
        releases = [(*numbers[:index], numbers[index] + 1) for index in range(len(numbers))]
        releases += [numbers, (*numbers, 0, 0, 0, 1)]
        samples += [str(bound), *(".".join(map(str, each)) for each in releases)]
    return any(old.contains(each, True) and not new.contains(each, True) for each in samples)


def _version(text: str) -> Version | None:
    try:
        return Version(text.removesuffix(".*"))
    except InvalidVersion:
        return None
