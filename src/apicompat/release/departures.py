"""The packages of a workspace's members that have been deleted, or merged into others."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.golden.folder import MANIFEST, has_goldens
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import within
from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, config_at
from apicompat.project.members import choose_members
from apicompat.project.metadata_files import METADATA_FILES, files_in, normalized
from apicompat.project.packages import find_packages, has_source, outermost
from apicompat.project.past import PastProject
from apicompat.project.tables import lookup
from apicompat.project.workspace import has_member, workspace_at
from apicompat.release import scope
from apicompat.release.baseline import Baseline, choose_baseline
from apicompat.release.policy import Policy
from apicompat.sides.descriptions import GitRef
from apicompat.sides.left_out import leave_out
from apicompat.sides.loading import load_live_code, load_side
from apicompat.sides.old_code import AbsentProjectError
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress
from apicompat.verdicts import compare


class Departures(NamedTuple):
    packages: Sequence[str]  # those that this project answers for
    findings: Sequence[Finding]


class _Departed(NamedTuple):
    """A member that the baseline guarded, and that has since been deleted or merged."""

    folder: Path
    name: str
    heirs: Sequence[Config]  # today's members, any of which may have taken in its packages


def compare_departed(baseline: Baseline, config: Config, progress: Progress) -> Departures:
    """Each package is compared with its code in whichever member now has it, if any does."""
    packages, findings = [], []
    for member in _departed_members(baseline, config):
        assert baseline.revision
        then = scope.settings_at(baseline, config, member.folder) or config
        side = GitRef(baseline.revision, folder=member.folder)
        try:
            old = load_side(side, list, dataclasses.replace(then, packages=()), progress).api
        except AbsentProjectError:
            continue  # it shipped nothing
        for package in outermost(old.modules):
            heir = next((each for each in member.heirs if has_source(each, package)), None)
            if _answers_for(member, heir, baseline, config):
                progress.note(f"{member.name} is no longer a member, so {package} is compared here")
                packages.append(package)
                findings += _compare(_part_of(old, package), package, then, heir, progress)
    return Departures(packages, findings)


def _departed_members(baseline: Baseline, config: Config) -> list[_Departed]:
    revision = baseline.revision
    if revision is None or config.from_flags & {"packages", "goldens", "search_paths"}:
        return []
    past = PastProject(revision, config)
    settings = past.document(past.folder / "pyproject.toml")
    workspace = past.workspace or workspace_at(past.folder, settings)
    if workspace is None:
        return []

    projects = {file.parent for file in history.find_files(revision, METADATA_FILES)}
    without_goldens = {
        folder
        for folder in projects - {workspace.root, past.folder}
        if has_member(workspace, folder) and not has_goldens(config_at(folder, Flags()).goldens)
    }
    if not without_goldens:
        return []

    members = choose_members(config_at(workspace.root, Flags()), Flags(), Progress())
    heirs = [member.config for member in members] or [config]
    names_today = {normalized(files_in(heir.root).name) for heir in heirs}
    departed = []
    for folder in sorted(without_goldens - {heir.root for heir in heirs}):
        name = past.files_in(folder).name
        has_moved = name and normalized(name) in names_today
        if not has_moved and _was_guarded(folder, past, revision):
            departed.append(_Departed(folder, name or folder.name, heirs))
    return departed


def _was_guarded(folder: Path, past: PastProject, revision: Revision) -> bool:
    if lookup(past.document(folder / "pyproject.toml"), "tool", "uv", "package") is False:
        return False
    if manifests := history.find_files(revision, (MANIFEST,)):
        return any(manifest.is_relative_to(folder) for manifest in manifests)
    # The revision is from before `init`, which may have left out a member that is still there.
    return not (folder.is_dir() and find_packages(config_at(folder, Flags())))


def _answers_for(
    departed: _Departed, heir: Config | None, baseline: Baseline, config: Config
) -> bool:
    """One member does: the package's heir, or else the first of those that were released last."""
    releases = _releases_of(departed.heirs, baseline.asked)
    if heir and heir.root in releases and history.has_folder(releases[heir.root], departed.folder):
        return heir.root == config.root
    newest = next(iter(releases), config.root)
    for root, release in releases.items():
        if _comes_after(release, releases[newest].commit):
            newest = root
    return newest == config.root


def _releases_of(members: Sequence[Config], against: str) -> dict[Path, Revision]:
    releases = {}
    for member in members:
        with contextlib.suppress(ApicompatError):  # it has no release
            revision = choose_baseline(against, member, Progress()).revision
            if revision and history.has_folder(revision, PastProject(revision, member).folder):
                releases[member.root] = revision
    return releases


def _comes_after(revision: Revision, commit: str) -> bool:
    if revision.commit == commit:
        return False
    return history.common_ancestor(revision.top, revision.commit, commit) == commit


def _compare(
    old: Api, package: str, then: Config, heir: Config | None, progress: Progress
) -> list[Finding]:
    code = Api(dialect=old.dialect)
    if heir:
        settings = scope.for_comparing(then, dataclasses.replace(heir, cache=then.cache), old)
        code = _part_of(load_live_code([package], settings, progress).api, package)
    return Policy(then, old).apply(compare(old, leave_out(old, code, then.exclude)))


def _part_of(api: Api, package: str) -> Api:
    """Less the distribution, which is another one now."""
    return dataclasses.replace(
        api,
        modules={path: each for path, each in api.modules.items() if within(path, package)},
        classes={path: each for path, each in api.classes.items() if within(path, package)},
        distributions={},
    )
