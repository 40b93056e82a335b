"""A project's releases in its repository: which is the latest, and which version a commit is."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from packaging.version import Version

from apicompat.errors import ApicompatError
from apicompat.project import history
from apicompat.project.config import Config
from apicompat.project.history import Revision
from apicompat.project.packages import search_paths
from apicompat.project.past import PastProject
from apicompat.project.pyproject import StatedVersion
from apicompat.project.version_files import declared_version, read_from_disk
from apicompat.release.own_tags import find_own_tags
from apicompat.release.tags import Tag, highest, highest_release, parse_version
from apicompat.sides.committed import committed_goldens

# Where CI services put the tag that started a job, or its whole ref.
_TAG_VARIABLES = (
    "GITHUB_REF_NAME CI_COMMIT_TAG CIRCLE_TAG BUILDKITE_TAG BITBUCKET_TAG TRAVIS_TAG DRONE_TAG "
    "TAG_NAME APPVEYOR_REPO_TAG_NAME CIRRUS_TAG BUILD_SOURCEBRANCH"
).split()


class Timeline:
    def __init__(
        self,
        config: Config,
        top: Path,
        release_version: str | None = None,
        committing: Config | None = None,
    ) -> None:
        """`release_version` is the version being released, if the user has said.

        `committing` is the project as a hook sees it, where the code is that of a new commit.
        """
        self._committing = committing
        self._config = config
        self._top = top
        self._release_version = release_version
        self._head = history.commit_of(top, "HEAD")
        self._tags = find_own_tags(config, top)

    def revision_of(self, tag: Tag) -> Revision:
        return Revision(self._top, tag.name, tag.commit)

    def tag_of(self, version: str) -> Tag | None:
        return highest([tag for tag in self._tags.sure if tag.version == parse_version(version)])

    def tag_at(self, revision: Revision) -> Tag | None:
        """Of several on one commit, the one that was named counts."""
        name = revision.name.removeprefix("refs/").removeprefix("tags/")
        here = [tag for tag in self._tags.sure if tag.commit == revision.commit]
        named = [tag for tag in (*here, *self._tags.doubtful) if tag.name == name]
        return highest(named or here)

    @functools.cached_property
    def being_released(self) -> Tag | None:
        """A tag on HEAD is the release being checked, unless work has gone on since."""
        if self._committing:
            return None
        at_head = [tag for tag in self._tags.sure if tag.commit == self._head]
        if announced := highest(list(filter(self._is_announced, at_head))):
            return announced
        if not at_head or self._release_version or self._has_work_since_head():
            return None
        return highest(at_head)

    def _is_announced(self, tag: Tag) -> bool:
        if self._release_version:
            return parse_version(self._release_version) == tag.version
        values = {os.environ.get(name, "").removeprefix("refs/tags/") for name in _TAG_VARIABLES}
        return tag.name in values

    def _has_work_since_head(self) -> bool:
        head = Revision(self._top, "HEAD", self._head or "HEAD")
        if committed_goldens(head, self._config):
            if history.has_changed_since(head, [self._config.goldens]):
                return True
            if os.environ.get("CI"):  # a job may have written the version into the source
                return False
        return history.has_changed_since(head, search_paths(self._config), "*.py")

    def latest(self) -> Tag:
        """The last release that users of the code being checked would upgrade from."""
        tag = highest_release(self._earlier_releases) or self._first_release()
        self._refuse_doubt(tag)
        if tag is None:
            raise ApicompatError(self._why_there_is_no_release())
        advice = history.shallow_clone_advice(self._top)
        if advice and history.is_cut_off_since(self._top, tag.commit):
            raise ApicompatError(f"a release after {tag.name} may be out of sight; {advice}")
        return tag

    @functools.cached_property
    def _earlier_releases(self) -> list[Tag]:
        in_history = self._in_history_of(self._head)
        if not in_history:
            return []
        earlier = {*in_history, *self._from_release_branches(in_history)}
        if released := self.being_released:
            return [tag for tag in earlier if tag.version < released.version]
        return list(earlier)

    def _from_release_branches(self, in_history: list[Tag]) -> list[Tag]:
        """Releases that this code follows, though they were tagged on a branch of their own."""
        upcoming = self.upcoming_version()
        version = parse_version(upcoming.text) if upcoming else None
        if upcoming is None or version is None:
            return []
        followed = [tag for tag in self._tags.sure if tag.version <= Version(version.base_version)]
        last = highest_release(in_history)
        if upcoming.is_last_tag and last and (higher := self.higher_elsewhere(last)):
            if self._branched_from_here(higher, last):
                followed.append(higher)
        return followed

    def _branched_from_here(self, tag: Tag, last: Tag) -> bool:
        """Whether its branch left the main one in HEAD's history, after the last release there."""
        trunk = history.main_branch(self._top)
        fork = history.common_ancestor(self._top, tag.commit, trunk) if trunk else None
        if fork is None or fork == tag.commit:
            return False
        is_behind_head = history.common_ancestor(self._top, fork, "HEAD") == fork
        return is_behind_head and history.common_ancestor(self._top, fork, last.commit) != fork

    def _first_release(self) -> Tag | None:
        """With no release before it, the one on HEAD has only itself to be compared with."""
        tag = self.being_released
        if tag is None or self._is_announced(tag) or history.shallow_clone_advice(self._top):
            return None
        return tag

    def _refuse_doubt(self, baseline: Tag | None) -> None:
        in_history = _tags_merged_into(self._top, self._head) if self._head else ()
        doubtful = [tag for tag in self._tags.doubtful if tag.name in in_history]
        if rival := highest_release(doubtful):
            other = f", or {baseline.name} the latest" if baseline else ""
            raise ApicompatError(
                f"can't tell whether {rival.name} is a release of this project{other}; "
                f"{_pattern_advice(rival)}"
            )

    def _why_there_is_no_release(self) -> str:
        pattern = self._config.tag_pattern
        problem = f"HEAD has no tags like {pattern}" if pattern else "HEAD has no tags of a release"
        problem += " in its history"
        if self.being_released:
            problem += f" but {self.being_released.name}, which is being released"
        if advice := history.shallow_clone_advice(self._top):
            return f"{problem}; {advice}"
        if not self._tags.sure and (other := highest(self._tags.others)):
            return f"{problem}; if {other.name} is one, {_pattern_advice(other)}"
        return f"{problem}; tag a release, or run `git fetch --tags`"

    def higher_elsewhere(self, baseline: Tag) -> Tag | None:
        """A later release that is tagged outside HEAD's history."""
        latest = highest_release(self._tags.sure)
        if latest and latest.version > baseline.version and not self.is_in_history(latest):
            return latest
        return None

    def is_highest(self, tag: Tag) -> bool:
        return tag == highest_release(self._earlier_releases)

    def is_in_history(self, tag: Tag) -> bool:
        return tag in self._in_history_of(self._head)

    def _in_history_of(self, commit: str | None) -> list[Tag]:
        names = _tags_merged_into(self._top, commit) if commit else ()
        return [tag for tag in self._tags.sure if tag.name in names]

    def version_at(self, revision: Revision) -> StatedVersion | None:
        if tag := self.tag_at(revision):
            return _version_of(tag)
        declared = PastProject(revision, self._config).declared_version()
        version = self._declared_or_tagged(declared, revision.commit)
        if declared is None:  # the user has named the tag, whatever it is called
            for tag in self._tags.others:
                if tag.name == revision.name:
                    return _version_of(tag)
        return version

    def upcoming_version(self) -> StatedVersion | None:
        """That of the code being checked."""
        if self._release_version:
            return StatedVersion(self._release_version, "--release-version")
        if self.being_released:
            return _version_of(self.being_released)
        declared = declared_version(read_from_disk((self._committing or self._config).project))
        return self._declared_or_tagged(declared, self._head)

    def _declared_or_tagged(
        self, declared: StatedVersion | None, commit: str | None
    ) -> StatedVersion | None:
        """The commits after a tag count as its version, unless they declare one of their own."""
        tag = highest(self._in_history_of(commit))
        if tag is None or (declared and not self._is_left_behind(declared, tag)):
            return declared
        return StatedVersion(str(tag.version), f"the last tag, {tag.name}", is_last_tag=True)

    def _is_left_behind(self, declared: StatedVersion, tag: Tag) -> bool:
        """A version that stayed as it was while the tags moved on is a placeholder."""
        if parse_version(declared.text) == tag.version:
            return False
        then = PastProject(self.revision_of(tag), self._config).declared_version()
        is_on_its_way = tag.version.is_prerelease and (
            parse_version(declared.text) == Version(tag.version.base_version)
        )
        return then is not None and then.text == declared.text and not is_on_its_way


@functools.lru_cache(maxsize=4)
def _tags_merged_into(top: Path, commit: str) -> frozenset[str]:
    return frozenset(history.tags(top, commit))


def _version_of(tag: Tag) -> StatedVersion:
    return StatedVersion(str(tag.version), f"the tag {tag.name}")


def _pattern_advice(tag: Tag) -> str:
    pattern = tag.name.replace(str(tag.version), "{version}")
    if pattern == tag.name:
        pattern = "v{version}"
    return f'say which tags count, as in `tag-pattern = "{pattern}"` in [tool.apicompat]'
