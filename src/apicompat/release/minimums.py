"""Whether a project's code works with the lowest release of a dependency that it allows.

That is `impact`, from the installed release back to an earlier one.
"""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import Version

from apicompat.impact import rules
from apicompat.impact.library import Library, release_in
from apicompat.impact.survey import survey_callers
from apicompat.install.installer import Installer
from apicompat.model.api import Api
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import within
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment, InstallRecord
from apicompat.project.metadata_files import normalized
from apicompat.release.past_releases import PastRelease, read_releases
from apicompat.sides.kinds import PublishedRelease, Wanted
from apicompat.sides.verdicts import comparable
from apicompat.sides.wheels import import_release
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress

_REFUSALS = {
    "unknown keyword": "takes no keyword {name!r}",
    "missing argument": "requires the argument {name!r}",
    "repeated argument": "would get two values for {name!r}",
    "positional arguments": "takes fewer positional arguments",
}


class Minimum(NamedTuple):
    """What was found of one dependency. The first three are versions."""

    lowest: str  # that the requirement allows on this Python
    compared: str  # the first from that on which installs and imports
    needed: str  # the first from that on which has all that the code uses
    is_compiled: bool
    findings: Sequence[Finding] = ()
    problem: str = ""  # why the lowest could not be compared


def check_minimum(
    requirement: Requirement,
    record: InstallRecord,
    files: Sequence[Path],
    installer: Installer,
    checkout: Checkout,
    progress: Progress,
) -> Minimum:
    """`checkout` has no setting about the project's own API."""
    is_compiled = any(map(record.has_extension_in, record.import_names()))
    lowest = installer.lowest_version(
        Requirement(f"{record.name}{requirement.specifier}"), needs_a_wheel=is_compiled
    )
    if Version(lowest) >= Version(record.version):
        return Minimum(lowest, record.version, record.version, is_compiled)
    additions = checkout.settings.with_requirements  # one may be meant for another dependency
    others = [
        each for each in additions if normalized(re.split(r"[^\w.-]", each)[0]) != record.name
    ]
    checkout = checkout.with_settings(with_requirements=tuple(others))
    releases = _Releases(requirement, record, lowest, files, installer, checkout, progress)
    compared = version = releases.first(lowest, lambda uses: True)
    findings = []
    # A version that has a missing class may still lack a keyword that the class is called with.
    while uses := releases.lacking(version):
        firsts = {use: releases.first(version, functools.partial(_serves, use)) for use in uses}
        findings += [_finding(use, record.name, version, first) for use, first in firsts.items()]
        version = max(firsts.values(), key=Version)
    return Minimum(
        lowest, compared, version, is_compiled, findings, releases.problems.get(lowest, "")
    )


def _serves(use: Finding, lacking: Sequence[Finding]) -> bool:
    """A release may have the module that was missing, and still not the name in it."""
    on_the_line = (each for each in lacking if (each.file, each.line) == (use.file, use.line))
    return not any(
        within(each.path, use.path) or within(use.path, each.path) for each in on_the_line
    )


def _finding(use: Finding, name: str, version: str, first: str) -> Finding:
    subject = use.subject
    if refusal := _REFUSALS.get(subject.kind):
        lack = f"in {name} {version} it {refusal.format(name=next(iter(subject.names), ''))}"
    else:
        lack = f"{name} {version} doesn't have it"
    about = Subject(subject.kind, subject.names, new=first)
    finding = rules.MINIMUM_TOO_LOW.finding(use.path, f"{lack}; this needs {name}>={first}", about)
    return dataclasses.replace(finding, file=use.file, line=use.line, cell=use.cell)


@dataclasses.dataclass
class _Releases:
    """Those of one dependency, from the lowest to the one that is installed."""

    requirement: Requirement
    record: InstallRecord
    lowest: str
    files: Sequence[Path]
    installer: Installer
    checkout: Checkout
    progress: Progress
    problems: dict[str, str] = dataclasses.field(default_factory=dict)  # by version

    def __post_init__(self) -> None:
        self.lacking = functools.cache(self._lacking)

    def first(self, start: str, will_do: Callable[[Sequence[Finding]], bool]) -> str:
        """By bisection, in which a release that can't be read is passed over."""
        uses = self.lacking(start)
        if uses is not None and will_do(uses):
            return start
        untried = [each for each in self._versions if Version(each) > Version(start)]
        found = self.record.version
        while untried:
            middle = len(untried) // 2
            uses = self.lacking(untried[middle])
            if uses is not None and will_do(uses):
                found, untried = untried[middle], untried[:middle]
            elif uses is None and self.lacking(start) is not None:
                del untried[middle]
            else:
                untried = untried[middle + 1 :]
        return found

    @functools.cached_property
    def _versions(self) -> list[str]:
        name, installed = self.record.name, Version(self.record.version)
        allowed = Requirement(f"{name}>={self.lowest},<={installed.public}")
        allowed.specifier &= self.requirement.specifier
        return [each for each in self.installer.versions_of(allowed) if Version(each) < installed]

    @functools.cached_property
    def _installed_api(self) -> Api:
        side = PublishedRelease(self.record.name, self.record.version)
        environment, wanted = Environment(self.installer.python), Wanted(insides=True)
        with scratch_folder() as scratch:
            release = import_release(
                side, environment, scratch, wanted, (), self.checkout, self.progress
            )
        return release.snapshot.api

    def _lacking(self, version: str) -> list[Finding] | None:
        """The uses that fail with this release. None if it doesn't install or import here."""
        if version == self.record.version:
            return []
        extras = ",".join(sorted(self.requirement.extras))
        side = PublishedRelease(self.record.name, version, f"[{extras}]" if extras else "")
        release = PastRelease(Version(version), side)
        (reading,) = read_releases([release], self.checkout, self.progress, insides=True)
        if reading.may_pass:
            raise ApicompatError(reading.problem)
        if reading.api is None:
            self.problems[version] = reading.problem
            return None
        apis = comparable(self._installed_api, reading.api)
        library = Library(*apis, {}, release_in(version), is_downgrade=True)
        survey = survey_callers(self.files, library, list, "report", self.progress)
        if survey.unchecked:
            raise ApicompatError(f"can't analyse {some_of(survey.unchecked)}")
        found = (use.finding for report in survey.reports for use in report.uses)
        return [each for each in found if _is_a_lack(each)]


def _is_a_lack(use: Finding) -> bool:
    """A module that is there and doesn't import may only want for something optional."""
    if use.rule == rules.CALL_REJECTED.id:
        return use.subject.kind in _REFUSALS
    return use.rule == rules.USE_REMOVED.id and use.subject.kind != "import"
