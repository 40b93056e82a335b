"""`check --against`: the release gate's verdict, put into words."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence

from apicompat.commands.check import Adviser, drift_advice, older_format_notice
from apicompat.files import shown
from apicompat.model.findings import Finding, Severity, worst_first
from apicompat.outcome import Outcome, tally, with_short_files
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.release.baseline import Baseline, choose_baseline
from apicompat.release.gate import SinceRelease, compare_with_release
from apicompat.release.judging import judge_drift
from apicompat.release.verdict import GateVerdict, decide
from apicompat.release.versions import upcoming_version


def check_against(
    ref: str,
    release_version: str | None,
    config: Config,
    progress: Progress,
    *,
    update_command: str,
    accept_command: str,
    advise: Adviser | None = None,
    copy: Config | None = None,
) -> Outcome:
    """It does all that `check` does too. The two commands are for the advice.

    `copy` is a copy of the project, to be judged in its place.
    """
    baseline = choose_baseline(ref, config, release_version)
    since = compare_with_release(baseline, config, progress, update_command, copy)
    upcoming = upcoming_version(since.tree.code, release_version)
    verdict = decide(since.changes, since.ledger, baseline.side.version, upcoming)

    findings = _noting_unannounced(verdict.findings, verdict, baseline)
    failing = _noting_unannounced(verdict.blocking, verdict, baseline)
    summary = [
        *_headline(verdict, baseline),
        *_advice(verdict, baseline, f"`{accept_command} --against {ref} --reason TEXT`"),
        *_stale_lines(verdict, since),
    ]
    if advise and verdict.blocking:
        summary.append("A hook sees only what is staged, so stage the file that this changes.")
    if drifted := judge_drift(since.drift, config):
        untold = _not_yet_told(drifted, since, verdict)
        findings += untold
        failing += [*drifted, *untold]
        summary.append("The goldens differ from the code.")
        summary.append(drift_advice(since.tree, update_command, advise))
    summary += older_format_notice(since.tree, update_command)
    return Outcome(
        "check",
        findings=with_short_files(worst_first(findings)),
        failing=with_short_files(failing),
        bump=verdict.bump,
        skipped=since.tree.code.snapshot.skipped,
        summary=summary,
        accepted=with_short_files(verdict.accepted),
    )


def _noting_unannounced(
    findings: Iterable[Finding], verdict: GateVerdict, baseline: Baseline
) -> list[Finding]:
    noted = []
    for finding in findings:
        if finding in verdict.unannounced:
            finding = _with_note(finding, f"it was not deprecated at {baseline.side.ref}")
        noted.append(finding)
    return noted


def _not_yet_told(
    drifted: Sequence[Finding], since: SinceRelease, verdict: GateVerdict
) -> list[Finding]:
    """A change that the goldens lack is usually a change since the release too: tell it once."""
    accepted = set(verdict.accepted)
    since_release = set(since.changes.findings)
    untold = []
    for finding in drifted:
        if finding in accepted:
            untold.append(_with_note(finding, "accepted, but not yet in the goldens"))
        elif finding not in since_release:
            untold.append(finding)
    return untold


def _with_note(finding: Finding, note: str) -> Finding:
    return dataclasses.replace(finding, message=f"{finding.message} ({note})")


def _headline(verdict: GateVerdict, baseline: Baseline) -> list[str]:
    ref = baseline.side.ref
    counts = []
    if verdict.findings:
        counts.append(tally(verdict.findings))
    if verdict.accepted:
        counts.append(f"{len(verdict.accepted)} accepted")
    if counts:
        return [f"Since {ref}: {', '.join(counts)}: needs a {verdict.bump} release."]
    lines = [f"No change since {ref}."]
    if baseline.is_head:
        lines.append(f"{ref} is the current commit; to check that release, name the one before.")
    return lines


def _advice(verdict: GateVerdict, baseline: Baseline, accept: str) -> list[str]:
    lines = []
    has_breaks = any(each.severity is Severity.BREAKING for each in verdict.findings)
    if verdict.unannounced:
        lines.append(
            f"require-deprecation is set: deprecate for a release before removing, or run {accept}."
        )
    elif has_breaks and verdict.is_bumped:
        lines.append(
            f"Going from {verdict.released} to {verdict.upcoming} allows breaking changes."
        )
    a_bump_would_help = not verdict.unannounced >= set(verdict.blocking)
    if a_bump_would_help:
        lines.append(
            f"{_version_advice(verdict, baseline)} Or, if the breaks are intended in this "
            f"release, run {accept}."
        )
    return lines


def _version_advice(verdict: GateVerdict, baseline: Baseline) -> str:
    if verdict.released is None:
        return (
            f"The version at {baseline.side.ref} is unknown, so no bump counts; compare with a "
            "version tag."
        )
    if verdict.upcoming is None:
        return (
            "The project's version is dynamic: give the one being released with --release-version."
        )
    if verdict.released == verdict.upcoming:
        return f"The version is still {verdict.upcoming}: undo the breaks, or bump it."
    return (
        f"Going from {verdict.released} to {verdict.upcoming} allows no breaks: undo them, or "
        "bump the version."
    )


def _stale_lines(verdict: GateVerdict, since: SinceRelease) -> list[str]:
    return [
        f"{shown(since.ledger.file)}: the entry for {entry.path} ({entry.change}) no longer "
        "matches; `apicompat accept` prunes it."
        for entry in verdict.stale
    ]
