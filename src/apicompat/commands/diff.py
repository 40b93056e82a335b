"""`diff`: the verdict between any two versions."""

from __future__ import annotations

from apicompat.model.findings import Severity
from apicompat.outcome import ComparedSide, Outcome, tally, with_file_below
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.release.baseline import choose_sides
from apicompat.release.judging import judge
from apicompat.release.semver import needed_bump
from apicompat.sides.pairs import load_pair


def diff(old: str, new: str, config: Config, progress: Progress) -> Outcome:
    before, after = load_pair(*choose_sides(old, new, config, progress), config, progress)
    findings = judge(before.api, after.api, config)
    if after.home:
        findings = [with_file_below(after.home, each) for each in findings]
    failing = [each for each in findings if each.severity is Severity.BREAKING]
    bump = needed_bump(findings, before.version)
    skipped = {**before.api.skipped, **after.api.skipped}
    summary = "The two APIs are the same."
    if findings:
        summary = f"{tally(findings)}: needs a {bump} release."
    sides = [
        ComparedSide("Old", before.label, before.version),
        ComparedSide("New", after.label, after.version),
    ]
    return Outcome("diff", findings, failing, bump, skipped, [summary], sides=sides)
