"""`check --against`: the release gate's verdict, put into words."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.commands.advice import CheckOptions, drift_advice, is_outdated, older_format_notice
from apicompat.model.findings import Finding, Severity, paths_of, with_note, worst_first
from apicompat.project.checkout import Checkout
from apicompat.project.settings import Period
from apicompat.release.baseline import Baseline, choose_baseline
from apicompat.release.changes import judge_drift
from apicompat.release.dependents import Dependents
from apicompat.release.gate import SinceRelease, compare_with_release
from apicompat.release.verdict import GateVerdict
from apicompat.report.outcome import (
    ComparedSide,
    Outcome,
    counted,
    excused_lines,
    tally,
    with_findings,
    with_short_files,
)
from apicompat.report.replay import replay_fields, replay_lines
from apicompat.sides.loading import NOT_IMPORTED
from apicompat.system import quoting
from apicompat.system.errors import some_of
from apicompat.system.files import shown
from apicompat.system.progress import Progress


def check_against(
    against: str, checkout: Checkout, checked: Checkout, progress: Progress, options: CheckOptions
) -> Outcome:
    """It does all that `check` does too. `checked` is the project, or a copy in its place."""
    committing = checked if options.hook_steps else None
    baseline = choose_baseline(against, checkout, progress, options.release_version, committing)
    since = compare_with_release(baseline, checkout, progress, options.update_command, checked)
    outcome = _outcome(since, checkout, options)
    tree, drift = since.tree, since.drift
    if tree is None:
        unread = ["The dependents were not read."] if checkout.settings.dependents else []
        return dataclasses.replace(outcome, summary=[*outcome.summary, NOT_IMPORTED, *unread])
    if drift and (drifted := judge_drift(drift, checkout)):
        outcome = _with_drift(outcome, drifted, since, drift_advice(drifted, tree, options))
    elif drift and drift.has_older_format:
        notice = older_format_notice(tree, options)
        outcome = dataclasses.replace(outcome, summary=[*outcome.summary, notice])
    if since.dependents and since.dependents.are_read:
        outcome = _with_users(outcome, since.dependents)
    return outcome


def _with_users(outcome: Outcome, dependents: Dependents) -> Outcome:
    def noted(finding: Finding) -> Finding:
        if finding.severity is not Severity.BREAKING:
            return finding
        users = dependents.using(paths_of(finding))
        return with_note(finding, f"used by {some_of(users) or 'none of the dependents'}")

    outcome = with_findings(outcome, noted)
    return dataclasses.replace(outcome, skipped={**outcome.skipped, **dependents.skipped})


def _outcome(since: SinceRelease, checkout: Checkout, options: CheckOptions) -> Outcome:
    baseline, ledger, verdict = since.baseline, since.ledger, since.verdict
    accept = f"{options.accept_command(checkout)} --against {baseline.asked} --reason TEXT"
    if for_pytest := checkout.settings.pytest_arguments:
        accept += f" -- {quoting.join(for_pytest)}"
    summary = [
        _headline(verdict, baseline),
        *excused_lines(verdict.findings),
        *baseline.notices,
        *_scope_lines(since),
        *replay_lines(since.replayed),
        *_advice(since, checkout.settings.deprecation_period, f"`{accept}`"),
        *spent_lines(since, "; `apicompat accept` prunes it."),
    ]
    if options.hook_steps and verdict.blocking:
        summary.append("A hook sees only what is staged, so stage the file that this changes.")
    intended = with_short_files(verdict.accepted)
    return Outcome(
        "check",
        findings=with_short_files(worst_first(verdict.findings)),
        failing=with_short_files(verdict.blocking),
        bump=verdict.bump,
        skipped=since.skipped,
        summary=summary,
        accepted=intended,
        reasons={each: ledger.reason_for(each) for each in intended},
        sides=compared_sides(since),
        goldens=checkout.goldens,
        answer=replay_fields(since.replayed),
    )


def compared_sides(since: SinceRelease) -> list[ComparedSide]:
    return [
        ComparedSide("Baseline", since.released.label, since.released.version),
        ComparedSide("Checked", since.checked.label, since.baseline.upcoming),
    ]


def _with_drift(
    outcome: Outcome, drifted: Sequence[Finding], since: SinceRelease, advice: str
) -> Outcome:
    """A change that the goldens lack is usually a change since the release too: tell it once."""
    drifted = with_short_files(drifted)
    accepted = set(outcome.accepted)
    since_release = set(with_short_files(since.changes.findings))
    untold = []
    for finding in drifted:
        if finding in accepted:
            untold.append(with_note(finding, "accepted, but not yet in the goldens"))
        elif finding not in since_release:
            untold.append(finding)
    heading = [] if is_outdated(drifted) else ["The goldens differ from the code."]
    return dataclasses.replace(
        outcome,
        findings=worst_first([*outcome.findings, *untold]),
        failing=[*outcome.failing, *drifted, *untold],
        summary=[*outcome.summary, *heading, advice],
    )


def _headline(verdict: GateVerdict, baseline: Baseline) -> str:
    counts = []
    if verdict.findings:
        counts.append(tally(verdict.findings))
    if verdict.accepted:
        counts.append(f"{len(verdict.accepted)} accepted")
    if counts:
        return f"Since {baseline.name}: {', '.join(counts)}: needs a {verdict.bump} release."
    return f"No change since {baseline.name}."


def _scope_lines(since: SinceRelease) -> list[str]:
    lines = []
    if since.unguarded:
        paths = some_of([f"{path} ({key})" for path, key in since.unguarded])
        lines.append(
            f"Still compared with the baseline, but unguarded after this release: {paths}."
        )
    if since.never_guarded:
        globs = some_of(since.never_guarded)
        lines.append(f"The baseline has no settings of its own, so today's leave out {globs}.")
    if since.shipping:
        lines.append(since.shipping)
    if since.softened:
        rules = some_of(sorted({each.rule for each in since.softened}))
        lines.append(f"`severity` lets {counted(len(since.softened), 'break')} pass: {rules}.")
    return lines


def _advice(since: SinceRelease, period: Period | None, accept: str) -> list[str]:
    baseline, verdict, unusable = since.baseline, since.verdict, since.changes.unusable
    lines = []
    has_breaks = any(each.severity is Severity.BREAKING for each in verdict.findings)
    if verdict.unannounced:
        key, wait = (
            ("deprecation-period", period) if period else ("require-deprecation", "a release")
        )
        lines.append(f"{key} is set: deprecate for {wait} before removing, or run {accept}.")
    elif has_breaks and verdict.is_bumped and not unusable:
        lines.append(
            f"Going from {verdict.released} to {verdict.upcoming} allows breaking changes."
        )
    if not unusable.isdisjoint(verdict.blocking):
        lines.append(
            f"No version allows a wheel that is of no use: mend the build, or run {accept}."
        )
    waiting_for_a_bump = {
        each.severity for each in set(verdict.blocking) - verdict.unannounced - unusable
    }
    if Severity.BREAKING in waiting_for_a_bump:
        lines.append(
            f"{_version_advice(verdict, baseline)} Or, if the breaks are intended in this "
            f"release, run {accept}."
        )
    elif waiting_for_a_bump:
        lines.append(_minor_advice(verdict, baseline, waiting_for_a_bump))
    return lines


def _minor_advice(verdict: GateVerdict, baseline: Baseline, severities: set[Severity]) -> str:
    what = "remove-deprecated lets deprecated API go"
    if Severity.WARNING not in severities:
        what = "require-bump lets new API come"
    rule = f"{what} only in a {verdict.bump} release."
    if verdict.released is None:
        return f"{rule} {_version_advice(verdict, baseline)}"
    return f"{rule} Going from {verdict.released} to {verdict.upcoming} is none: bump the version."


def _version_advice(verdict: GateVerdict, baseline: Baseline) -> str:
    if verdict.released is None:
        return (
            f"The version at {baseline.name} is unknown, so no bump counts; compare with a "
            "version tag."
        )
    if baseline.upcoming is None or baseline.upcoming.is_last_tag:
        return (
            "The project's version is dynamic: give the one being released with --release-version."
        )
    if verdict.released == verdict.upcoming:
        return f"The version is still {verdict.upcoming}: undo the breaks, or bump it."
    return (
        f"Going from {verdict.released} to {verdict.upcoming} allows no breaks: undo them, or "
        "bump the version."
    )


def spent_lines(since: SinceRelease, ending: str) -> list[str]:
    label = shown(since.ledger.file)
    return [
        f"{label}: the entry for {entry.path} ({entry.change}) no longer matches{ending}"
        for entry in since.spent
    ]
