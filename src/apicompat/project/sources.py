"""Callers' Python files: finding them, and reading them as Python would."""

from __future__ import annotations

import io
import os
import tokenize
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.project import git

_NEVER = (".git", ".hg", "__pycache__", "node_modules", "site-packages")


class Source(NamedTuple):
    data: bytes
    encoding: str
    text: str  # with its own line ends


def read_source(file: Path) -> Source:
    """Raises OSError, or SyntaxError or ValueError for a wrong encoding."""
    data = file.read_bytes()
    encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    return Source(data, encoding, data.decode(encoding))


def find_sources(paths: Sequence[Path], unreadable: dict[str, str]) -> list[Path]:
    """What is named is always taken. Below it, environments and git-ignored files are not."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"{shown(path)} doesn't exist")
        for file in _below(path, unreadable) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise ApicompatError(f"no Python files in {', '.join(map(shown, paths))}")
    return list(found.values())


def _below(top: Path, unreadable: dict[str, str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        unreadable[shown(error.filename)] = str(error.strerror)

    ignored = git.ignored(top)
    for folder, folders, files in os.walk(top, onerror=note):
        here = Path(folder)
        folders[:] = sorted(
            name
            for name in folders
            if name not in _NEVER
            and here / name not in ignored
            and not _is_environment(here / name)
        )
        for name in sorted(files):
            if name.endswith((".py", ".pyw")) and (file := here / name) not in ignored:
                if file.is_file():
                    yield file


def _is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
