"""Members that have joined or left a workspace since the baseline, or been merged into others."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.repository import GitError, tracked_files, work_tree_top
from apicompat.golden.folder import MANIFEST, has_goldens
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import outermost, within
from apicompat.project.checkout import Checkout, checkout_at, find_root
from apicompat.project.members import all_member_folders, choose_members
from apicompat.project.metadata_files import METADATA_FILES, normalized
from apicompat.project.packages import find_packages, has_source
from apicompat.project.past import PastProject
from apicompat.project.settings import Flags
from apicompat.project.tables import lookup
from apicompat.project.workspace import has_member, workspace_at
from apicompat.release import scope
from apicompat.release.baseline import LATEST_RELEASE, LATEST_TAG, Baseline, choose_baseline
from apicompat.release.policy import Policy
from apicompat.release.promises import promises_of
from apicompat.release.tags import Tag, TagKind, naming_of, read_tags
from apicompat.sides.commits import AbsentProjectError
from apicompat.sides.exclusions import leave_out
from apicompat.sides.kinds import GitRef, GoldensFolder, Wanted, parse_release
from apicompat.sides.loading import load_side
from apicompat.sides.snapshots import load_live_code
from apicompat.sides.verdicts import compare
from apicompat.system import trust
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def is_newer_than_baseline(against: str, member: Checkout, everyone: Sequence[Checkout]) -> bool:
    """Whether the history proves that the member had no release. In doubt, it may have had."""
    top = work_tree_top(member.root)
    if top is None or not _is_in_git(against) or history.shallow_clone_advice(top):
        return False
    if against == LATEST_TAG:
        tags = _possible_releases(member, everyone, top)
        revisions = [Revision(top, tag.name, tag.commit) for tag in tags]
    else:
        revisions = list(filter(None, [choose_baseline(against, member, Progress()).revision]))
    return not any(PastProject(each, member).exists for each in revisions)


def _is_in_git(against: str) -> bool:
    return against != LATEST_RELEASE and parse_release(against) is None


def _possible_releases(member: Checkout, everyone: Sequence[Checkout], top: Path) -> list[Tag]:
    commits = history.tags(top)

    def own_tags(checkout: Checkout) -> list[Tag]:
        tags = read_tags(commits, naming_of(checkout, top))
        return [tag for tag in tags if tag.kind is TagKind.OWN]

    if member.settings.tag_pattern:  # its name counts too, since the pattern may have a slip
        return own_tags(member) + own_tags(member.with_settings(tag_pattern=None))
    siblings = [each for each in everyone if each.root != member.root]
    taken = {tag.name for sibling in siblings for tag in own_tags(sibling)}
    tags = read_tags(commits, naming_of(member, top))
    return [tag for tag in tags if tag.kind is TagKind.OWN or tag.name not in taken]


def former_members(against: str, root: Checkout) -> list[Path]:
    """Projects that still have goldens, and were the root's members at their baselines."""
    if not _is_in_git(against) or work_tree_top(root.root) is None:
        return []
    folders = []
    for folder in _unlisted_projects(root):
        with _passing_over_refusals():  # such as a fixture, which has no releases
            checkout = checkout_at(folder)
            revision = choose_baseline(against, checkout, Progress()).revision
            workspace = PastProject(revision, checkout).workspace if revision else None
            if workspace and workspace.root == root.root:
                folders.append(folder)
    return folders


@contextlib.contextmanager
def _passing_over_refusals() -> Iterator[None]:
    """A failure of git is no answer, and still ends the run."""
    try:
        yield
    except GitError:
        raise
    except ApicompatError:
        pass


def _unlisted_projects(root: Checkout) -> list[Path]:
    manifests = filter(Path.exists, tracked_files(root.root, f"*/{MANIFEST}"))
    listed = [root.root]
    if root.own_workspace:
        listed += all_member_folders(root.own_workspace)
    return sorted({find_root(file.parent.parent) for file in manifests}.difference(listed))


class Departures(NamedTuple):
    packages: Sequence[str]  # those that this project answers for
    findings: Sequence[Finding]


def compare_departed(baseline: Baseline, checkout: Checkout, progress: Progress) -> Departures:
    """Each package is compared with its code in whichever member now has it, if any does."""
    revision = baseline.revision
    if revision is None or checkout.settings.from_flags & {"packages", "goldens", "search_paths"}:
        return Departures([], [])
    departed, heirs = _departed_members(PastProject(revision, checkout), checkout)
    releases = _releases_of(heirs, baseline.asked) if departed else {}
    packages, findings = [], []
    for folder, name in departed.items():
        then = scope.settings_at(baseline, checkout, folder)
        side = GitRef(revision, folder=folder)
        try:
            old = load_side(side, Wanted(), then.with_settings(packages=()), progress).api
        except AbsentProjectError:
            continue  # it shipped nothing
        for package in outermost(old.modules):
            heir = next((each for each in heirs if has_source(each, package)), None)
            if _answerable_for(folder, heir, releases) in (None, checkout.root):
                progress.note(f"{name} is no longer a member, so {package} is compared here")
                packages.append(package)
                findings += _compare(side, _part_of(old, package), package, then, heir, progress)
    return Departures(packages, findings)


def _departed_members(
    past: PastProject, checkout: Checkout
) -> tuple[dict[Path, str], list[Checkout]]:
    """The name of each member that was guarded, and has been deleted or merged, by its folder.

    And today's members, any of which may have taken in their packages.
    """
    workspace = past.workspace or workspace_at(past.folder, past.pyproject)
    if workspace is None:
        return {}, []
    projects = {file.parent for file in history.find_files(past.revision, METADATA_FILES)}
    without_goldens = {
        folder
        for folder in projects - {workspace.root, past.folder}
        if has_member(workspace, folder) and not has_goldens(checkout_at(folder).goldens)
    }
    if not without_goldens:
        return {}, []
    members = choose_members(checkout_at(workspace.root), Flags(), Progress())
    heirs = [member.checkout for member in members] or [checkout]
    names_today = {normalized(heir.files.name) for heir in heirs}
    departed = {}
    for folder in sorted(without_goldens - {heir.root for heir in heirs}):
        name = past.files_in(folder).name
        has_moved = name and normalized(name) in names_today
        if not has_moved and _was_guarded(folder, past):
            departed[folder] = name or folder.name
    return departed, heirs


def _was_guarded(folder: Path, past: PastProject) -> bool:
    if lookup(past.document(folder / "pyproject.toml"), "tool", "uv", "package") is False:
        return False
    if manifests := history.find_files(past.revision, (MANIFEST,)):
        return any(manifest.is_relative_to(folder) for manifest in manifests)
    # The revision is from before `init`, which may have left out a member that is still there.
    return not (folder.is_dir() and find_packages(checkout_at(folder)))


def _answerable_for(
    departed: Path, heir: Checkout | None, releases: Mapping[Path, Revision]
) -> Path | None:
    """The package's heir, or else the first of the members that were released last, if any was."""
    if heir and heir.root in releases and history.has_path(releases[heir.root], departed):
        return heir.root
    newest = None
    for root, release in releases.items():
        if newest is None or _comes_after(release, releases[newest].commit):
            newest = root
    return newest


def _releases_of(members: Sequence[Checkout], against: str) -> dict[Path, Revision]:
    releases = {}
    for member in members:
        with _passing_over_refusals():  # it has no release
            revision = choose_baseline(against, member, Progress()).revision
            if revision and PastProject(revision, member).exists:
                releases[member.root] = revision
    return releases


def _comes_after(revision: Revision, commit: str) -> bool:
    if revision.commit == commit:
        return False
    return history.common_ancestor(revision.top, revision.commit, commit) == commit


def _compare(
    side: GitRef, old: Api, package: str, then: Checkout, heir: Checkout | None, progress: Progress
) -> list[Finding]:
    code = Api(dialect=old.dialect)
    if heir and not trust.may_import():
        recorded = load_side(GoldensFolder(heir.goldens), Wanted(), heir, progress).api
        code = _part_of(recorded, package)
    elif heir:
        heir = dataclasses.replace(heir, cache=then.cache, facts=then.facts)
        now = scope.for_comparing(then.settings, heir, old)
        code = _part_of(load_live_code([package], now, progress).api, package)
    differences = compare(old, leave_out(old, code, then.settings.exclude))
    return Policy(then.settings, old, promises_of(side, old, then, progress)).apply(differences)


def _part_of(api: Api, package: str) -> Api:
    """Less the distribution, which is another one now."""
    return dataclasses.replace(
        api,
        modules={path: each for path, each in api.modules.items() if within(path, package)},
        classes={path: each for path, each in api.classes.items() if within(path, package)},
        distributions={},
    )
