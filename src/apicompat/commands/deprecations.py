"""`deprecations`: what is deprecated, since when, and whether it may go."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from packaging.version import Version

from apicompat.git.repository import work_tree_top
from apicompat.project.checkout import Checkout
from apicompat.project.packages import choose_packages
from apicompat.release.dependents import Dependents
from apicompat.release.deprecations import advice_on, deprecated_uses
from apicompat.release.latest import latest_release
from apicompat.release.past_releases import PastRelease, tagged_releases
from apicompat.release.periods import ages_of, time_left
from apicompat.release.semver import FIRST_YEAR, version_after
from apicompat.release.tags import number_of
from apicompat.release.timeline import Timeline
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.resolve.view import View
from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress


def deprecations(checkout: Checkout, progress: Progress) -> Outcome:
    top = work_tree_top(checkout.root)
    timeline = Timeline(checkout, top, committing=checkout) if top else None
    releases = tagged_releases(timeline) if timeline else []
    if timeline and releases:  # a branch for an older series doesn't follow the later ones
        releases = tagged_releases(timeline, latest_release(timeline).version)
    upcoming = number_of(timeline.upcoming) if timeline else None
    code = take_snapshot(checkout, choose_packages(checkout), progress, insides=True)
    view = View(code.api)
    period = checkout.settings.deprecation_period
    dependents = Dependents(code.api, checkout, progress)
    entries = []
    for use, age in ages_of(deprecated_uses(view), releases, checkout, progress).items():
        advice = advice_on(use, view, view, checkout.settings.renames)
        when = None
        if age.since and period:
            when = time_left(period, age.since, releases, upcoming)
        if age.since and not when and (announced := advice.announced_removal):
            when = None if _has_come(announced, releases, upcoming) else f"in {announced}"
        has_a_term = period is not None or advice.announced_removal is not None
        is_due = age.since is not None and has_a_term and when is None
        used = str(use) if use.kind == "parameter" else use.path
        entries.append(
            {
                "path": use.path,
                "parameter": use.name if use.kind == "parameter" else None,
                "use": str(use),
                "message": advice.message,
                "replacement": advice.replacement,
                "since": str(age.since.version) if age.since else None,
                "unread": list(map(str, age.unread)),
                "due": is_due,
                "when": when,
                "used_by": dependents.using([used]) if dependents.are_read else None,
            }
        )
    summary = ["Nothing is deprecated."]
    if entries:
        due = sum(each["due"] is True for each in entries)
        summary = [f"{counted(len(entries), 'deprecation')}, {due:,} due."]
        if not releases:
            summary.append("The project has no tags of releases, so their ages are unknown.")
        elif period is None:
            summary.append("With no `deprecation-period`, only a message can say when one is due.")
    summary += [f"{name} is left out, since {why}." for name, why in dependents.skipped.items()]
    answer = {"deprecations": entries}
    return Outcome("deprecations", skipped=code.skipped, summary=summary, answer=answer)


def _has_come(announced: str, releases: Sequence[PastRelease], upcoming: Version | None) -> bool:
    """Whether the upcoming version has reached it, or the next minor one would."""
    last = releases[-1].version
    following = last if last.major >= FIRST_YEAR else Version(version_after(str(last), "minor"))
    return Version(announced) <= max(following, Version((upcoming or last).base_version))


def as_text(entry: Mapping[str, Any]) -> str:
    """One of the deprecations, in a few lines."""
    since = f"since {entry['since']}" if entry["since"] else "not released yet"
    if entry["unread"]:
        since += f", unless it was in {', '.join(entry['unread'])}, which can't be read"
    state = "due" if entry["due"] else f"due {entry['when']}" if entry["when"] else ""
    lines = ["  ".join(filter(None, [entry["use"], since, state]))]
    if entry["message"]:
        lines.append(f"    {entry['message']}")
    if entry["replacement"]:
        lines.append(f"    replacement: {entry['replacement']}")
    if entry["used_by"] is not None:
        lines.append(f"    used by {', '.join(entry['used_by']) or 'none of the dependents'}")
    return "".join(f"{visible(line)}\n" for line in lines)
