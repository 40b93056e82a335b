"""Members that have joined or left a workspace since the baseline."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.repository import tracked_files, work_tree_top
from apicompat.golden.folder import MANIFEST
from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, config_at, find_root
from apicompat.project.members import all_member_folders
from apicompat.project.past import PastProject
from apicompat.release.baseline import LATEST_RELEASE, LATEST_TAG, choose_baseline
from apicompat.release.own_tags import naming_of
from apicompat.release.tags import Tag, TagKind, read_tags
from apicompat.sides.descriptions import parse_release
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def is_newer_than_baseline(against: str, member: Config, everyone: Sequence[Config]) -> bool:
    """Whether the history proves that the member had no release. In doubt, it may have had."""
    top = work_tree_top(member.root)
    if top is None or not _is_in_git(against) or history.shallow_clone_advice(top):
        return False
    if against == LATEST_TAG:
        tags = _possible_releases(member, everyone, top)
        revisions = [Revision(top, tag.name, tag.commit) for tag in tags]
    else:
        revisions = list(filter(None, [choose_baseline(against, member, Progress()).revision]))
    return not any(history.has_folder(each, PastProject(each, member).folder) for each in revisions)


def _is_in_git(against: str) -> bool:
    return against != LATEST_RELEASE and parse_release(against) is None


def _possible_releases(member: Config, everyone: Sequence[Config], top: Path) -> list[Tag]:
    commits = history.tags(top)

    def own_tags(config: Config) -> list[Tag]:
        tags = read_tags(commits, naming_of(config, top))
        return [tag for tag in tags if tag.kind is TagKind.OWN]

    if member.tag_pattern:  # a tag with its name counts too, since the pattern may have a slip
        return own_tags(member) + own_tags(dataclasses.replace(member, tag_pattern=None))
    siblings = [each for each in everyone if each.root != member.root]
    taken = {tag.name for sibling in siblings for tag in own_tags(sibling)}
    tags = read_tags(commits, naming_of(member, top))
    return [tag for tag in tags if tag.kind is TagKind.OWN or tag.name not in taken]


def former_members(against: str, root: Config) -> list[Path]:
    """Projects that still have goldens, and were the root's members at their baselines."""
    if not _is_in_git(against) or work_tree_top(root.root) is None:
        return []
    folders = []
    for folder in _unlisted_projects(root):
        with contextlib.suppress(ApicompatError):  # such as a fixture, which has no releases
            config = config_at(folder, Flags())
            revision = choose_baseline(against, config, Progress()).revision
            workspace = PastProject(revision, config).workspace if revision else None
            if workspace and workspace.root == root.root:
                folders.append(folder)
    return folders


def _unlisted_projects(root: Config) -> list[Path]:
    manifests = filter(Path.exists, tracked_files(root.root, f"*/{MANIFEST}"))
    listed = [root.root]
    if root.workspace and root.workspace.root == root.root:
        listed += all_member_folders(root.workspace)
    return sorted({find_root(file.parent.parent) for file in manifests}.difference(listed))
