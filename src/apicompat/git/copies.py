"""Copies of the project's files from git, made without touching the repository."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.repository import git_output, git_records, ignored_paths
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
    below = history.path_in_repository(revision.top, folder)
    tree = f"{revision.commit}:{below}"
    if not _write(revision.top, copy / below, ["read-tree", tree]):
        entries = _writable_entries(revision.top, tree)
        fill = ["update-index", "-z", "--index-info"]
        if not entries or not _write(revision.top, copy / below, fill, entries):
            label = history.label_of(revision, folder)
            raise ApicompatError(f"git can't write the files of {label} to {copy}")
    for submodule in history.submodules(revision, folder):
        inside = history.path_in_repository(revision.top, submodule.top)
        export_commit(submodule, submodule.top, copy / inside)


def _write(top: Path, target: Path, fill: list[str], stdin: bytes = b"") -> bool:
    """Fill an index of our own with this command, and check it out. Whether that worked."""
    with scratch_folder() as scratch:
        variables = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_LFS_SKIP_SMUDGE": "1"}
        if git_output(top, *_PLAIN_CHECKOUT, *fill, stdin=stdin, variables=variables) is None:
            return False
        write = ["checkout-index", "--all", f"--prefix={target.as_posix()}/"]
        if stdin:  # over what the first attempt has left
            write.append("--force")
        return git_output(top, *_PLAIN_CHECKOUT, *write, variables=variables) is not None


def _writable_entries(top: Path, tree: str) -> bytes:
    """The tree's entries less the files that this system can't have. Empty if it can have all."""
    records = git_records(top, "ls-tree", "-r", "-z", tree)
    by_name = {record.partition("\t")[2]: record for record in records}
    names = writable(by_name)
    if len(names) == len(by_name):
        return b""
    return b"".join(os.fsencode(by_name[name]) + b"\0" for name in names)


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
