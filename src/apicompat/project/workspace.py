"""A folder of several projects: which they are, and which of its settings they inherit."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from apicompat.golden.folder import usual_folder_in
from apicompat.project.layout import possible_search_paths
from apicompat.project.metadata_files import has_metadata
from apicompat.project.tables import lookup, strings, table_at
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown

# It gives a pyproject.toml's contents, or nothing if there is no such file.
ReadToml = Callable[[Path], Mapping[str, Any]]

_NOT_INHERITED = ("members", "packages", "search-paths", "listing")
_OWN_FILES = ("goldens", "accepted", "docs-baseline")  # each member has one, in the same place


class Workspace(NamedTuple):
    root: Path
    pyproject: Mapping[str, Any]  # the root's
    members: Sequence[str]  # globs of folders
    excluded: Sequence[str] = ()


def workspace_at(root: Path, pyproject: Mapping[str, Any]) -> Workspace | None:
    """The one that this file declares. `members = []` turns off a uv workspace."""
    members = lookup(pyproject, "tool", "apicompat", "members")
    if members is None:
        workspace = uv_workspace_at(root, pyproject)
    else:
        workspace = Workspace(root, pyproject, strings(members))
    return workspace if workspace.members else None


def uv_workspace_at(root: Path, pyproject: Mapping[str, Any]) -> Workspace:
    table = table_at(pyproject, "tool", "uv", "workspace")
    return Workspace(root, pyproject, strings(table.get("members")), strings(table.get("exclude")))


def workspace_around(project: Path, read: ReadToml) -> Workspace | None:
    """The nearest above, within the repository, that has this project as a member."""
    for below, folder in zip((project, *project.parents), project.parents, strict=False):
        if (below / ".git").exists():
            break
        workspace = workspace_at(folder, read(folder / "pyproject.toml"))
        if workspace and has_member(workspace, project):
            return workspace
    return None


def has_member(workspace: Workspace, folder: Path) -> bool:
    if folder.drive != workspace.root.drive:
        return False
    path = PurePosixPath(Path(os.path.relpath(folder, workspace.root)).as_posix())
    is_listed = any(_matches(path, pattern) for pattern in workspace.members)
    is_excluded = any(
        fnmatchcase(str(path), str(PurePosixPath(each))) for each in workspace.excluded
    )
    return is_listed and not is_excluded


def _matches(path: PurePosixPath, pattern: str) -> bool:
    """A `*` stays within a folder's name, and `**` crosses any number of folders."""
    parts = PurePosixPath(pattern).parts
    if "**" in parts:
        return any(
            fnmatchcase(str(path), "/".join(parts).replace("**/", each)) for each in ("", "*/")
        )
    return len(parts) == len(path.parts) and all(map(fnmatchcase, path.parts, parts))


def member_folders(workspace: Workspace) -> list[Path]:
    """Those that hold a project, other than the root."""
    folders: set[Path] = set()
    for pattern in workspace.members:
        projects = list(filter(_holds_a_project, _matched(workspace, pattern)))
        if not projects and is_listed_by_key(workspace):
            file = shown(workspace.root / "pyproject.toml")
            raise ApicompatError(f"{file}: {pattern!r} in `members` matches no project's folder")
        folders.update(each for each in projects if has_member(workspace, each))
    return sorted(folders - {workspace.root})


def projects_too_deep(workspace: Workspace, members: set[Path]) -> list[Path]:
    """Those that are in no member, and lie below a folder that `members` matches."""
    found: set[Path] = set()
    for pattern in workspace.members if is_listed_by_key(workspace) else ():  # uv refuses its own
        for folder in _matched(workspace, pattern):
            if folder != workspace.root and members.isdisjoint((folder, *folder.parents)):
                found.update(filter(_holds_a_project, possible_search_paths(folder, depth=3)))
    return sorted(each for each in found - members if (found | members).isdisjoint(each.parents))


def _matched(workspace: Workspace, pattern: str) -> list[Path]:
    names = glob.glob(pattern, root_dir=workspace.root, recursive=True)
    return [Path(os.path.normpath(workspace.root / name)) for name in names]


def _holds_a_project(folder: Path) -> bool:
    return has_metadata(folder) or usual_folder_in(folder) is not None


def is_listed_by_key(workspace: Workspace) -> bool:
    """Rather than by uv's settings."""
    return lookup(workspace.pyproject, "tool", "apicompat", "members") is not None


def inherited_keys(workspace: Workspace) -> dict[str, Any]:
    """As a member's own table would hold them."""
    table = table_at(workspace.pyproject, "tool", "apicompat")
    keys = {key: value for key, value in table.items() if key not in _NOT_INHERITED}
    for key in _OWN_FILES:
        if any(os.path.isabs(path) or ".." in path for path in strings(keys.get(key))):
            del keys[key]  # or the members would share one
    return keys
