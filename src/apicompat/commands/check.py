"""`check`: whether the goldens match the code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from apicompat.model.severity import Severity
from apicompat.project.checkout import Checkout
from apicompat.report.outcome import Outcome, counted, tally, with_short_files
from apicompat.sides.notices import note_broken_modules
from apicompat.sides.working_tree import WorkingTree, read_working_tree
from apicompat.system.errors import some_of
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # a run with no findings never loads these
    from apicompat.model.findings import Finding
    from apicompat.release.semver import Bump


# It says how to bring the goldens up to date, where that takes more than one command.
Adviser = Callable[[], str]


def check(
    checkout: Checkout, progress: Progress, update_command: str, advise: Adviser | None = None
) -> Outcome:
    tree = read_working_tree(checkout, progress, update_command)
    drifted, other_files, has_older_format = _compare(tree, progress)
    note_broken_modules(tree.code.snapshot, progress)
    bump: Bump = "none"
    summary = []
    if is_outdated(drifted):
        summary.append(upgrade_advice(tree, update_command, advise))
    elif drifted:
        drifted, bump, verdict = _verdict(drifted, tree, progress)
        summary.append(verdict)
        summary.append(drift_advice(drifted, tree, update_command, advise))
    else:
        count = len(tree.folder.of_packages(tree.packages)) - len(other_files)
        goldens = f"{counted(count, 'golden')} in {tree.folder.label}/"
        summary.append(f"The API of {tree.code.label} matches {goldens}.")
        if has_older_format:
            summary.append(older_format_notice(tree, update_command))
    findings = with_short_files(drifted)
    skipped = tree.code.snapshot.skipped
    return Outcome("check", findings, findings, bump, skipped, summary, goldens=checkout.goldens)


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

        findings = judge_drift(drift, tree.checkout, tree.loader(progress))
    elif not drift.other_files:  # or the next run would not mention them
        tree.remember_match(has_older_format=drift.has_older_format)
    return findings, drift.other_files, drift.has_older_format


def drift_advice(
    drifted: Sequence[Finding], tree: WorkingTree, update_command: str, advise: Adviser | None
) -> str:
    from apicompat.resolve.unverified import unexplained_paths

    how = _how_to_update(tree, update_command, advise)
    if paths := unexplained_paths(drifted, tree.code.api):
        return (
            f"The source doesn't spell out {some_of(paths, 3)}, so the environment may be the "
            "cause: the Python, the platform or what is installed. Check again where the goldens "
            f"were written; if that passes, `exclude` what differs. If it fails too, {how}."
        )
    return f"If this is intended, {how}."


def is_outdated(drifted: Sequence[Finding]) -> bool:
    return any(each.subject.kind == "outdated format" for each in drifted)


def upgrade_advice(tree: WorkingTree, update_command: str, advise: Adviser | None) -> str:
    how = _how_to_update(tree, update_command, advise)
    return (
        f"{tree.folder.label}/ is in an older format, which recorded some things in another way, "
        f"so the API may not have changed. Once only, {how}."
    )


def _how_to_update(tree: WorkingTree, update_command: str, advise: Adviser | None) -> str:
    return advise() if advise else f"run `{update_command}` and commit {tree.folder.label}/"


def older_format_notice(tree: WorkingTree, update_command: str) -> str:
    return f"{tree.folder.label}/ is in an older format; `{update_command}` will record more."
