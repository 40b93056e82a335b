"""The state of every file and folder that a snapshot depends on."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_CODE = (".py", ".pyi", ".pyc", ".pyw", ".so", ".pyd", ".pth", ".egg-link", ".zip", ".egg")
_METADATA = (".dist-info", ".egg-info")


class Inputs(NamedTuple):
    files: list[str]
    folders: list[str]  # only which modules they hold matters

    def digest(self) -> str:
        states = [*map(_file_state, self.files), *map(_listing, self.folders)]
        return hashlib.sha256(repr(states).encode()).hexdigest()

    def changed_since(self, time: int) -> bool:
        """A file that changed as the probe ran may have been read either before or after."""
        if any(not 0 < _changed(file) < time for file in self.files):
            return True
        watched = set(self.folders)
        return any(
            path not in watched and _changed(path) >= time
            for folder in self.folders
            if _changed(folder) >= time
            for path in (os.path.join(folder, name) for name in _listing(folder))
        )


def gather(files: Iterable[str], folders: Iterable[str], trees: Iterable[str]) -> Inputs:
    """All code in the `trees` counts, imported or not."""
    all_files, all_folders = set(files), set(folders)
    for folder in all_folders:
        all_files.update(os.path.join(folder, n) for n in _listing(folder) if n.endswith(".pth"))
    seen: set[str] = set()
    for tree in trees:
        for path in _below(tree, seen):
            (all_files if path.endswith(_CODE) else all_folders).add(path)
    return Inputs(sorted(all_files), sorted(all_folders))


def _below(folder: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) not in seen:
        seen.add(real)
        yield folder
        for name in _listing(folder):
            path = os.path.join(folder, name)
            if name.endswith(_CODE):
                yield path
            elif name != "tests" and os.path.isdir(path):
                yield from _below(path, seen)


def _file_state(path: str) -> object:
    """A program can put a file's mtime back, but not its ctime."""
    try:
        status = os.stat(path)
        state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        if sys.platform != "win32" and status.st_ctime_ns % 10**9:
            return state
        with open(path, "rb") as stream:  # here ctime is the time of creation, or too coarse
            return state, hashlib.file_digest(stream, "sha256").digest()
    except OSError:
        return None


def _listing(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(
                each.name
                for each in entries
                if each.name.endswith(_CODE + _METADATA)
                or (each.name.isidentifier() and each.name != "__pycache__" and each.is_dir())
            )
    except OSError:
        return []


def _changed(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
