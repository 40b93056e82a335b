"""Findings for the changes between two APIs, or between the code and its goldens."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, Finding, Subject, paths_of, worst_first
from apicompat.model.paths import matcher
from apicompat.project.checkout import Checkout
from apicompat.release.policy import Policy
from apicompat.release.promises import Promises
from apicompat.resolve.unverified import without_doubtful_changes
from apicompat.resolve.view import View
from apicompat.rules.pair import DETAIL_CHANGED
from apicompat.rules.presence import NAME_UNEXPORTED
from apicompat.rules.records import GOLDENS_UNSETTLED
from apicompat.sides.drift import Drift
from apicompat.sides.side_files import at_head
from apicompat.sides.verdicts import compare
from apicompat.system import trust


def judge_drift(
    drift: Drift, checkout: Checkout, load: Callable[[Checkout], Api] | None = None
) -> list[Finding]:
    """Why the goldens must change. A repair or a move to a newer format needs no finding.

    `load` gives the code's API under other settings.
    """
    file_names = drift.changes.names()
    if not file_names:
        return []
    top_module = next(iter(drift.new.modules), "")
    if drift.may_be_the_formats:
        return [_outdated_finding(top_module, drift.old.format)]
    findings = _less_what_was_filled_in(drift.old, drift.new)
    if load:
        findings = with_hidden_breaks(findings, drift.old, drift.new, checkout, load)
    if findings:
        promises = Promises(drift.old, lambda: at_head(checkout), checkout.settings)
        return Policy(checkout.settings, drift.old, promises).apply(findings)
    if drift.malformed or drift.old.format != drift.new.format:
        return []
    return [_misnamed_finding(top_module, file_names)]


def _less_what_was_filled_in(old: Api, new: Api) -> list[Finding]:
    """What an import adds to a module that the goldens have only from its source is no change."""
    sure = without_doubtful_changes(old, new)
    findings = compare(old, sure)
    filled = [path for path, each in new.modules.items() if sure.modules.get(path) != each]
    for path in filled or [
        path for path, each in new.classes.items() if sure.classes.get(path) != each
    ]:
        message = "it is now recorded from its import, and no longer from its source alone"
        findings.append(DETAIL_CHANGED.finding(path, message, Subject("verified", (path,))))
    if findings or sure.distributions == new.distributions:
        return findings
    return compare(old, new)


def with_hidden_breaks(
    findings: Sequence[Finding],
    old: Api,
    new: Api,
    checkout: Checkout,
    load: Callable[[Checkout], Api],
) -> list[Finding]:
    """`load` gives the new API under other settings. What it has elsewhere is compared already."""
    view = View(new)
    paths = []
    for finding in findings:
        if finding.rule == NAME_UNEXPORTED.id:
            for path in paths_of(finding):
                if path not in old.modules and view.resolve(path) is None:
                    paths.append(path)
    if not paths or not trust.may_import():
        return list(findings)
    with_them = load(checkout.with_settings(include=(*checkout.settings.include, *paths)))
    is_inside = matcher(paths)
    told = {(each.rule, each.path, each.subject) for each in findings}
    hidden = []
    for finding in compare(old, with_them):
        is_new = (finding.rule, finding.path, finding.subject) not in told
        if finding.severity is BREAKING and is_inside(finding.path) and is_new:
            hidden.append(finding)
    return worst_first([*findings, *hidden])


def _misnamed_finding(path: str, file_names: Sequence[str]) -> Finding:
    message = f"{', '.join(file_names[:3])} must be renamed"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("misnamed golden", tuple(file_names)))


def _outdated_finding(path: str, format: int) -> Finding:
    message = f"goldens in format {format} can't vouch for this code"
    return GOLDENS_UNSETTLED.finding(path, message, Subject("outdated format"))
