"""`check`: whether the goldens match the code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from apicompat.model.findings import Finding
from apicompat.outcome import Outcome, counted, tally, with_short_files
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.release.semver import needed_bump
from apicompat.sides import matches
from apicompat.sides.untracked import git_add_command, untracked_files
from apicompat.sides.working_tree import WorkingTree, read_working_tree


class GoldensProblem(NamedTuple):
    """Why the goldens can't be committed as they are, and what to do about it."""

    findings: Sequence[Finding]
    advice: str


def check(
    config: Config, progress: Progress, update_command: str, *, in_hook: bool = False
) -> Outcome:
    tree = read_working_tree(config, progress, update_command)
    drifted, other_files = _compare(tree, progress)
    bump = needed_bump(drifted, tree.code.version)
    problem = goldens_problem(tree, drifted, update_command, in_hook=in_hook)
    summary = []
    findings = []
    if drifted:
        summary.append(f"{tally(drifted)}: needs a {bump} release.")
    if problem:
        summary.append(problem.advice)
        findings = with_short_files(problem.findings)
    else:
        count = len(tree.folder.of_packages(tree.packages)) - len(other_files)
        goldens = f"{counted(count, 'golden')} in {tree.folder.label}/"
        summary.append(f"The API of {tree.code.label} matches {goldens}.")
    summary += older_format_notice(tree, update_command)
    return Outcome("check", findings, findings, bump, tree.code.snapshot.skipped, summary)


def _compare(tree: WorkingTree, progress: Progress) -> tuple[Sequence[Finding], Sequence[str]]:
    """The findings, and the files that are not goldens. Each step imports only what it needs."""
    if matches.is_known_match(tree.folder, tree.packages, tree.code.snapshot):
        return [], []
    from apicompat.sides.drift import drift_to_check

    drift = drift_to_check(tree, progress)
    if drift.changes.names():
        from apicompat.release.judging import judge_drift

        return judge_drift(drift, tree.config), drift.other_files
    if not drift.other_files:  # or the next run would not mention them
        matches.keep_match(tree.folder, tree.packages, tree.code.snapshot)
    return [], drift.other_files


def goldens_problem(
    tree: WorkingTree, drifted: Sequence[Finding], update_command: str, *, in_hook: bool
) -> GoldensProblem | None:
    if drifted:
        advice = f"If this is intended, run `{update_command}` and commit {tree.folder.label}/."
        return GoldensProblem(drifted, advice)
    if not in_hook:
        return None
    untracked = untracked_files(tree)
    if not untracked:
        return None
    from apicompat.sides.unsettled import untracked_finding

    findings = list(map(untracked_finding, untracked))
    return GoldensProblem(findings, f"Run `{git_add_command(tree, untracked)}`.")


def older_format_notice(tree: WorkingTree, update_command: str) -> list[str]:
    if not tree.has_older_format:
        return []
    return [f"{tree.folder.label}/ is in an older format; `{update_command}` will record more."]
