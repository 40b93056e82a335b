"""Choosing the release to compare with: what a ref such as `latest-tag` stands for."""

from __future__ import annotations

import os
from dataclasses import dataclass

from apicompat.errors import ApicompatError
from apicompat.project import history
from apicompat.project.config import Config
from apicompat.project.pyproject import declared_name
from apicompat.release import tags
from apicompat.release.versions import version_at
from apicompat.sides.descriptions import GitRef, SideDescription, parse_side

LATEST_TAG = "latest-tag"


@dataclass(frozen=True)
class Baseline:
    side: GitRef
    is_head: bool


def choose_baseline(ref: str, config: Config, upcoming: str | None = None) -> Baseline:
    """What `--against` means. `upcoming` is the version being released, if it was given."""
    ref = ref.removeprefix("git:")
    if ref == LATEST_TAG:
        ref = _latest_tag(config, upcoming)
    revision = history.find_revision(config.root, ref)
    return Baseline(GitRef(ref, version_at(revision, config.root)), history.is_head(revision))


def choose_side(text: str, config: Config) -> SideDescription:
    """What OLD or NEW means. A git ref is read as the gate would read it."""
    side = parse_side(text)
    if isinstance(side, GitRef):
        return choose_baseline(side.ref, config).side
    return side


def _latest_tag(config: Config, upcoming: str | None) -> str:
    """The highest release tagged in HEAD's history, or else the nearest tag of any name."""
    top = history.require_repository(config.root, LATEST_TAG)
    releasing = tags.being_released(history.tags_at(top, "HEAD"), upcoming, _pushed_tag())
    earlier = [tag for tag in history.tags_in_history(top) if tag not in releasing]
    if highest := tags.highest_release(earlier, declared_name(config.pyproject)):
        return highest
    if nearest := history.nearest_tag(top, "HEAD", passing_over=releasing):
        return nearest
    problem = "HEAD has no tags in its history"
    if releasing:
        problem += f" but {min(releasing)}, which is being released"
    fix = history.shallow_clone_advice(top) or "tag a release, or run `git fetch --tags`"
    raise ApicompatError(f"{problem}; {fix}")


def _pushed_tag() -> str | None:
    """The tag that started this GitHub workflow."""
    if os.environ.get("GITHUB_REF_TYPE") != "tag":
        return None
    return os.environ.get("GITHUB_REF_NAME")
