"""`latest-tag`: the last release that users of the code being checked would upgrade from.

A wrong baseline lets breaks through, so wherever another tag might be the right one, it refuses.
"""

from __future__ import annotations

from collections.abc import Mapping

from packaging.version import Version

from apicompat.git import history
from apicompat.release.tags import (
    Tag,
    highest,
    highest_release,
    loose_version,
    number_of,
    pattern_of,
    version_declared_at,
)
from apicompat.release.timeline import Timeline
from apicompat.system.errors import ApicompatError


def latest_release(timeline: Timeline) -> Tag:
    tag = _latest_of(_earlier_releases(timeline), timeline) or _first_release(timeline)
    if not timeline.checkout.settings.tag_pattern and (rival := _rival_of(tag, timeline)):
        other = f", or {tag.name} the latest" if tag else ""
        raise ApicompatError(
            f"can't tell whether {rival} is a release of this project{other}; {_advice(rival)}"
        )
    if tag is None:
        raise ApicompatError(_why_there_is_none(timeline))
    if later := _later_with_other_numbers(tag, timeline):
        raise ApicompatError(
            f"the tags don't carry this project's version, so {later.name} may be its latest "
            f"release as well as {tag.name}; name the baseline, as in `--against {later.name}`"
        )
    advice = history.shallow_clone_advice(timeline.top)
    if advice and history.is_cut_off_since(timeline.top, tag.commit):
        raise ApicompatError(f"a release after {tag.name} may be out of sight; {advice}")
    return tag


def _later_with_other_numbers(tag: Tag, timeline: Timeline) -> Tag | None:
    """Only the version tells whether the code follows a tag outside its history."""
    declared = number_of(timeline.upcoming)
    if declared is None or Version(declared.base_version) >= Version(tag.version.base_version):
        return None
    return timeline.higher_elsewhere(tag)


def is_on_the_main_branch(tag: Tag, timeline: Timeline) -> bool:
    return _fork_from_main_branch(tag, timeline) == tag.commit


def _fork_from_main_branch(tag: Tag, timeline: Timeline) -> str | None:
    main = history.main_branch(timeline.top)
    return history.common_ancestor(timeline.top, tag.commit, main) if main else None


def _earlier_releases(timeline: Timeline) -> list[Tag]:
    if not timeline.in_history:
        return []
    earlier = {*timeline.in_history, *_followed_elsewhere(timeline)}
    if released := timeline.being_released:
        return [tag for tag in earlier if tag.version < released.version]
    return list(earlier)


def _followed_elsewhere(timeline: Timeline) -> list[Tag]:
    """Releases that this code follows, though they were tagged outside its history."""
    upcoming = timeline.upcoming
    version = number_of(upcoming)
    last = highest_release(timeline.in_history)
    if upcoming is None or version is None or last is None:
        return []
    ceiling = Version(version.base_version)
    followed = [tag for tag in timeline.tags.sure if last.version < tag.version <= ceiling]
    higher = timeline.higher_elsewhere(last)
    if upcoming.is_last_tag and higher and _branched_from_here(higher, last, timeline):
        followed.append(higher)
    return [tag for tag in followed if not _is_still_to_come(tag, timeline)]


def _branched_from_here(tag: Tag, last: Tag, timeline: Timeline) -> bool:
    """Whether its branch left the main one in HEAD's history, after the last release there."""
    fork = _fork_from_main_branch(tag, timeline)
    if fork is None or fork == tag.commit:
        return False
    is_behind_head = history.common_ancestor(timeline.top, fork, "HEAD") == fork
    return is_behind_head and history.common_ancestor(timeline.top, fork, last.commit) != fork


def _is_still_to_come(tag: Tag, timeline: Timeline) -> bool:
    """An old commit is checked out, on the way to that release."""
    is_after_head = history.common_ancestor(timeline.top, tag.commit, "HEAD") == timeline.head
    return is_after_head and not timeline.has_work_since_head()


def _latest_of(releases: list[Tag], timeline: Timeline) -> Tag | None:
    """The highest, unless the project has since started its numbering afresh."""
    tag = highest_release(releases)
    while tag and (lower := _lower_successor(tag, releases, timeline)):
        if not timeline.checkout.settings.tag_pattern and not timeline.declares(lower):
            break
        tag = lower
    return tag


def _lower_successor(tag: Tag, releases: list[Tag], timeline: Timeline) -> Tag | None:
    successor = highest_release(timeline.tagged_after(tag, releases))
    if successor and successor.version < tag.version and not successor.version.is_prerelease:
        return successor
    return None


def _first_release(timeline: Timeline) -> Tag | None:
    """With no release before it, the one on HEAD has only itself to be compared with."""
    tag = timeline.being_released
    if tag is None or timeline.is_announced(tag) or history.shallow_clone_advice(timeline.top):
        return None
    return tag


def _rival_of(tag: Tag | None, timeline: Timeline) -> str | None:
    """The name of another tag that may be the project's latest release."""
    names = history.tags(timeline.top, merged_into=timeline.head) if timeline.head else {}
    doubtful = highest_release([each for each in timeline.tags.doubtful if each.name in names])
    if doubtful:
        return doubtful.name
    if tag is None:
        return None
    rival = _undeclared_successor(tag, timeline) or _declared_instead(tag, timeline)
    return rival.name if rival else _oddly_named_release(tag, names, timeline)


def _undeclared_successor(tag: Tag, timeline: Timeline) -> Tag | None:
    """A lower version was tagged later, and the project declares none that could settle it."""
    lower = _lower_successor(tag, timeline.in_history, timeline)
    if lower and timeline.declares(lower) is None:
        return lower
    return None


def _declared_instead(tag: Tag, timeline: Timeline) -> Tag | None:
    """The version that the project keeps up to date has gone on from a lower tag than this."""
    declared = number_of(timeline.declared)
    if declared is None or Version(declared.base_version) >= tag.version:
        return None
    lower = highest_release([each for each in timeline.in_history if each.version <= declared])
    if lower is None or lower.version in (declared, tag.version):
        return None
    return lower if timeline.declares(lower) else None


def _oddly_named_release(tag: Tag, commits: Mapping[str, str], timeline: Timeline) -> str | None:
    """A tag such as `v2.0.0-final`, at which the project declared that very version."""
    upcoming = number_of(timeline.upcoming)
    known = {each.name for each in timeline.in_history if not each.version.local}
    for name in sorted(commits.keys() - known):
        version = loose_version(name)
        if not version or not upcoming or commits[name] == timeline.head:
            continue
        if tag.version < version <= upcoming:
            if version_declared_at(name, commits[name], timeline.checkout, timeline.top) == version:
                return name
    return None


def _why_there_is_none(timeline: Timeline) -> str:
    pattern = timeline.checkout.settings.tag_pattern
    wanted = f"like {pattern}" if pattern else "of a release"
    problem = f"HEAD has no tags {wanted} in its history"
    if timeline.being_released:
        problem += f" but {timeline.being_released.name}, which is being released"
    if advice := history.shallow_clone_advice(timeline.top):
        return f"{problem}; {advice}"
    if not timeline.tags.sure and (other := highest(timeline.tags.others)):
        return f"{problem}; if {other.name} is one, {_advice(other.name)}"
    return f"{problem}; tag a release, or run `git fetch --tags`"


def _advice(tag_name: str) -> str:
    setting = f'tag-pattern = "{pattern_of(tag_name)}"'
    other = "or name the baseline: a tag, or `latest-release`"
    return f"say which tags count, as in `{setting}` in [tool.apicompat], {other}"
