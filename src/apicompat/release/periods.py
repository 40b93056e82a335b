"""How long each thing has been deprecated, and whether that is as long as the project promises."""

from __future__ import annotations

import calendar
import datetime
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from packaging.version import Version

from apicompat.git.repository import work_tree_top
from apicompat.model.findings import Finding
from apicompat.project.checkout import Checkout
from apicompat.project.settings import Period
from apicompat.release.deprecations import Use, is_deprecated
from apicompat.release.past_releases import PastRelease, read_releases, tagged_releases
from apicompat.release.policy import removed_uses
from apicompat.release.timeline import Timeline
from apicompat.resolve.view import View
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

_PLACES = {"major": 1, "minor": 2}  # the numbers that name a series
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_MOST_UNREAD = 4  # in a row; those before them are seldom any more readable


class Age(NamedTuple):
    since: PastRelease | None = None  # the first release that is known to have had it
    unread: tuple[Version, ...] = ()  # those just before that one, which may have had it too


def premature_removals(
    removals: Sequence[Finding],
    period: Period,
    released: Version | None,
    upcoming: Version | None,
    checkout: Checkout,
    progress: Progress,
) -> dict[Finding, str]:
    """Each with a note on how long it has to wait. A release that can't be read doesn't count."""
    top = work_tree_top(checkout.root)
    releases = tagged_releases(Timeline(checkout, top), released) if top else []
    if not releases:
        raise ApicompatError(
            "`deprecation-period` counts from the tags of releases, and the project has none; "
            "run `git fetch --tags`"
        )

    def has_waited(since: PastRelease) -> bool:
        return time_left(period, since, releases, upcoming) is None

    uses = {use for removal in removals for use in removed_uses(removal)}
    ages = ages_of(uses, releases, checkout, progress, has_waited)
    notes = {}
    for removal in removals:
        for age in map(ages.__getitem__, removed_uses(removal)):
            if age.since is None:
                notes[removal] = "no release has had it deprecated"
            elif left := time_left(period, age.since, releases, upcoming):
                notes[removal] = f"it was deprecated in {age.since.version}, and may go {left}"
            else:
                continue
            if age.unread:
                notes[removal] += f"; {', '.join(map(str, age.unread))} can't be read"
    return notes


def ages_of(
    uses: Collection[Use],
    releases: Sequence[PastRelease],
    checkout: Checkout,
    progress: Progress,
    is_old_enough: Callable[[PastRelease], bool] = lambda release: False,
) -> dict[Use, Age]:
    """It goes back from the last of the releases, for as long as any is still deprecated."""
    ages = dict.fromkeys(uses, Age())
    pending = set(uses)
    unread: tuple[Version, ...] = ()
    for release, api, _ in read_releases(releases[::-1] if uses else [], checkout, progress):
        unread = (release.version, *unread) if api is None else ()
        view = View(api) if api else None
        for use in list(pending):
            if view is None:
                ages[use] = ages[use]._replace(unread=unread)
            elif is_deprecated(use, view):
                ages[use] = Age(release)
            else:
                pending.remove(use)
        if not pending or len(unread) == _MOST_UNREAD or (view and is_old_enough(release)):
            break
    return ages


def time_left(
    period: Period, since: PastRelease, releases: Iterable[PastRelease], upcoming: Version | None
) -> str | None:
    """When it may go, in words. None if it may in the upcoming release.

    Where that has no version yet, it is taken to start a new series.
    """
    if period.unit not in _PLACES:
        day = _day_after(period, since.date or datetime.date.today())
        return f"on {day}" if datetime.date.today() < day else None

    def series(version: Version) -> tuple[int, ...]:
        return (version.major, version.minor)[: _PLACES[period.unit]]

    versions = [each.version for each in releases]
    later = {series(each) for each in versions if series(each) > series(since.version)}
    is_new = upcoming is None or upcoming in versions or series(upcoming) > series(max(versions))
    missing = period.count - len(later) - is_new
    if missing <= 0:
        return None
    if missing == 1 and not is_new:
        return f"in the next {period.unit} release"
    return f"{missing} {period.unit} release{'s' * (missing > 1)} after the next one"


def _day_after(period: Period, start: datetime.date) -> datetime.date:
    if period.unit in _DAYS:
        return start + datetime.timedelta(days=period.count * _DAYS[period.unit])
    years, month = divmod(start.month - 1 + period.count * _MONTHS[period.unit], 12)
    _, length = calendar.monthrange(start.year + years, month + 1)
    return datetime.date(start.year + years, month + 1, min(start.day, length))
