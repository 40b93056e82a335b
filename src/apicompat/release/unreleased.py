"""Breaks of API that the goldens have and no release had, so that no user can depend on it."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.errors import ApicompatError
from apicompat.golden import store
from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, COMPATIBLE, Finding, with_note, worst_first
from apicompat.model.paths import upwards_from
from apicompat.project import history
from apicompat.project.config import Config
from apicompat.release.judging import judge
from apicompat.release.latest import latest_release
from apicompat.release.timeline import Timeline
from apicompat.resolve.view import View
from apicompat.rules.presence import NAME_UNEXPORTED
from apicompat.sides.committed import committed_goldens


def last_released(config: Config) -> tuple[str, Api] | None:
    """The latest release's tag and goldens. None if there is any doubt: no old code is imported."""
    try:
        top = history.repository_of(config.root)
        if top is None:
            return None
        timeline = Timeline(config, top)
        tag = latest_release(timeline)
        folder = committed_goldens(timeline.revision_of(tag), config)
        return (tag.name, store.load(folder, (), {})) if folder else None
    except ApicompatError:
        return None


def as_users_meet_them(
    findings: Sequence[Finding], tag: str, released: Api, code: Api, config: Config
) -> list[Finding]:
    """A break of the goldens is harmless where the code breaks nothing of the release."""
    broken = set()
    for finding in judge(released, code, config):
        if finding.severity is BREAKING or finding.rule == NAME_UNEXPORTED.id:
            broken.update([finding.path, *finding.also])
    view = View(released)
    judged = []
    for finding in findings:
        paths = [finding.path, *finding.also]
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
