"""Breaks of API that the goldens have and no release had, so that no user can depend on it."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.git.repository import work_tree_top
from apicompat.golden import store
from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, COMPATIBLE, Finding, paths_of, with_note, worst_first
from apicompat.model.formats import are_alike
from apicompat.model.paths import upwards_from
from apicompat.project.checkout import Checkout
from apicompat.project.past import committed_goldens
from apicompat.project.settings import Settings
from apicompat.release.latest import latest_release
from apicompat.release.policy import Policy
from apicompat.release.timeline import Timeline, version_of
from apicompat.resolve.view import View
from apicompat.rules.presence import NAME_UNEXPORTED
from apicompat.sides.kinds import GitRef, Wanted
from apicompat.sides.loading import load_side
from apicompat.sides.verdicts import compare
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def as_users_meet_them(
    findings: Sequence[Finding], code: Api, checkout: Checkout, progress: Progress
) -> list[Finding] | None:
    """None if there is any doubt of what the last release had."""
    try:
        top = work_tree_top(checkout.root)
        if top is None:
            return None
        timeline = Timeline(checkout, top)
        tag = latest_release(timeline)
        revision = timeline.revision_of(tag)
        folder = committed_goldens(revision, checkout)
        if folder is None:
            return None
        judged = _judged_by(store.load(folder), tag.name, findings, code, checkout.settings)
        if judged == list(findings):
            return judged
        # Those goldens may have been stale, so only the release's code can clear a break.
        side = GitRef(revision, version_of(tag), may_install=False)
        released = load_side(side, Wanted(), checkout, progress).api
        if not are_alike(released.format, code.format):
            return None  # its goldens stand in, and would make a mere warning of some breaks
        return _judged_by(released, tag.name, findings, code, checkout.settings)
    except ApicompatError:
        return None


def _judged_by(
    released: Api, tag: str, findings: Sequence[Finding], code: Api, settings: Settings
) -> list[Finding]:
    """A break of the goldens is harmless where the code breaks nothing of the release."""
    broken: set[str] = set()
    for finding in Policy(settings, released).apply(compare(released, code)):
        if finding.severity is BREAKING or finding.rule == NAME_UNEXPORTED.id:
            broken.update(paths_of(finding))
    view = View(released)
    judged = []
    for finding in findings:
        paths = paths_of(finding)
        if finding.severity is BREAKING and not any(_is_hit(each, broken, view) for each in paths):
            harmless = with_note(finding, f"that was never released: it is newer than {tag}")
            finding = dataclasses.replace(harmless, severity=COMPATIBLE, example=None)
        judged.append(finding)
    return worst_first(judged)


def _is_hit(path: str, broken: set[str], released: View) -> bool:
    """The release may have had the object under another name, or in a base."""
    target = released.resolve(path)
    names = [path, target.path] if target else [path]
    if target and any(each.startswith(f"{name}.") for name in names for each in broken):
        return True
    return any(not broken.isdisjoint(upwards_from(name)) for name in names)
