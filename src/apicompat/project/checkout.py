"""Copies of the project's files from git, made without touching the repository."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import git, history
from apicompat.project.file_names import writable
from apicompat.project.history import Revision

_IMPORTABLE = (".py", ".so", ".pyd")
# Each of these would make git write to the repository, or leave files out.
_PLAIN_CHECKOUT = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.sparseCheckout=false"),
    *("-c", "core.fsmonitor=false"),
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
    with tempfile.TemporaryDirectory(prefix="apicompat-") as scratch:
        variables = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_LFS_SKIP_SMUDGE": "1"}
        if git.run(top, *_PLAIN_CHECKOUT, *fill, stdin=stdin, variables=variables) is None:
            return False
        write = ["checkout-index", "--all", f"--prefix={target.as_posix()}/"]
        if stdin:  # over what the first attempt has left
            write.append("--force")
        return git.run(top, *_PLAIN_CHECKOUT, *write, variables=variables) is not None


def _writable_entries(top: Path, tree: str) -> bytes:
    """The tree's entries less the files that this system can't have. Empty if it can have all."""
    records = git.records(top, "ls-tree", "-r", "-z", tree)
    by_name = {record.partition("\t")[2]: record for record in records}
    names = writable(by_name)
    if len(names) == len(by_name):
        return b""
    return b"".join(os.fsencode(by_name[name]) + b"\0" for name in names)


def generated_files(folders: Iterable[Path]) -> list[Path]:
    """The modules in these packages that git ignores, such as an extension or a `_version.py`."""
    files = []
    for folder in filter(Path.is_dir, folders):
        names = git.untracked(folder, "--ignored", "--exclude-standard")
        files += [folder / name for name in names if name.endswith(_IMPORTABLE)]
    return files
