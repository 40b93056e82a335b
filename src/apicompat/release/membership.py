"""Members that have joined or left a workspace since the baseline."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.golden.folder import MANIFEST, has_goldens
from apicompat.progress import Progress
from apicompat.project import git, history
from apicompat.project.config import METADATA_FILES, Config
from apicompat.project.config_loading import Flags, config_at, find_root
from apicompat.project.history import Revision
from apicompat.project.members import all_member_folders, choose_members
from apicompat.project.packages import find_packages
from apicompat.project.past import PastProject
from apicompat.project.pyproject import lookup, normalized
from apicompat.project.version_files import distribution_name, read_from_disk
from apicompat.project.workspace import has_member, workspace_at
from apicompat.release.baseline import LATEST_RELEASE, LATEST_TAG, Baseline, choose_baseline
from apicompat.release.own_tags import naming_of
from apicompat.release.tags import Tag, TagKind, read_tags
from apicompat.sides.descriptions import parse_release


def is_newer_than_baseline(against: str, member: Config, everyone: Sequence[Config]) -> bool:
    """Whether the history proves that the member had no release. In doubt, it may have had."""
    top = history.repository_of(member.root)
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
    if not _is_in_git(against) or history.repository_of(root.root) is None:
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
    names = git.records(root.root, "ls-files", "-z", "--", f"*/{MANIFEST}")
    manifests = [root.root / name for name in names if (root.root / name).exists()]
    listed = [root.root]
    if root.workspace and root.workspace.root == root.root:
        listed += all_member_folders(root.workspace)
    return sorted({find_root(file.parent.parent) for file in manifests}.difference(listed))


class Departed(NamedTuple):
    """A member that the baseline guarded, and that has since been deleted or merged."""

    folder: Path
    name: str
    heirs: Sequence[Config]  # today's members, any of which may have taken in its packages


def departed_members(baseline: Baseline, config: Config) -> list[Departed]:
    """Whether this project answers for one is for `answers_for` to say."""
    revision = baseline.revision
    if revision is None or config.from_flags & {"packages", "goldens", "search_paths"}:
        return []
    past = PastProject(revision, config)
    workspace = past.workspace or workspace_at(
        past.folder, past.document(past.folder / "pyproject.toml")
    )
    if workspace is None:
        return []
    folders = {file.parent for file in history.find_files(revision, METADATA_FILES)}
    folders = {
        each for each in folders - {workspace.root, past.folder} if has_member(workspace, each)
    }
    folders = {each for each in folders if not has_goldens(_goldens_at(each))}
    if not folders:
        return []
    members = [
        each.config
        for each in choose_members(config_at(workspace.root, Flags()), Flags(), Progress())
    ]
    heirs = members or [config]
    names = {normalized(distribution_name(read_from_disk(each.root))) for each in heirs}
    manifests = history.find_files(revision, (MANIFEST,))
    departed = []
    for folder in sorted(folders - {each.root for each in heirs}):
        name = distribution_name(past.reader(folder))
        if manifests:
            was_guarded = any(each.is_relative_to(folder) for each in manifests)
        else:  # from before `init`, which may have left out a member that is still there
            was_guarded = not (folder.is_dir() and find_packages(config_at(folder, Flags())))
        is_a_package = (
            lookup(past.document(folder / "pyproject.toml"), "tool", "uv", "package") is not False
        )
        if was_guarded and is_a_package and (not name or normalized(name) not in names):
            departed.append(Departed(folder, name or folder.name, heirs))
    return departed


def _goldens_at(folder: Path) -> Path:
    return config_at(folder, Flags()).goldens


def answers_for(
    departed: Departed, heir: Config | None, baseline: Baseline, config: Config
) -> bool:
    """One member does: the package's heir, or else the first of those that were released last."""
    revisions = {}
    for member in departed.heirs:
        with contextlib.suppress(ApicompatError):  # it has no release
            revision = choose_baseline(baseline.asked, member, Progress()).revision
            if revision and history.has_folder(revision, PastProject(revision, member).folder):
                revisions[member.root] = revision
    if (
        heir
        and heir.root in revisions
        and history.has_folder(revisions[heir.root], departed.folder)
    ):
        return heir.root == config.root
    newest = next(iter(revisions), config.root)
    for root, revision in revisions.items():
        last = revisions[newest].commit
        if (
            revision.commit != last
            and history.common_ancestor(revision.top, revision.commit, last) == last
        ):
            newest = root
    return newest == config.root
