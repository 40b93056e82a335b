"""The state of every file and folder that a snapshot depends on."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apicompat.probe.change_times import change_time

_CODE = (
    ".py",
    ".pyi",
    ".pyc",
    ".pyw",
    ".so",
    ".pyd",
    ".pth",
    ".egg-link",
    ".zip",
    ".egg",
    "py.typed",
)
_METADATA = (".dist-info", ".egg-info")
_CHUNK_SIZE = 64 * 1024


class Inputs(NamedTuple):
    files: list[str]
    folders: list[str]  # only which modules they hold matters

    def digest(self) -> str:
        states = [*map(_file_state, self.files), *map(_listing, self.folders)]
        return hashlib.sha256(repr(states).encode()).hexdigest()

    def bytes_changed_since(self, time: int) -> int:
        """The size of the files that have changed."""
        size = 0
        for file in self.files:
            if _changed(file) >= time:
                with contextlib.suppress(OSError):
                    size += os.path.getsize(file)
        return size

    def changed_since(self, time: int) -> bool:
        """A file that changed as the probe ran may have been read either before or after."""
        for file in self.files:
            if not 0 < _changed(file) < time:
                return True
        watched = set(self.folders)
        for folder in self.folders:
            if _changed(folder) >= time and _has_new_entry(folder, time, watched):
                return True
        return False


def _has_new_entry(folder: str, time: int, watched: set[str]) -> bool:
    """The folder's own time moves for any file, bytecode included, so it proves nothing."""
    for name in _listing(folder):
        path = os.path.join(folder, name)
        if path not in watched and _changed(path) >= time:
            return True
    return False


def gather(files: Iterable[str], folders: Iterable[str], trees: Iterable[str]) -> Inputs:
    """All code in the `trees` counts, imported or not."""
    all_files = set(files)
    all_folders = set(folders)
    for folder in all_folders:
        for name in _listing(folder):
            if name.endswith(".pth"):
                all_files.add(os.path.join(folder, name))
    seen: set[str] = set()
    for tree in trees:
        for path in _below(tree, seen):
            if path.endswith(_CODE):
                all_files.add(path)
            else:
                all_folders.add(path)
    return Inputs(sorted(all_files), sorted(all_folders))


def _below(folder: str, seen: set[str]) -> Iterator[str]:
    """The folder, and all the code and the folders in it."""
    real = os.path.realpath(folder)
    if real in seen:
        return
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
        return state, _content_digest(path)  # here ctime is the time of creation, or too coarse
    except OSError:
        return None


def _content_digest(path: str) -> bytes:
    """`hashlib.file_digest` clears a large buffer first, which is slow for many small files."""
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as stream:
        while chunk := stream.read(_CHUNK_SIZE):
            digest.update(chunk)
    return digest.digest()


def _listing(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if _affects_imports(entry))
    except OSError:
        return []


def _affects_imports(entry: os.DirEntry[str]) -> bool:
    if entry.name.endswith(_CODE) or entry.name.endswith(_METADATA):
        return True
    return entry.name.isidentifier() and entry.name != "__pycache__" and entry.is_dir()


def _changed(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return change_time(path, status)
