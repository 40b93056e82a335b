"""The project's own view of how bad a finding is. It changes severities, and hides no drift."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from apicompat.model.api import Api, ApiObject, Class, Module
from apicompat.model.findings import (
    BREAKING,
    COMPATIBLE,
    WARNING,
    Finding,
    Severity,
    paths_of,
    rank,
    with_note,
    worst_first,
)
from apicompat.model.paths import matcher, parent_of
from apicompat.project.settings import Settings
from apicompat.release.deprecations import Use, is_deprecated, uses_in
from apicompat.release.promises import Promises
from apicompat.resolve.view import View
from apicompat.rules import calls, presence
from apicompat.rules.attributes import ATTRIBUTE_MADE_READ_ONLY
from apicompat.rules.comparison import told_once
from apicompat.rules.overloads import OVERLOAD_CALL_REMOVED

MINOR_REMOVAL = "remove-deprecated allows that in a minor release"
_NAME_REMOVALS = {presence.MODULE_REMOVED.id, presence.NAME_REMOVED.id, presence.NAME_LEFT_ALL.id}
_PARAMETER_REMOVALS = {
    calls.PARAMETER_REMOVED.id,
    calls.PARAMETER_RENAMED.id,
    calls.VARIADIC_REMOVED.id,
}
_REMOVALS = {*_NAME_REMOVALS, *_PARAMETER_REMOVALS, presence.MEMBER_REMOVED.id}
_REMOVALS_OF_A_USE = {ATTRIBUTE_MADE_READ_ONLY.id, OVERLOAD_CALL_REMOVED.id}


class Policy:
    """Marks are read from the old API, so that marking an object can't excuse breaking it."""

    def __init__(
        self, settings: Settings, old: Api | None = None, promises: Promises | None = None
    ) -> None:
        self.settings = settings
        self._promises = promises
        self._view = View(old or Api())
        self._is_under_glob = matcher(settings.unstable)
        self._levels = {
            rule: [(matcher([glob]), level) for glob, level in globs.items()]
            for rule, globs in settings.severity.items()
        }

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Warnings are told once, unless `severity` may make them breaks that a ledger lists."""
        warnings: list[Finding] = []
        others: list[Finding] = []
        for each in findings:
            is_settled = each.severity is WARNING and each.rule not in self._levels
            (warnings if is_settled and self._view.api.modules else others).append(each)
        return worst_first(filter(None, map(self._judge, [*others, *told_once(warnings)])))

    def softened(self, findings: Iterable[Finding]) -> list[Finding]:
        """The breaks that the `severity` table alone makes something less."""
        breaks = [each for each in findings if each.severity is BREAKING]
        return [each for each in breaks if BREAKING not in self._levels_of(each)]

    def _levels_of(self, finding: Finding) -> set[str]:
        if finding.rule not in self._levels:
            return {finding.severity}
        return {self._level(finding, path) for path in paths_of(finding)}

    def _judge(self, finding: Finding) -> Finding | None:
        if finding.rule in self._levels:
            severities = [Severity(level) for level in self._levels_of(finding) - {"ignore"}]
            if not severities:
                return None
            finding = dataclasses.replace(finding, severity=min(severities, key=rank))
        if finding.severity is BREAKING and self.is_unstable(finding):
            return dataclasses.replace(with_note(finding, "unstable API"), severity=WARNING)
        is_settled = finding.severity is COMPATIBLE or self._has_own_level(finding)
        if not is_settled and not self._is_promised(finding):
            noted = with_note(finding, "not exported or documented")
            if finding.severity is BREAKING:
                return dataclasses.replace(noted, severity=WARNING, is_excused=True)
            return dataclasses.replace(noted, severity=COMPATIBLE)
        if finding.severity is BREAKING and self.is_minor_removal(finding):
            allowed = with_note(finding, MINOR_REMOVAL)
            return dataclasses.replace(allowed, severity=WARNING)
        return finding

    def _is_promised(self, finding: Finding) -> bool:
        return self._promises is None or self._promises.covers(finding)

    def _has_own_level(self, finding: Finding) -> bool:
        paths = paths_of(finding)
        return any(any(map(matches, paths)) for matches, _ in self._levels.get(finding.rule, ()))

    def is_minor_removal(self, finding: Finding) -> bool:
        return self.settings.remove_deprecated == "minor" and self._removes_deprecated(finding)

    def _level(self, finding: Finding, path: str) -> str:
        """The last glob that matches wins."""
        for matches, level in reversed(self._levels[finding.rule]):
            if matches(path):
                return level
        return finding.severity

    def is_unstable(self, finding: Finding) -> bool:
        """Not if a stable name that is as prominent, or a stable subclass, shows the same thing."""
        if not self._is_marked(finding.path):
            return False
        depth = finding.path.count(".")
        names = [*finding.also, *self._aliases(finding)]
        prominent = [path for path in names if path.count(".") <= depth]
        return all(map(self._is_marked, [*prominent, *self._heirs(finding)]))

    def _is_marked(self, path: str) -> bool:
        if self._is_under_glob(path):
            return True
        return any(map(_has_mark, self._view.along(path)))

    def _aliases(self, finding: Finding) -> Iterator[str]:
        if finding.rule in _NAME_REMOVALS:
            return  # the other names are still there
        for holder in (finding.path, parent_of(finding.path)):
            for alias in self._view.aliases.get(holder, ()):
                yield alias + finding.path.removeprefix(holder)

    @functools.cached_property
    def _subclasses(self) -> dict[str, list[Class]]:
        subclasses: dict[str, list[Class]] = {path: [] for path in self._view.api.classes}
        for cls in self._view.api.classes.values():
            for base in subclasses.keys() & cls.bases:
                subclasses[base].append(cls)
        return subclasses

    def _heirs(self, finding: Finding) -> Iterator[str]:
        """The paths at which subclasses inherit what the finding is about."""
        owner, _, name = finding.path.rpartition(".")
        if finding.path in self._subclasses and finding.rule not in _NAME_REMOVALS:
            owner, name = finding.path, "__init__"
        for cls in self._subclasses.get(owner, ()):
            inherited = self._view.members(cls).get(name)
            if inherited is None or inherited.owner == owner:
                yield f"{cls.path}.{name}"

    def lacks_deprecation(self, finding: Finding) -> bool:
        """Whether it removes something stable of which users had no warning."""
        if finding.rule in _PARAMETER_REMOVALS and finding.severity is not BREAKING:
            return False
        if finding.rule not in _REMOVALS or self.is_unstable(finding):
            return False
        return not self._removes_deprecated(finding) and self._is_promised(finding)

    def ends_a_deprecation(self, finding: Finding) -> bool:
        """Whether it removes something stable of which users had a warning."""
        is_felt = finding.severity is not COMPATIBLE and not finding.is_excused
        return is_felt and self._removes_deprecated(finding) and not self.is_unstable(finding)

    def _removes_deprecated(self, finding: Finding) -> bool:
        uses = removed_uses(finding)
        return bool(uses) and all(is_deprecated(use, self._view) for use in uses)


def with_period_unchecked(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """Only the gate counts `deprecation-period`, so no other command may promise a removal."""
    if not settings.deprecation_period:
        return list(findings)
    note = (
        f"{MINOR_REMOVAL}, but only once it has been deprecated for {settings.deprecation_period}, "
        "which `apicompat check --against` checks"
    )
    return [
        dataclasses.replace(each, message=each.message.replace(MINOR_REMOVAL, note))
        for each in findings
    ]


def removed_uses(finding: Finding) -> list[Use]:
    """None unless it is a removal."""
    if finding.rule not in _REMOVALS and finding.rule not in _REMOVALS_OF_A_USE:
        return []
    return [use for path in paths_of(finding) for use in uses_in(finding, path)]


def _has_mark(api_object: ApiObject) -> bool:
    return api_object.says_private if isinstance(api_object, Module) else api_object.unstable
