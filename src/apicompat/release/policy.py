"""The project's own view of how bad a finding is. It changes severities, and hides no drift."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from apicompat.model.api import Api, ApiObject, Class, Module
from apicompat.model.findings import BREAKING, WARNING, Finding, Severity, rank, worst_first
from apicompat.model.paths import matcher, name_of, parent_of, upwards_from
from apicompat.project.config import Config
from apicompat.resolve.view import View
from apicompat.rules import presence

_NAME_REMOVALS = {presence.MODULE_REMOVED.id, presence.NAME_REMOVED.id, presence.NAME_LEFT_ALL.id}
_REMOVALS = {*_NAME_REMOVALS, presence.MEMBER_REMOVED.id}


class Policy:
    """Marks are read from the old API, so that marking an object can't excuse breaking it."""

    def __init__(self, config: Config, old: Api | None = None) -> None:
        self._view = View(old or Api())
        self._is_under_glob = matcher(config.unstable)
        self._levels = {
            rule: [(matcher([glob]), level) for glob, level in globs.items()]
            for rule, globs in config.severity.items()
        }

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        return worst_first(filter(None, map(self._judge, findings)))

    def softened(self, findings: Iterable[Finding]) -> list[Finding]:
        """The breaks that the `severity` table alone makes something less."""
        breaks = [each for each in findings if each.severity is BREAKING]
        return [each for each in breaks if BREAKING not in self._levels_of(each)]

    def _levels_of(self, finding: Finding) -> set[str]:
        if finding.rule not in self._levels:
            return {finding.severity}
        return {self._level(finding, path) for path in (finding.path, *finding.also)}

    def _judge(self, finding: Finding) -> Finding | None:
        if finding.rule in self._levels:
            severities = [Severity(level) for level in self._levels_of(finding) - {"ignore"}]
            if not severities:
                return None
            finding = dataclasses.replace(finding, severity=min(severities, key=rank))
        if finding.severity is BREAKING and self.is_unstable(finding):
            message = f"{finding.message} (unstable API)"
            return dataclasses.replace(finding, severity=WARNING, message=message)
        return finding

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
        return any(not isinstance(each, Module) and each.unstable for each in self._along(path))

    def _along(self, path: str) -> Iterator[ApiObject]:
        """What the path names, and each object that holds it."""
        for each in upwards_from(path):
            module = self._view.api.modules.get(parent_of(each))
            if module and name_of(each) in module.members:
                yield module.members[name_of(each)]
            if target := self._view.resolve(each):
                yield target.object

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
        if finding.rule not in _REMOVALS or self.is_unstable(finding):
            return False
        return not all(map(self._was_deprecated, (finding.path, *finding.also)))

    def _was_deprecated(self, path: str) -> bool:
        """A module also was if all of its names were."""
        if any(each.deprecated for each in self._along(path)):
            return True
        module = self._view.api.modules.get(path)
        if module is None or not module.members:
            return False
        inside = (self._along(f"{path}.{name}") for name in module.members)
        return all(any(each.deprecated for each in objects) for objects in inside)
