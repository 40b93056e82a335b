"""What Windows asks of a program that uses files. Elsewhere these functions change nothing."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

_Result = TypeVar("_Result")
_LONGEST_ORDINARY_PATH = 247  # for a folder; a file may have 259
_EXTENDED = "\\\\?\\"


def unlimited(path: str | Path) -> str:
    """A spelling that works at any length, even where long paths are not switched on."""
    if sys.platform == "win32":
        absolute = os.path.abspath(path)
        if len(absolute) > _LONGEST_ORDINARY_PATH:
            return _extended(absolute)
    return os.fspath(path)


def _extended(absolute: str) -> str:
    if absolute.startswith(_EXTENDED):
        return absolute
    if absolute.startswith("\\\\"):  # a network share
        return _EXTENDED + "UNC" + absolute[1:]
    return _EXTENDED + absolute


def patiently(action: Callable[[], _Result], seconds: float = 10) -> _Result:
    """Windows refuses a file that another run, an editor or a virus scanner has open."""
    if sys.platform == "win32":
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(PermissionError):
                return action()
            time.sleep(0.05)
    return action()


def make_removable(file: Path) -> None:
    """Windows neither deletes nor replaces a read-only file."""
    if sys.platform == "win32":
        with contextlib.suppress(OSError):
            os.chmod(unlimited(file), stat.S_IWRITE)
