"""`next-version`: the lowest version that the changes since the last release allow."""

from __future__ import annotations

from packaging.version import Version

from apicompat.commands.check_against import compared_sides
from apicompat.model.findings import BREAKING, worst_first
from apicompat.project.checkout import Checkout
from apicompat.project.versions import declared_version
from apicompat.release.baseline import choose_baseline
from apicompat.release.gate import compare_with_release
from apicompat.release.semver import exceeds_a_patch, version_after
from apicompat.release.tags import is_a_release
from apicompat.report.outcome import Outcome, with_short_files
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

_MOST_REASONS = 10


def next_version(checkout: Checkout, progress: Progress, against: str) -> Outcome:
    """It fails on a change that no version allows."""
    # As for a hook, a tag on HEAD is a release that has been made.
    baseline = choose_baseline(against, checkout, progress, committing=checkout)
    since = compare_with_release(baseline, checkout, progress)
    verdict = since.verdict
    if verdict.released is None:
        raise ApicompatError(f"the version at {baseline.name} is unknown; name a version tag")
    version = version_after(verdict.released, verdict.bump)
    summary = [f"{version} follows {verdict.released}."]
    begun = [tag for tag in baseline.tags if tag.version.is_prerelease and is_a_release(tag)]
    for tag in sorted(begun, key=lambda tag: tag.version) if baseline.is_latest else ():
        if tag.version > Version(version):
            version = tag.version.base_version
            summary = [f"{version} has been begun, with {tag.name}."]

    reasons = [each for each in verdict.findings if each.severity is BREAKING]
    accepted = [] if reasons else verdict.accepted
    if not reasons:
        is_promised = since.changes.is_promised
        reasons = [each for each in verdict.findings if exceeds_a_patch(each, is_promised)]
    if not reasons and not accepted:
        summary.append("Nothing that users rely on has been added or changed.")
    forbidden = [*verdict.unannounced, *(since.changes.unusable & set(verdict.blocking))]
    if forbidden:
        summary.append("But the gate fails with any version: `check --against` says why.")
    return Outcome(
        "next-version",
        with_short_files(worst_first(reasons)),
        with_short_files(forbidden),
        verdict.bump,
        since.skipped,
        summary,
        with_short_files(accepted),
        sides=compared_sides(since),
        answer={"version": version},
    )


def first_version(checkout: Checkout, progress: Progress) -> Outcome:
    """Of a workspace's member that has had no release."""
    declared = declared_version(checkout.project_files)
    return Outcome("next-version", answer={"version": declared.text if declared else "0.1.0"})


def reason_lines(outcome: Outcome) -> list[str]:
    reasons = [f"accepted  {each.path}: {each.message}" for each in outcome.accepted]
    reasons += [f"{each.severity}  {each.path}: {each.message}" for each in outcome.findings]
    if len(reasons) > _MOST_REASONS:
        reasons[_MOST_REASONS:] = [f"and {len(reasons) - _MOST_REASONS:,} more"]
    skipped = [f"skipped  {path}: {reason}" for path, reason in outcome.skipped.items()]
    return [*reasons, *skipped, *outcome.summary]
