"""`--no-import`: the project is a stranger's, and the job that judges it may hold secrets.

This is the state of the whole process, so that no way to a program or to a file can miss it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from apicompat.system.errors import ApicompatError

_readable: list[Path] = []


def forbid_imports(readable: Iterable[Path]) -> None:
    """From here on, no program but git is started, and only the files at these paths are read."""
    _readable.extend(path.resolve() for path in readable)


def may_import() -> bool:
    return not _readable


def add_own_folder(folder: Path) -> None:
    if not may_import():
        _readable.append(folder)


def require_startable(command: Sequence[str]) -> None:
    if not may_import() and command[0] != "git":
        raise ApicompatError(f"this needs to run {command[0]}, which --no-import forbids")


def require_readable(file: str | Path) -> None:
    """A link or a setting could put any file in a report, and `.git/config` may hold a token."""
    if may_import():
        return
    real = Path(os.path.realpath(file))
    insides = [real.relative_to(each) for each in _readable if real.is_relative_to(each)]
    if all(".git" in inside.as_posix().lower().split("/") for inside in insides):
        raise ApicompatError(
            f"{os.fspath(file)} is not among the repository's files, so --no-import doesn't read it"
        )
