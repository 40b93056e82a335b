"""A project's releases in its repository, and which version a commit is."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from packaging.version import Version

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.project.checkout import Checkout
from apicompat.project.packages import find_packages, source_paths
from apicompat.project.past import PastProject, committed_goldens
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.release.tags import (
    Tag,
    find_own_tags,
    highest,
    highest_release,
    is_declared,
    number_of,
    parse_version,
)
from apicompat.system.processes import is_in_ci

# Where CI services put the tag that started a job, or its whole ref.
_TAG_VARIABLES = (
    "GITHUB_REF_NAME CI_COMMIT_TAG CIRCLE_TAG BUILDKITE_TAG BITBUCKET_TAG TRAVIS_TAG DRONE_TAG "
    "TAG_NAME APPVEYOR_REPO_TAG_NAME CIRRUS_TAG BUILD_SOURCEBRANCH"
).split()


class Timeline:
    def __init__(
        self,
        checkout: Checkout,
        top: Path,
        release_version: str | None = None,
        committing: Checkout | None = None,
    ) -> None:
        """`release_version` is the version being released, if the user has said.

        `committing` is the project as a hook sees it, where the code is that of a new commit.
        """
        self.checkout = checkout
        self.top = top
        self.head = history.commit_of(top, "HEAD")
        self.tags = find_own_tags(checkout, top)
        self._release_version = release_version
        self._committing = committing

    def revision_of(self, tag: Tag) -> Revision:
        return Revision(self.top, tag.name, tag.commit)

    def tag_of(self, version: str) -> Tag | None:
        return highest([tag for tag in self.tags.sure if tag.version == parse_version(version)])

    def tag_at(self, revision: Revision) -> Tag | None:
        """Of several on one commit, the one that was named counts."""
        name = revision.name.removeprefix("refs/").removeprefix("tags/")
        here = [tag for tag in self.tags.sure if tag.commit == revision.commit]
        named = [tag for tag in self.tags.doubtful if tag.commit == revision.commit] + here
        return highest([tag for tag in named if tag.name == name] or here)

    def declares(self, tag: Tag) -> bool | None:
        return is_declared(tag, self.checkout, self.top)

    def in_history_of(self, commit: str | None) -> list[Tag]:
        names = history.tags(self.top, merged_into=commit) if commit else {}
        return [tag for tag in self.tags.sure if tag.name in names]

    @functools.cached_property
    def in_history(self) -> list[Tag]:
        return self.in_history_of(self.head)

    def tagged_after(self, tag: Tag, among: list[Tag]) -> list[Tag]:
        names = history.tags(self.top, containing=tag.commit)
        return [each for each in among if each.name in names and each.commit != tag.commit]

    def higher_elsewhere(self, baseline: Tag) -> Tag | None:
        """A later release that is tagged outside HEAD's history."""
        latest = highest_release(self.tags.sure)
        if latest and latest.version > baseline.version and latest not in self.in_history:
            return latest
        return None

    @functools.cached_property
    def being_released(self) -> Tag | None:
        """A tag on HEAD is the release being checked, unless work has gone on since."""
        at_head = [tag for tag in self.tags.sure if tag.commit == self.head]
        if self._committing or not at_head:
            return None
        if announced := highest(list(filter(self.is_announced, at_head))):
            return announced
        if self._release_version or self.has_work_since_head():
            return None
        return highest(at_head)

    def is_announced(self, tag: Tag) -> bool:
        """Whether the user or the CI service says that it is being released."""
        if self._release_version:
            return parse_version(self._release_version) == tag.version
        values = {os.environ.get(name, "").removeprefix("refs/tags/") for name in _TAG_VARIABLES}
        return tag.name in values

    def has_work_since_head(self) -> bool:
        checkout = self.checkout
        head = Revision(self.top, "HEAD", self.head or "HEAD")
        if committed_goldens(head, checkout):
            if history.has_changed_since(head, [checkout.goldens]):
                return True
            if is_in_ci():  # a job may have written the version into the source
                return False
        packages = checkout.settings.packages or find_packages(checkout)
        return history.has_changed_since(head, source_paths(checkout, packages))

    def version_at(self, revision: Revision) -> StatedVersion | None:
        declared = PastProject(revision, self.checkout).declared_version()
        named = [each for each in self.tags.others if each.name == revision.name]
        tag = self.tag_at(revision)
        if any(self._has_its_own_numbers(declared, each) for each in filter(None, [tag, *named])):
            return declared
        if tag:
            return version_of(tag)
        version = self._declared_or_tagged(declared, revision.commit)
        # The user may have named a tag that isn't known to be the project's. The higher of the two
        # versions is the safer, since it allows fewer breaks.
        known = number_of(version)
        if named and (known is None or named[0].version > known):
            return version_of(named[0])
        return version

    def _has_its_own_numbers(self, then: StatedVersion | None, tag: Tag) -> bool:
        """As a workspace's member may: its version has moved on since, and is still the lower."""
        before, now = number_of(then), number_of(self.declared)
        if before is None or now is None:
            return False
        return before < now and Version(now.base_version) < Version(tag.version.base_version)

    @functools.cached_property
    def declared(self) -> StatedVersion | None:
        """By the code being checked."""
        return declared_version((self._committing or self.checkout).project_files)

    @functools.cached_property
    def upcoming(self) -> StatedVersion | None:
        """The version of the code being checked."""
        if self._release_version:
            return StatedVersion(self._release_version, "--release-version")
        if self.being_released:
            return version_of(self.being_released)
        return self._declared_or_tagged(self.declared, self.head)

    def _declared_or_tagged(
        self, declared: StatedVersion | None, commit: str | None
    ) -> StatedVersion | None:
        """The commits after a tag count as its version, unless they declare one of their own."""
        tag = self._last_tag(self.in_history_of(commit))
        if tag is None or (declared and not self._is_left_behind(declared, tag)):
            return declared
        return StatedVersion(str(tag.version), f"the last tag, {tag.name}", is_last_tag=True)

    def _last_tag(self, tags: list[Tag]) -> Tag | None:
        """The highest, unless lower ones have followed it, as they do an abandoned pre-release."""
        tag = highest(tags)
        while tag and (later := self.tagged_after(tag, tags)):
            tag = highest(later)
        return tag

    def _is_left_behind(self, declared: StatedVersion, tag: Tag) -> bool:
        """A version that stayed as it was while the tags moved on is a placeholder."""
        if parse_version(declared.text) in (tag.version, Version(tag.version.base_version)):
            return False
        then = PastProject(self.revision_of(tag), self.checkout).declared_version()
        return then is not None and then.text == declared.text


def version_of(tag: Tag) -> StatedVersion:
    return StatedVersion(str(tag.version), f"the tag {tag.name}")
