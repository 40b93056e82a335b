"""What `--against`, OLD and NEW stand for: which commit or release, and why that one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.repository import work_tree_top
from apicompat.project.checkout import Checkout
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.release.latest import is_on_the_main_branch, latest_release
from apicompat.release.tags import Tag, highest_release
from apicompat.release.timeline import Timeline, version_of
from apicompat.sides.kinds import (
    GitRef,
    PublishedRelease,
    Release,
    SideDescription,
    parse_release,
    parse_side,
)
from apicompat.sides.loading import no_goldens_error
from apicompat.system import trust
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress

LATEST_TAG = "latest-tag"
LATEST_RELEASE = "latest-release"
_THE_LATEST = "the latest release"


@dataclass(frozen=True)
class Baseline:
    asked: str  # what `--against` says
    name: str  # such as "v1.2.0", "main" or "mylib==1.2.0"
    side: GitRef | Release
    revision: Revision | None  # its commit, if the repository has it
    is_release: bool  # rather than a branch or any other commit
    is_latest: bool  # of the releases
    upcoming: StatedVersion | None  # the version of the code that is compared with it
    notices: Sequence[str] = ()
    tags: Sequence[Tag] = ()  # the project's, in HEAD's history


def choose_baseline(
    text: str,
    checkout: Checkout,
    progress: Progress,
    release_version: str | None = None,
    committing: Checkout | None = None,
) -> Baseline:
    """What `--against` means. `committing` is the project as a hook sees it."""
    if text == LATEST_RELEASE or (parse_release(text) and not _is_a_ref(text, checkout)):
        return _released_baseline(text, checkout, progress, release_version, committing)
    ref = text.removeprefix("git:")
    timeline = Timeline(
        checkout, history.require_repository(checkout.root, ref), release_version, committing
    )
    side = _git_ref(ref, checkout, timeline, "HEAD")
    tag = timeline.tag_at(side.revision)
    notices = []
    if tag and (higher := timeline.higher_elsewhere(tag)):
        notices.append(f"{higher.name} is a later release, tagged outside this branch's history.")
    if ref == LATEST_TAG and side.reason != _THE_LATEST:
        notices.append(f"{side.revision.name} is {side.reason}.")
    if tag and not committing and _is_compared_with_itself(tag, timeline):
        notices.append(
            f"{tag.name} is the current commit; to check that release, name the one before."
        )
    is_release = tag is not None and not history.is_branch(side.revision)
    is_latest = ref == LATEST_TAG or tag == highest_release(timeline.in_history)
    revision, upcoming, tags = side.revision, timeline.upcoming, timeline.in_history
    return Baseline(
        text, revision.name, side, revision, is_release, is_latest, upcoming, notices, tags
    )


def _is_compared_with_itself(tag: Tag, timeline: Timeline) -> bool:
    """Though there is an earlier release to compare it with."""
    has_earlier = any(each.commit != tag.commit for each in timeline.in_history)
    return tag.commit == timeline.head and has_earlier and not timeline.has_work_since_head()


def _released_baseline(
    text: str,
    checkout: Checkout,
    progress: Progress,
    release_version: str | None,
    committing: Checkout | None,
) -> Baseline:
    top = work_tree_top(checkout.root)
    timeline = Timeline(checkout, top, release_version, committing) if top else None
    upcoming = declared_version(checkout.project_files)
    if timeline:
        upcoming = timeline.upcoming
    elif release_version:
        upcoming = StatedVersion(release_version, "--release-version")
    side = parse_release(text)
    if side is None:
        is_being_released = release_version or (timeline and timeline.being_released)
        below = upcoming.text if upcoming and is_being_released else None
        side = _latest_on_the_index(checkout, progress, below)
    tag = timeline.tag_of(side.version) if timeline else None
    revision = timeline.revision_of(tag) if timeline and tag else None
    return Baseline(text, side.name, side, revision, True, text == LATEST_RELEASE, upcoming)


def choose_sides(
    old: str, new: str, checkout: Checkout, progress: Progress
) -> tuple[SideDescription, SideDescription]:
    """What OLD and NEW mean. A branch as OLD is where NEW, or else HEAD, forked from it."""
    after = choose_side(new, checkout, progress, None)
    fork = after.revision.commit if isinstance(after, GitRef) else "HEAD"
    return choose_side(old, checkout, progress, fork), after


def choose_side(
    text: str, checkout: Checkout, progress: Progress, fork: str | None = None
) -> SideDescription:
    if text == LATEST_RELEASE:
        return _latest_on_the_index(checkout, progress, None)
    if side := parse_side(text):
        return side
    if not text.startswith("git:") and text != LATEST_TAG and not _is_a_ref(text, checkout):
        raise ApicompatError(
            f"{text!r} is not a goldens directory, a project's folder, a git ref, a wheel file, "
            f"an sdist, name==version or {LATEST_RELEASE}"
        )
    ref = text.removeprefix("git:")
    timeline = Timeline(checkout, history.require_repository(checkout.root, ref))
    return _git_ref(ref, checkout, timeline, fork)


def _is_a_ref(text: str, checkout: Checkout) -> bool:
    top = work_tree_top(checkout.root)
    return top is not None and history.revision_named(top, text) is not None


def _git_ref(ref: str, checkout: Checkout, timeline: Timeline, fork: str | None) -> GitRef:
    if ref == LATEST_TAG:
        return _latest_tag(timeline)
    revision = history.find_revision(checkout.root, ref)
    reason = None
    if fork and history.is_branch(revision):
        revision = history.merge_base(revision, fork)
        reason = f"its merge base, {revision.commit[:12]}"
    return GitRef(revision, timeline.version_at(revision), reason)


def _latest_tag(timeline: Timeline) -> GitRef:
    tag = latest_release(timeline)
    revision = timeline.revision_of(tag)
    reason = _THE_LATEST
    if tag not in timeline.in_history:
        reason += ", tagged outside this branch's history"
        if is_on_the_main_branch(tag, timeline):  # this branch is behind, and lacks what came since
            revision = history.merge_base(revision, "HEAD")
            reason += f", at their merge base, {revision.commit[:12]}"
    return GitRef(revision, version_of(tag), reason)


def _latest_on_the_index(
    checkout: Checkout, progress: Progress, below: str | None
) -> PublishedRelease:
    from apicompat.sides.releases import latest_version

    if not trust.may_import():
        raise no_goldens_error(LATEST_RELEASE)
    name = checkout.project_files.name
    if not name:
        raise ApicompatError(
            f"{LATEST_RELEASE} needs the project's name, which {checkout.project} doesn't declare; "
            "write name==version instead"
        )
    version = latest_version(name, below, checkout, progress)
    return PublishedRelease(name, version, reason="the latest on the index")
