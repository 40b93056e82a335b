"""Finding callers' Python files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.git.repository import ignored_paths
from apicompat.system.errors import ApicompatError
from apicompat.system.files import is_environment, shown

_NEVER_ENTERED = (".git", ".hg", "__pycache__", "node_modules", "site-packages")


def find_sources(paths: Sequence[Path]) -> tuple[list[Path], dict[str, str]]:
    """The files, and the reason for each folder that couldn't be listed.

    What is named is always taken. Below it, environments and git-ignored files are not.
    """
    by_real_path: dict[str, Path] = {}
    errors: list[OSError] = []
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"{shown(path)} doesn't exist")
        files = [path]
        if path.is_dir():
            files = list(_files_below(path, errors))
        for file in files:
            by_real_path.setdefault(os.path.realpath(file), file)
    if not by_real_path:
        raise ApicompatError(f"no Python files in {', '.join(map(shown, paths))}")
    unreadable = {shown(error.filename): str(error.strerror) for error in errors}
    return list(by_real_path.values()), unreadable


def _files_below(top: Path, errors: list[OSError]) -> Iterator[Path]:
    ignored = ignored_paths(top)
    for folder, folders, files in os.walk(top, onerror=errors.append):
        here = Path(folder)
        folders[:] = [name for name in sorted(folders) if _is_entered(here / name, ignored)]
        for name in sorted(files):
            file = here / name
            if name.endswith((".py", ".pyi", ".pyw")) and file not in ignored and file.is_file():
                yield file


def _is_entered(folder: Path, ignored: set[Path]) -> bool:
    if folder.name in _NEVER_ENTERED or folder in ignored:
        return False
    return not is_environment(folder)
