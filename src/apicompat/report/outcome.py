"""What a command found, ready for any report format."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from apicompat.git.repository import repository_top
from apicompat.model.severity import Severity
from apicompat.project.versions import StatedVersion
from apicompat.system.files import shown

if TYPE_CHECKING:  # a run with no findings never loads these
    from apicompat.model.findings import Finding
    from apicompat.release.semver import Bump


class ComparedSide(NamedTuple):
    """One of the two things that a command compared."""

    role: str  # "Baseline" and "Checked", or "Old" and "New"
    label: str
    version: StatedVersion | None


class MemberOutcome(NamedTuple):
    """What the command found for one member of a workspace."""

    label: str
    outcome: Outcome
    error: str | None = None  # why it could not be run


@dataclass(frozen=True)
class Outcome:
    command: str
    findings: Sequence[Finding] = ()
    failing: Sequence[Finding] = ()  # those that make the exit code 1
    bump: Bump | None = None
    skipped: Mapping[str, str] = field(default_factory=dict)  # path to reason
    summary: Sequence[str] = ()  # the closing sentences: the verdict, and what to do
    accepted: Sequence[Finding] = ()  # breaks that the project has recorded as intended
    reasons: Mapping[Finding, str] = field(default_factory=dict)  # why each of those is
    goldens: Path | None = None  # the folder in which a finding without a source file is shown
    patch: bytes | None = None  # what `impact --fix` would change
    sides: Sequence[ComparedSide] = ()
    members: Sequence[MemberOutcome] = ()  # whose findings are among those above
    own_errors: Sequence[str] = ()  # what kept a part of the work from being done

    @property
    def errors(self) -> list[str]:
        """Those that make the exit code 2, although the rest of the work has been done."""
        of_members = [f"{each.label}: {each.error}" for each in self.members if each.error]
        return [*self.own_errors, *of_members]


def tally(findings: Iterable[Finding]) -> str:
    """Such as "1 breaking, 2 warnings"."""
    counts = Counter(each.severity for each in findings)
    parts = []
    for severity in Severity:
        if not counts[severity]:
            continue
        if severity in (Severity.ERROR, Severity.WARNING):  # the two that are nouns
            parts.append(counted(counts[severity], severity))
        else:
            parts.append(f"{counts[severity]} {severity}")
    return ", ".join(parts)


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def with_short_files(findings: Iterable[Finding]) -> list[Finding]:
    """The findings, with each file as the user would type it from here."""
    shortened = []
    for finding in findings:
        if finding.file:
            finding = dataclasses.replace(finding, file=shown(finding.file))
        shortened.append(finding)
    return shortened


def with_file_below(folder: Path, finding: Finding) -> Finding:
    """The finding, with its file named from this folder if it lies there."""
    if not finding.file:
        return finding
    file = Path(os.path.abspath(finding.file))
    if not file.is_relative_to(folder):
        return finding
    return dataclasses.replace(finding, file=file.relative_to(folder).as_posix())


def from_repository_top(outcome: Outcome) -> Outcome:
    """Review tools look files up from the top of the repository, wherever the command ran."""
    top = repository_top(Path.cwd())
    findings = []
    for finding in outcome.findings:
        if finding.file and os.path.exists(finding.file):
            finding = with_file_below(top, finding)
        findings.append(finding)
    return dataclasses.replace(outcome, findings=findings)
