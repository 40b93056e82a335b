"""Folders outside the project, in which releases are installed and commits are unpacked."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock

from apicompat.sides.live.cache import digest

_COMPLETE = "apicompat-installed"


@contextlib.contextmanager
def filled_folder(kept_as: Path | None, fill: Callable[[Path], None]) -> Iterator[Path]:
    """A folder that `fill` has made, in this run or, if it is kept, in an earlier one."""
    with contextlib.ExitStack() as stack:
        folder = _lock(kept_as, stack) if kept_as else None
        if folder is None:
            scratch = tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(scratch), "side")
        if not (folder / _COMPLETE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            fill(folder)
        (folder / _COMPLETE).touch()  # which also marks it as used
        yield folder


def _lock(folder: Path, stack: contextlib.ExitStack) -> Path | None:
    """None if the cache can't be written."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(f"{folder}.lock"))
    except OSError:
        return None
    return folder


def kept_folder(kind: str, name: str, *inputs: object) -> Path:
    """A place in the user's cache. `inputs` are all else that its content depends on."""
    key = digest([os.fsencode(repr((name, *inputs)))])[:12]
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", name)
    return _user_cache() / "apicompat" / kind / f"{readable}-{key}"


def forget(folder: Path) -> None:
    """Have a kept folder made again when it is next needed."""
    with contextlib.suppress(OSError):
        (folder / _COMPLETE).unlink()


def evict_beside(folder: Path, keep: int) -> None:
    """Delete all but the folders that were used last."""
    with contextlib.suppress(OSError):  # another run may be doing the same
        marks = sorted(folder.parent.glob(f"*/{_COMPLETE}"), key=os.path.getmtime)
        for mark in marks[:-keep]:
            with FileLock(f"{mark.parent}.lock", timeout=0):
                mark.unlink()
                shutil.rmtree(mark.parent)


def _user_cache() -> Path:
    if folder := os.environ.get("XDG_CACHE_HOME"):
        return Path(folder)
    if sys.platform == "win32" and os.environ.get("LOCALAPPDATA"):
        return Path(os.environ["LOCALAPPDATA"])
    return Path.home() / ".cache"
