"""Callers' Python files: finding them, and reading them as Python would."""

from __future__ import annotations

import io
import os
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.project import git
from apicompat.project.layout import is_environment

_NEVER = (".git", ".hg", "__pycache__", "node_modules", "site-packages")


@dataclass(frozen=True)
class CallerFile:
    data: bytes
    encoding: str
    text: str  # with its own line ends


def read_source(file: Path) -> CallerFile:
    """Raises OSError, or SyntaxError or ValueError for a wrong encoding."""
    data = file.read_bytes()
    encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    return CallerFile(data, encoding, data.decode(encoding))


def find_sources(paths: Sequence[Path], unreadable: dict[str, str]) -> list[Path]:
    """What is named is always taken. Below it, environments and git-ignored files are not."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"{shown(path)} doesn't exist")
        files = [path]
        if path.is_dir():
            files = list(_below(path, unreadable))
        for file in files:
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
        folders[:] = [name for name in sorted(folders) if _is_entered(here / name, ignored)]
        for name in sorted(files):
            file = here / name
            if name.endswith((".py", ".pyw")) and file not in ignored and file.is_file():
                yield file


def _is_entered(folder: Path, ignored: set[Path]) -> bool:
    if folder.name in _NEVER or folder in ignored:
        return False
    return not is_environment(folder)
