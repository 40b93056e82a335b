"""`check`: whether the goldens match the code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from apicompat.commands.advice import CheckOptions, drift_advice, is_outdated, older_format_notice
from apicompat.model.paths import matcher
from apicompat.model.severity import Severity
from apicompat.project.checkout import Checkout
from apicompat.report.outcome import Outcome, counted, excused_lines, tally, with_short_files
from apicompat.sides.notices import note_broken_modules
from apicompat.sides.snapshots import load_live_code
from apicompat.sides.working_tree import WorkingTree, find_guarded, read_working_tree
from apicompat.system import trust
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # a run with no findings never loads these
    from apicompat.model.api import Api
    from apicompat.model.findings import Finding
    from apicompat.release.semver import Bump


def check(
    checkout: Checkout, progress: Progress, options: CheckOptions, copy: Checkout | None = None
) -> Outcome:
    """`copy` is a copy of the project, to be judged in its place."""
    checked = copy or checkout
    if options.against is not None:
        from apicompat.commands.check_against import check_against

        return check_against(options.against, checkout, checked, progress, options)
    if not trust.may_import():  # for a member of a workspace that is newer than the baseline
        return Outcome("check")
    tree = read_working_tree(find_guarded(checked, options.update_command), progress)
    drifted, other_files, has_older_format = _compare(tree, progress)
    note_broken_modules(tree.code, progress)
    bump: Bump = "none"
    if is_outdated(drifted):
        summary = [drift_advice(drifted, tree, options)]
    elif drifted:
        drifted, bump, verdict = _verdict(drifted, tree, progress)
        summary = [verdict, *excused_lines(drifted), drift_advice(drifted, tree, options)]
        if has_older_format:
            summary.append(
                f"{tree.folder.label}/ is in an older format, which recorded some things otherwise."
            )
    else:
        goldens = f"{counted(_count_checked(tree, other_files), 'golden')} in {tree.folder.label}/"
        summary = [f"The API of {tree.code.label} matches {goldens}."]
        if has_older_format:
            summary.append(older_format_notice(tree, options))
    findings = with_short_files(drifted)
    skipped = tree.code.skipped
    return Outcome("check", findings, findings, bump, skipped, summary, goldens=checked.goldens)


def _count_checked(tree: WorkingTree, other_files: Sequence[str]) -> int:
    folder, exclude = tree.folder, tree.checkout.settings.exclude
    names = folder.of_packages(tree.packages).keys() - other_files
    if not exclude:
        return len(names)
    is_excluded = matcher(exclude)
    return sum(not is_excluded(folder.claimed_path(name) or "") for name in names)


def _verdict(
    drifted: Sequence[Finding], tree: WorkingTree, progress: Progress
) -> tuple[Sequence[Finding], Bump, str]:
    from apicompat.release.semver import needed_bump

    doubt = ""
    if any(each.severity is Severity.BREAKING for each in drifted):
        from apicompat.release.unreleased import as_users_meet_them

        if judged := as_users_meet_them(drifted, tree.code.api, tree.checkout, progress):
            drifted = judged
        else:
            doubt = ", if that API has been released"
    bump = needed_bump(drifted, tree.code.version)
    return drifted, bump, f"{tally(drifted)}: needs a {bump} release{doubt}."


def _compare(
    tree: WorkingTree, progress: Progress
) -> tuple[Sequence[Finding], Sequence[str], bool]:
    """The findings, the files that are not goldens, and whether the format is an older one.

    Each step imports only what it needs.
    """
    if (has_older_format := tree.recall_match()) is not None:
        return [], [], has_older_format
    from apicompat.sides.drift import drift_to_check

    drift = drift_to_check(tree, progress)
    findings = []
    if drift.changes.names():
        from apicompat.release.changes import judge_drift
        from apicompat.release.policy import with_period_unchecked

        def load(checkout: Checkout) -> Api:
            return load_live_code(tree.code.packages, checkout, progress).api

        findings = judge_drift(drift, tree.checkout, load)
        findings = with_period_unchecked(findings, tree.checkout.settings)
    elif not drift.other_files:  # or the next run would not mention them
        tree.remember_match(has_older_format=drift.has_older_format)
    return findings, drift.other_files, drift.has_older_format
