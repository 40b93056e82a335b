"""`diff`: the verdict between any two versions."""

from __future__ import annotations

import dataclasses
from pathlib import Path

from apicompat.model.findings import Finding, Severity
from apicompat.outcome import Outcome, tally
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.release.policy import Policy
from apicompat.release.semver import needed_bump
from apicompat.sides.loading import load_sides
from apicompat.verdicts import compare


def diff(old: str, new: str, config: Config, progress: Progress) -> Outcome:
    before, after = load_sides(old, new, config, progress)
    findings = [
        _within(after.home, each)
        for each in Policy(config, before.api).apply(compare(before.api, after.api))
    ]
    bump = needed_bump(findings, before.version)
    summary = (
        f"{tally(findings)}: needs a {bump} release." if findings else "The two APIs are the same."
    )
    failing = [each for each in findings if each.severity is Severity.BREAKING]
    return Outcome(
        "diff", findings, failing, bump, {**before.api.skipped, **after.api.skipped}, [summary]
    )


def _within(home: Path | None, finding: Finding) -> Finding:
    if home and finding.file and Path(finding.file).is_relative_to(home):
        return dataclasses.replace(finding, file=Path(finding.file).relative_to(home).as_posix())
    return finding
