"""The project's own view of how bad a finding is. It changes severities, and hides no drift."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from apicompat.model.api import Api, Class, Module
from apicompat.model.findings import Finding, Severity, rank, worst_first
from apicompat.model.paths import matcher
from apicompat.project.config import Config
from apicompat.resolve.view import View
from apicompat.rules import presence

_NAME_REMOVALS = {
    rule.id for rule in (presence.MODULE_REMOVED, presence.NAME_REMOVED, presence.NAME_LEFT_ALL)
}
_REMOVALS = {*_NAME_REMOVALS, presence.MEMBER_REMOVED.id}


class Policy:
    """Marks are read from the old API, so that marking a thing can't excuse breaking it."""

    def __init__(self, config: Config, old: Api | None = None) -> None:
        self.view = View(old or Api())
        self.is_under_glob = matcher(config.unstable)
        self.levels = {
            rule: [(matcher([glob]), level) for glob, level in reversed([*globs.items()])]
            for rule, globs in config.severity.items()
        }

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        return worst_first([judged for each in findings if (judged := self._judge(each))])

    def _judge(self, finding: Finding) -> Finding | None:
        if finding.rule in self.levels:
            levels = [self._level(finding, path) for path in (finding.path, *finding.also)]
            if not (kept := [Severity(level) for level in levels if level != "ignore"]):
                return None
            finding = dataclasses.replace(finding, severity=min(kept, key=rank))
        if finding.severity is Severity.BREAKING and self.is_unstable(finding):
            return dataclasses.replace(
                finding, severity=Severity.WARNING, message=f"{finding.message} (unstable API)"
            )
        return finding

    def _level(self, finding: Finding, path: str) -> str:
        return next(
            (level for matches, level in self.levels[finding.rule] if matches(path)),
            finding.severity,
        )

    def is_unstable(self, finding: Finding) -> bool:
        """Not if a stable name that is as prominent, or a stable subclass, shows the same thing."""
        if not self._is_marked(finding.path):
            return False
        depth = finding.path.count(".")
        names = [
            path for path in (*finding.also, *self._aliases(finding)) if path.count(".") <= depth
        ]
        return all(map(self._is_marked, (*names, *self._heirs(finding))))

    def _is_marked(self, path: str) -> bool:
        return self.is_under_glob(path) or any(
            getattr(thing, "unstable", False) for thing in self._along(path)
        )

    def _along(self, path: str) -> Iterator[object]:
        """What the path names, and each thing that holds it."""
        while path:
            parent, _, name = path.rpartition(".")
            if parent in self.view.api.modules and name in self.view.api.modules[parent].members:
                yield self.view.api.modules[parent].members[name]
            if target := self.view.resolve(path):
                yield target.thing
            path = parent

    def _aliases(self, finding: Finding) -> Iterator[str]:
        for holder in (
            ()
            if finding.rule in _NAME_REMOVALS
            else (finding.path, finding.path.rpartition(".")[0])
        ):
            yield from (
                alias + finding.path.removeprefix(holder)
                for alias in self.view.aliases.get(holder, ())
            )

    @functools.cached_property
    def _subclasses(self) -> dict[str, list[Class]]:
        found: dict[str, list[Class]] = {}
        for cls in self.view.api.classes.values():
            for base in cls.bases:
                found.setdefault(base, []).append(cls)
        return found

    def _heirs(self, finding: Finding) -> Iterator[str]:
        owner, _, name = finding.path.rpartition(".")
        if finding.path in self.view.api.classes and finding.rule not in _NAME_REMOVALS:
            owner, name = finding.path, "__init__"
        for cls in self._subclasses.get(owner, ()) if owner in self.view.api.classes else ():
            inherited = self.view.members(cls).get(name)
            if inherited is None or inherited.owner == owner:
                yield f"{cls.path}.{name}"

    def lacks_deprecation(self, finding: Finding) -> bool:
        """Whether it removes something stable of which users had no warning."""
        if finding.rule not in _REMOVALS or self.is_unstable(finding):
            return False
        return not all(map(self._was_deprecated, (finding.path, *finding.also)))

    def _was_deprecated(self, path: str) -> bool:
        module = self.view.api.modules.get(path)
        if isinstance(module, Module) and module.members:
            inside = [f"{path}.{name}" for name in module.members]
            if all(
                any(getattr(thing, "deprecated", False) for thing in self._along(each))
                for each in inside
            ):
                return True
        return any(getattr(thing, "deprecated", False) for thing in self._along(path))
