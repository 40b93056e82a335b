"""`diff`: the verdict between any two versions."""

from __future__ import annotations

import dataclasses
import functools

from apicompat.model.api import Api
from apicompat.model.findings import Finding, Severity
from apicompat.project.checkout import Checkout
from apicompat.release.baseline import choose_sides
from apicompat.release.changes import with_hidden_breaks
from apicompat.release.packaging import compare_packaging
from apicompat.release.policy import Policy, with_period_unchecked
from apicompat.release.promises import promises_of
from apicompat.release.semver import needed_bump
from apicompat.release.shipping import failed_imports, unimportable, with_failures
from apicompat.report.outcome import (
    ComparedSide,
    Outcome,
    excused_lines,
    named_from,
    tally,
    with_files_renamed,
)
from apicompat.sides.kinds import GoldensFolder, UnimportableReleaseError, Wheel
from apicompat.sides.loading import NOT_IMPORTED, Side, load_pair
from apicompat.sides.verdicts import compare
from apicompat.system import trust
from apicompat.system.progress import Progress


def diff(old: str, new: str, checkout: Checkout, progress: Progress) -> Outcome:
    old_side, new_side = choose_sides(old, new, checkout, progress)
    try:
        before, after = load_pair(old_side, new_side, checkout, progress)
    except UnimportableReleaseError as error:
        if error.side is not new_side or not isinstance(new_side, Wheel):
            raise
        return _of_broken_wheel(error)

    homes = [after.home]

    def load(checkout: Checkout) -> Api:
        _, again = load_pair(old_side, new_side, checkout, progress)
        homes.append(again.home)  # a release or a commit is in another folder each time
        return again.api

    findings = compare(before.api, after.api)
    findings = with_hidden_breaks(findings, before.api, after.api, checkout, load)
    if isinstance(new_side, Wheel):
        findings = with_failures(findings, list(failed_imports(before.api, after, checkout)))
    findings += compare_packaging(before, after)
    promises = promises_of(old_side, before.api, checkout, progress)
    findings = Policy(checkout.settings, before.api, promises).apply(findings)
    findings = with_period_unchecked(findings, checkout.settings)
    for home in filter(None, homes):
        findings = with_files_renamed(findings, functools.partial(named_from, home))
    outcome = verdict_between("diff", before, after, findings, "The two APIs are the same.")
    return dataclasses.replace(
        outcome,
        skipped={**before.api.skipped, **after.api.skipped},
        summary=outcome.summary if trust.may_import() else [*outcome.summary, NOT_IMPORTED],
        goldens=new_side.path if isinstance(new_side, GoldensFolder) else checkout.goldens,
    )


def verdict_between(
    command: str, old: Side, new: Side, findings: list[Finding], if_none: str
) -> Outcome:
    failing = [each for each in findings if each.severity is Severity.BREAKING]
    bump = needed_bump(findings, old.version)
    verdict = f"{tally(findings)}: needs a {bump} release." if findings else if_none
    summary = [verdict, *excused_lines(findings)]
    sides = ComparedSide("Old", old.label, old.version), ComparedSide("New", new.label, new.version)
    return Outcome(command, findings, failing, bump, summary=summary, sides=sides)


def _of_broken_wheel(error: UnimportableReleaseError) -> Outcome:
    """No setting softens this, since nothing else was compared."""
    findings = [unimportable(error.failure.package, error.failure.cause)]
    summary = [f"{tally(findings)}, so nothing else could be compared.", f"{error}."]
    return Outcome("diff", findings, findings, "major", summary=summary)
