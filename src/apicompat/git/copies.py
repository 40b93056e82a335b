"""Copies of the project's files from git, made without touching the repository."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.index import Staging
from apicompat.git.repository import git_output, ignored_paths
from apicompat.system.errors import ApicompatError
from apicompat.system.files import is_environment, scratch_folder

# Each of these would make git write to the repository, or leave files out.
_PLAIN_CHECKOUT = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.sparseCheckout=false"),
    *("-c", "core.fsmonitor=false"),
)
_CODE = (".py", ".pyi", ".pyd", ".so")
_REFUSED_BY_WINDOWS = re.compile(
    r"""
    [<>:"|?*\\\x00-\x1f]
    | [. ] (/|$)
    | (^|/) (aux|con|conin\$|conout\$|nul|prn|com\d|lpt\d) [ ]* (\.|/|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def export_commit(revision: Revision, folder: Path, copy: Path) -> None:
    """Write the files below `folder` into `copy`, which stands for the top of the repository."""
    top = revision.top
    failure = f"git can't write the files of {history.label_of(revision, folder)} to {copy}"
    entries = history.tree_entries(revision, folder, "-r", failure)
    objects = {name: f"{mode} {object_id}" for name, (mode, _, object_id) in entries.items()}
    target = copy / history.path_in_repository(top, folder)
    if not _write(top, objects, target, {"GIT_LFS_SKIP_SMUDGE": "1"}):
        raise ApicompatError(failure)
    for submodule in history.submodules(revision, folder):
        inside = history.path_in_repository(top, submodule.top)
        export_commit(submodule, submodule.top, copy / inside)


def export_index(staging: Staging, copy: Path) -> None:
    """Write the staged files there, but for submodules and what a sparse checkout leaves out."""
    objects = {}
    for name, entry in staging.entries.items():
        is_left_out = entry.skips_worktree and not os.path.lexists(staging.top / name)
        if not is_left_out and not entry.is_submodule:
            objects[name] = entry.content
    if not _write(staging.top, objects, copy, {}):
        raise ApicompatError(f"git can't copy the staged files to {copy.parent}; is it full?")


def _write(
    top: Path, objects: Mapping[str, str], target: Path, variables: Mapping[str, str]
) -> bool:
    """All the files, or else those that this system can have. Whether that worked.

    `objects` has the mode and the id of each, by its name.
    """

    def check_out(names: Iterable[str], *options: str) -> bool:
        listing = b"".join(os.fsencode(f"{objects[name]}\t{name}\0") for name in names)
        fill = ["update-index", "-z", "--index-info"]
        write = ["checkout-index", "--all", f"--prefix={target.as_posix()}/", *options]
        with scratch_folder() as scratch:
            own_index = {**variables, "GIT_INDEX_FILE": f"{scratch}/index"}
            git = functools.partial(git_output, top, *_PLAIN_CHECKOUT, variables=own_index)
            return git(*fill, stdin=listing) is not None and git(*write) is not None

    # On Windows, git would pass over a name that it can't have, even if that is a module's.
    if sys.platform != "win32" and check_out(objects):
        return True
    return check_out(writable(objects), "--force")  # over what a first attempt has left


def writable(names: Iterable[str], platform: str = sys.platform) -> list[str]:
    """The files that can exist here together. Code is never left out, since it may be API."""
    kept: dict[str, str] = {}
    for name in names:
        key = name.lower() if platform in ("win32", "darwin") else name
        if key in kept:
            problem = f"its name differs from {kept[key]} only in case"
        elif platform == "win32" and _REFUSED_BY_WINDOWS.search(name):
            problem = "Windows doesn't allow its name"
        else:
            kept[key] = name
            continue
        if key.endswith(_CODE):
            raise ApicompatError(f"can't copy {name} out of git: {problem}; run this on Linux")
    return list(kept.values())


def link(path: Path, place: Path) -> None:
    """Lend a copy a file or a folder of the working tree, unless it has its own."""
    if os.path.lexists(place) or not path.exists():
        return
    place.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # Windows lets few users make links
        place.symlink_to(path, target_is_directory=path.is_dir())
    if os.path.lexists(place):
        return
    if path.is_dir():
        shutil.copytree(path, place)
    else:
        shutil.copy(path, place)


def copy_working_tree(top: Path, copy: Path) -> None:
    """As a fresh clone would have it, once all that git doesn't ignore were committed."""
    ignored = ignored_paths(top) if (top / ".git").exists() else set()

    def left_out(folder: str, names: list[str]) -> list[str]:
        paths = [Path(folder, name) for name in names]
        litter = [
            each for each in paths if each.name in (".git", "__pycache__") or is_environment(each)
        ]
        return [each.name for each in paths if each in ignored or each in litter]

    shutil.copytree(top, copy, symlinks=True, ignore=left_out)


def make_repository(copy: Path, version: str) -> None:
    """Of one tagged commit, for the builds that ask git for their files or their version."""
    if shutil.which("git") is None:
        return
    folder = copy / ".git"
    variables = {
        "GIT_DIR": str(folder),
        "GIT_WORK_TREE": str(copy),
        "GIT_INDEX_FILE": str(folder / "index"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    settings = ["-c", "user.name=apicompat", "-c", "user.email=", "-c", "core.compression=0"]
    for command in (
        ["init", "--template="],
        ["add", "--all", "--force"],
        ["commit", "--message", version],
        ["tag", "--annotate", "--message", version, f"v{version}"],
    ):
        git_output(copy, *settings, *command, variables=variables)
