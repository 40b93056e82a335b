"""Copies of the project's files from git, made without touching the repository."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import git, history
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
    with tempfile.TemporaryDirectory(prefix="apicompat-") as scratch:
        variables = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_LFS_SKIP_SMUDGE": "1"}
        below = history.path_in_repository(revision.top, folder)
        steps = (
            ["read-tree", f"{revision.commit}:{below}"],
            ["checkout-index", "--all", f"--prefix={(copy / below).as_posix()}/"],
        )
        for step in steps:
            if git.run(revision.top, *_PLAIN_CHECKOUT, *step, variables=variables) is None:
                label = history.label_of(revision, folder)
                raise ApicompatError(f"git can't write the files of {label} to {copy}")
    for submodule in history.submodules(revision, folder):
        inside = history.path_in_repository(revision.top, submodule.top)
        export_commit(submodule, submodule.top, copy / inside)


def generated_files(folders: Iterable[Path]) -> list[Path]:
    """The modules in these packages that git ignores, such as an extension or a `_version.py`."""
    files = []
    for folder in filter(Path.is_dir, folders):
        names = git.untracked(folder, "--ignored", "--exclude-standard")
        files += [folder / name for name in names if name.endswith(_IMPORTABLE)]
    return files
