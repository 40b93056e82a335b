"""All of a project's releases, from its tags or from an index, each read once and then kept."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import os
import re
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from packaging.version import Version

from apicompat.cache.store import key_of
from apicompat.git import history
from apicompat.git.repository import GitError
from apicompat.model import insides as model_insides
from apicompat.model import wire
from apicompat.model.api import Api, Hints
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment
from apicompat.project.interpreter import find_python
from apicompat.release.tags import Tag, is_a_release
from apicompat.release.timeline import Timeline, version_of
from apicompat.sides.commits import AbsentProjectError
from apicompat.sides.kinds import GitRef, PublishedRelease, Wanted
from apicompat.sides.loading import load_side
from apicompat.sides.results import decode_api
from apicompat.system import trust
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

_PASSING = re.compile("Failed to (fetch|download)|Request failed|network|registry|timed out")


class PastRelease(NamedTuple):
    version: Version
    side: GitRef | PublishedRelease
    date: datetime.date | None = None  # of its tag


class Reading(NamedTuple):
    release: PastRelease
    api: Api | None
    problem: str = ""  # why there is none

    @property
    def may_pass(self) -> bool:
        """Whether the problem is the index's, and not the release's."""
        return _PASSING.search(self.problem) is not None


def tagged_releases(timeline: Timeline, last: Version | None = None) -> list[PastRelease]:
    """Oldest first. Pre-releases count only where there is no other kind."""
    if advice := history.shallow_clone_advice(timeline.top):
        raise ApicompatError(f"earlier releases may be out of sight; {advice}")
    tags = list(filter(is_a_release, timeline.tags.sure))
    tags = [tag for tag in tags if last is None or tag.version <= last]
    tags = [tag for tag in tags if not tag.version.is_prerelease] or tags
    by_version: dict[Version, Tag] = {tag.version: tag for tag in tags}
    dates = history.tag_dates(timeline.top)
    return [
        PastRelease(version, GitRef(timeline.revision_of(tag), version_of(tag)), dates[tag.name])
        for version, tag in sorted(by_version.items())
    ]


def published_releases(
    requirement: str, checkout: Checkout, progress: Progress
) -> list[PastRelease]:
    from apicompat.sides.releases import versions_of

    name, versions = versions_of(requirement, checkout, progress)
    return [PastRelease(Version(each), PublishedRelease(name, each)) for each in versions]


def read_releases(
    releases: Sequence[PastRelease], checkout: Checkout, progress: Progress, insides: bool = False
) -> Iterator[Reading]:
    """In the order given, a few at a time, and no further ahead than that."""
    installed = ""
    if releases and checkout.cache and trust.may_import():
        installed = key_of("installed", Environment(find_python(checkout)).versions())
    width = os.cpu_count() or 1
    with ThreadPool(width) as pool, contextlib.ExitStack() as stack:
        stack.callback(progress.done)
        for start in range(0, len(releases), width):
            batch = releases[start : start + width]
            progress.working(f"reading {batch[0].version} ({start + 1} of {len(releases)})")
            yield from pool.map(lambda release: _read(release, checkout, installed, insides), batch)


def _read(release: PastRelease, checkout: Checkout, installed: str, insides: bool) -> Reading:
    """A failure is kept too, for as long as the same is `installed`, unless an index caused it."""
    cache = checkout.cache if installed else None
    side = release.side
    source = side.revision.commit if isinstance(side, GitRef) else side.name
    key = (
        key_of("release", source, insides, checkout.settings, find_python(checkout))
        if cache
        else ""
    )
    if cache and (lines := cache.read(key)):
        api, problem, then = decode_api(lines[0], model_insides)
        if api or then == installed:
            return Reading(release, api, problem)
    api, problem = None, ""
    wanted = Wanted(lambda packages: checkout.settings.packages or packages, insides)
    try:
        api = _with_plain_hints(load_side(side, wanted, checkout, Progress()).api)
    except AbsentProjectError:
        api = Api()
    except GitError:
        raise
    except ApicompatError as error:
        problem = str(error)
    reading = Reading(release, api, problem)
    if cache and not reading.may_pass and cache.start() is not None:
        cache.write(key, [wire.encode((api, problem, installed))])
    return reading


def _with_plain_hints(api: Api) -> Api:
    """Only those that tell what a name means and whether it has gone."""
    hints = Hints(
        module_files=dict.fromkeys(api.hints.module_files, ""),
        unexported=dict(api.hints.unexported),
        imported=dict(api.hints.imported),
        foreign=dict(api.hints.foreign),
        insides=dict(api.hints.insides),
    )
    return dataclasses.replace(api, hints=hints)
