"""Which of a workspace's members a command at its root is about."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.golden.folder import has_goldens, read_folder
from apicompat.model.paths import fixed_start, nearest_of, within
from apicompat.project.checkout import Checkout, checkout_at, load_checkout
from apicompat.project.metadata_files import declared_name, normalized
from apicompat.project.packages import find_packages
from apicompat.project.settings import GLOB_KEYS, Flags
from apicompat.project.shipped import find_shipped
from apicompat.project.tables import lookup
from apicompat.project.workspace import (
    Workspace,
    is_listed_by_key,
    member_folders,
    projects_too_deep,
)
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import shown
from apicompat.system.progress import Progress


class WorkspaceMember(NamedTuple):
    label: str  # its distribution's name, or else its folder
    flags: Flags  # with which a command runs for it alone
    checkout: Checkout


_Held = tuple[str, WorkspaceMember]  # a package, and the member that has it


def member_at(folder: Path, root: Checkout, flags: Flags) -> WorkspaceMember:
    own_flags = dataclasses.replace(flags, config=None, folder=folder)
    checkout = load_checkout(own_flags)
    label = declared_name(checkout.pyproject) or shown(folder, root.root)
    return WorkspaceMember(label, own_flags, checkout)


def choose_members(
    root: Checkout, flags: Flags, progress: Progress, *, is_setting_up: bool = False
) -> list[WorkspaceMember]:
    """Nothing, if the command is about one project. The root is a member if it has a package."""
    workspace = root.own_workspace
    if workspace is None:
        return []
    if flags.goldens or flags.search_paths:
        progress.note("with --goldens or --search-path, the workspace's members are not run")
        return []
    without_packages = dataclasses.replace(flags, packages=())
    below = [member_at(folder, root, without_packages) for folder in all_member_folders(workspace)]
    if missed := projects_too_deep(workspace, {member.checkout.root for member in below}):
        folders = [shown(each, root.root) for each in missed]
        globs = dict.fromkeys(f'"{shown(each.parent, root.root)}/*"' for each in missed)
        progress.note(
            f"`members` misses the projects in {some_of(folders, 3)}; to guard them, add "
            + ", ".join(globs)
        )
    members = [member for member in below if _is_a_library(member.checkout)]
    if not members:
        return []
    if not is_setting_up and _is_guarded_alone(workspace, root, members):
        progress.note(
            "the workspace's members have no goldens, so only the root is guarded: `apicompat "
            "init` adds them, and `members = []` says that this is intended"
        )
        return []
    itself = member_at(root.root, root, without_packages)
    if _is_guarded(itself.checkout) or _is_a_distribution(itself.checkout):
        members.insert(0, itself)
    if flags.packages:
        return _having(flags.packages, members, root)
    _note_globs_for_nobody(root, members, progress)
    return members


def _is_guarded_alone(
    workspace: Workspace, root: Checkout, members: Sequence[WorkspaceMember]
) -> bool:
    """Whether the root was set up as one project, in what happens to be a uv workspace."""
    if is_listed_by_key(workspace) or not has_goldens(root.goldens):
        return False
    return not any(_is_guarded(member.checkout) for member in members)


def _is_a_distribution(root: Checkout) -> bool:
    return bool(declared_name(root.pyproject)) and _has_packages(root)


def all_member_folders(workspace: Workspace) -> list[Path]:
    """With those of each member that is a workspace itself."""
    folders = []
    for folder in member_folders(workspace):
        folders.append(folder)
        inner = checkout_at(folder).own_workspace
        if inner and folder.is_relative_to(workspace.root):
            folders += all_member_folders(inner)
    return sorted(set(folders))


def _is_guarded(checkout: Checkout) -> bool:
    return bool(checkout.settings.packages) or has_goldens(checkout.goldens)


def _is_a_library(checkout: Checkout) -> bool:
    """One whose packages are in doubt, or not built, counts: its run says what to do."""
    if _is_guarded(checkout) or _has_packages(checkout):
        return True
    if checkout.own_workspace or not _is_installable(checkout):
        return False
    return bool(find_shipped(checkout).doubtful) or "ext_modules" in checkout.files.setup_arguments


def _has_packages(checkout: Checkout) -> bool:
    return _is_installable(checkout) and bool(find_packages(checkout))


def _is_installable(checkout: Checkout) -> bool:
    uv = lookup(checkout.pyproject, "tool", "uv", "package")
    poetry = lookup(checkout.pyproject, "tool", "poetry", "package-mode")
    return uv is not False and poetry is not False


def _packages_of(checkout: Checkout) -> list[str]:
    return list(checkout.settings.packages) or [
        *read_folder(checkout.goldens).packages(),
        *find_packages(checkout),
    ]


def _having(
    names: Sequence[str], members: Sequence[WorkspaceMember], root: Checkout
) -> list[WorkspaceMember]:
    """Each name is a package, a namespace of packages, or a member."""
    held = [(each, member) for member in members for each in _packages_of(member.checkout)]
    wanted: dict[Path, list[str]] = {}  # by each member's folder
    whole, unclaimed = set(), []
    for name in names:
        claims = _claims(name, held)
        named = [each for each in members if normalized(each.label) == normalized(name)]
        for package, member in claims:
            wanted.setdefault(member.checkout.root, []).append(package)
        if not claims and named:
            whole.add(named[0].checkout.root)
        elif not claims:
            unclaimed.append(name)
    chosen = []
    for member in members:
        folder = member.checkout.root
        if folder in whole:
            chosen.append(member)
        elif folder in wanted:
            packages = tuple(dict.fromkeys(wanted[folder]))
            chosen.append(
                member_at(folder, root, dataclasses.replace(member.flags, packages=packages))
            )
    if chosen and unclaimed:
        raise ApicompatError(f"no member of the workspace has the package {unclaimed[0]}")
    return chosen


def _claims(name: str, held: Sequence[_Held]) -> list[_Held]:
    """Those whose package is the nearest around the name, or else all that lie inside it."""
    if nearest := nearest_of({package for package, _ in held}, name):
        return [(name, member) for package, member in held if package == nearest]
    return [(package, member) for package, member in held if within(package, name)]


def _note_globs_for_nobody(
    root: Checkout, members: Sequence[WorkspaceMember], progress: Progress
) -> None:
    """Each member answers only for the globs that start with one of its own packages."""
    globs = [(key, glob) for key in GLOB_KEYS for glob in getattr(root.settings, key)]
    if not globs:
        return
    packages = [package for member in members for package in _packages_of(member.checkout)]
    for key, glob in globs:
        start = fixed_start(glob)
        if not any(within(start, each) or each.startswith(start) for each in packages):
            file = shown(root.root / "pyproject.toml")
            progress.note(f"{file}: {glob!r} in `{key}` matches nothing in any member")
