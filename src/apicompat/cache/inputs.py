"""The state of every file, folder and environment variable that a snapshot depends on."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.probe.change_times import change_time
from apicompat.probe.result import Footprint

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


class Surroundings(NamedTuple):
    """The inputs other than the content of files."""

    folders: list[str]  # only which modules they hold matters
    listed_folders: list[str]  # any name in them may matter
    variables: list[str] | None  # the digest of each one's name; None for all of them

    def digest(self) -> str:
        """A variable's value may be a secret, and so may a name that was asked for."""
        names = sorted(os.environ)
        if self.variables is not None:
            names = [name for name in names if _digest_of_name(name) in self.variables]
        states = (
            list(map(_modules_in, self.folders)),
            list(map(_names_in, self.listed_folders)),
            [(name, os.environ[name]) for name in names],
            time.localtime()[:3],  # nothing tells whether the import has asked for the date
        )
        return hashlib.sha256(repr(states).encode()).hexdigest()


class Inputs(NamedTuple):
    files: list[str]
    surroundings: Surroundings

    def changed_since(self, start: int) -> bool:
        """A file that changed as the probe ran may have been read either before or after."""
        folders, listed_folders, _ = self.surroundings
        if not all(0 < _changed(file) < start or os.path.isdir(file) for file in self.files):
            return True
        watched = {*folders, *listed_folders}
        for folder in watched:
            # Its own time moves for any file, bytecode included, so that alone proves nothing.
            if _changed(folder) < start:
                continue
            names = _names_in(folder) if folder in listed_folders else _modules_in(folder)
            paths = {os.path.join(folder, name) for name in names} - watched
            if any(_changed(path) >= start for path in paths):
                return True
        return False


def gather(footprint: Footprint, python: str) -> Inputs:
    """In the package's folders every name counts, and all code that may have been read."""
    files = {python, *footprint.files}
    for folder in footprint.folders:
        for name in _modules_in(folder):
            if name.endswith(".pth"):
                files.add(os.path.join(folder, name))
    listed_folders = set(footprint.listed_folders)
    seen: set[str] = set()
    for tree in footprint.trees:
        for path in _below(tree, seen):
            if not path.endswith(_CODE):
                listed_folders.add(path)
            elif not path.endswith(".py"):  # the footprint has all the source that was read
                files.add(path)
    variables = footprint.variables
    surroundings = Surroundings(
        folders=sorted(set(footprint.folders) - listed_folders),
        listed_folders=sorted(listed_folders),
        variables=None if variables is None else list(map(_digest_of_name, variables)),
    )
    return Inputs(sorted(files), surroundings)


def _digest_of_name(variable: str) -> str:
    return hashlib.sha256(os.fsencode(variable.upper())).hexdigest()  # Windows ignores case


def code_below(folder: str) -> list[str]:
    return [path for path in _below(folder, set()) if path.endswith(_CODE)]


def _below(folder: str, seen: set[str]) -> Iterator[str]:
    """The folder, and the code and folders in it. An imported `tests` is a tree of its own."""
    real = os.path.realpath(folder)
    if real in seen:
        return
    seen.add(real)
    yield folder
    for name in _modules_in(folder):
        path = os.path.join(folder, name)
        if name.endswith(_CODE):
            yield path
        elif name != "tests" and os.path.isdir(path):
            yield from _below(path, seen)


def file_state(path: str) -> str:
    """A program can put a file's mtime back, but not its ctime."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):  # the import has only asked whether it is there
            return f"{status.st_mode} {status.st_ino}"
        state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        if sys.platform != "win32" and status.st_ctime_ns % 10**9:
            return state
        return state + _content_digest(path)  # here ctime is the time of creation, or may not move
    except OSError:
        return ""


def _content_digest(path: str) -> str:
    """`hashlib.file_digest` clears a large buffer first, which is slow for many small files."""
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as stream:
        while chunk := stream.read(_CHUNK_SIZE):
            digest.update(chunk)
    return digest.hexdigest()


def _modules_in(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if _affects_imports(entry))
    except OSError:
        return []


def _affects_imports(entry: os.DirEntry[str]) -> bool:
    if entry.name.endswith(_CODE) or entry.name.endswith(_METADATA):
        return True
    return entry.name.isidentifier() and entry.name != "__pycache__" and entry.is_dir()


def _names_in(folder: str) -> list[str]:
    """Less bytecode, and what an editor or a file manager keeps there."""
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return sorted(name for name in names if not _is_litter(name))


def _is_litter(name: str) -> bool:
    return name in ("__pycache__", ".DS_Store") or name.endswith(("~", ".swp"))


def _changed(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return change_time(path, status)
