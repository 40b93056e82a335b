"""What a command found, ready for any report format."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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

    @property
    def errors(self) -> list[str]:
        return [self.error] if self.error else self.outcome.errors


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
    answer: Mapping[str, Any] = field(default_factory=dict)  # the command's own fields in JSON

    @property
    def errors(self) -> list[str]:
        """Those that make the exit code 2, although the rest of the work has been done."""
        of_members = [f"{each.label}: {error}" for each in self.members for error in each.errors]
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


def excused_lines(findings: Iterable[Finding]) -> list[str]:
    """A sentence on the breaks that are only warnings for want of a promise, if there are any."""
    count = sum(each.is_excused for each in findings)
    if not count:
        return []
    breaks = "1 break is only a warning" if count == 1 else f"{count:,} breaks are only warnings"
    advice = 'To count all breaks, set `promised = "everything"`.'
    return [f"{breaks}: the API concerned is not exported or documented. {advice}"]


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def with_file_renamed(finding: Finding, rename: Callable[[str], str]) -> Finding:
    return dataclasses.replace(finding, file=rename(finding.file)) if finding.file else finding


def with_files_renamed(findings: Iterable[Finding], rename: Callable[[str], str]) -> list[Finding]:
    return [with_file_renamed(each, rename) for each in findings]


def with_short_files(findings: Iterable[Finding]) -> list[Finding]:
    """The findings, with each file as the user would type it from here."""
    return with_files_renamed(findings, shown)


def named_from(folder: Path, file: str) -> str:
    """A file that lies elsewhere keeps its name."""
    path = Path(os.path.abspath(file))
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else file


def from_repository_top(outcome: Outcome) -> Outcome:
    """Review tools look files up from the top of the repository, wherever the command ran."""
    top = repository_top(Path.cwd())

    def rename(file: str) -> str:
        return named_from(top, file) if os.path.exists(file) else file

    return dataclasses.replace(outcome, findings=with_files_renamed(outcome.findings, rename))


def without_cells(outcome: Outcome) -> Outcome:
    """Review tools know only the lines of a notebook's JSON, so the place goes into the message."""

    def moved(finding: Finding) -> Finding:
        if not finding.cell:
            return finding
        message = f"{finding.message} (cell {finding.cell}, line {finding.line})"
        return dataclasses.replace(finding, message=message, cell=None, line=1)

    return with_findings(outcome, moved)


def with_findings(outcome: Outcome, change: Callable[[Finding], Finding]) -> Outcome:
    """With each changed alike, wherever it stands."""
    return dataclasses.replace(
        outcome,
        findings=list(map(change, outcome.findings)),
        failing=list(map(change, outcome.failing)),
        accepted=list(map(change, outcome.accepted)),
        reasons={change(each): reason for each, reason in outcome.reasons.items()},
    )
