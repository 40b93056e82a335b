"""What a command found, ready for any report format."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from apicompat.files import shown
from apicompat.model.findings import Finding, Severity
from apicompat.release.semver import Bump


@dataclass(frozen=True)
class Outcome:
    command: str
    findings: Sequence[Finding] = ()
    failing: Sequence[Finding] = ()  # those that make the exit code 1
    bump: Bump | None = None
    skipped: Mapping[str, str] = field(default_factory=dict)  # path to reason
    summary: Sequence[str] = ()  # the closing sentences: the verdict, and what to do
    accepted: Sequence[Finding] = ()  # breaks that the project has recorded as intended
    patch: bytes | None = None  # what `impact --fix` would change


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(each.severity for each in findings)
    nouns = (Severity.ERROR, Severity.WARNING)
    return ", ".join(
        counted(counts[each], each) if each in nouns else f"{counts[each]} {each}"
        for each in Severity
        if counts[each]
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_short_files(findings: Iterable[Finding]) -> list[Finding]:
    return [
        dataclasses.replace(each, file=shown(each.file)) if each.file else each for each in findings
    ]


def from_repository_top(outcome: Outcome) -> Outcome:
    """Review tools look files up from the top of the repository, wherever the command ran."""
    here = Path.cwd()
    top = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)

    def moved(finding: Finding) -> Finding:
        file = Path(os.path.abspath(finding.file or ""))
        is_inside = finding.file and file.is_relative_to(top) and file.exists()
        return (
            dataclasses.replace(finding, file=file.relative_to(top).as_posix())
            if is_inside
            else finding
        )

    return dataclasses.replace(outcome, findings=list(map(moved, outcome.findings)))
