"""The files whose contents are this machine's own business, and must reach no output."""

from __future__ import annotations

import os
from collections.abc import Sequence

from .watching import read_unwatched

_OF_SETTINGS = (".env", ".ini", ".cfg")
_ignored: tuple[str, ...] = ()  # each ends in a separator


def keep_secret(paths: Sequence[str]) -> None:
    """The files and folders that git ignores, less what a build has made."""
    global _ignored
    _ignored = tuple(os.path.join(os.path.normcase(path), "") for path in paths)


def is_ignored(path: str) -> bool:
    return os.path.join(os.path.normcase(os.path.abspath(path)), "").startswith(_ignored)


def is_secret(file: str) -> bool:
    """For a file that the package has opened."""
    name = os.path.basename(file).lower()
    if name.endswith(_OF_SETTINGS) or name.startswith(".env"):
        return True
    return is_ignored(file) or is_ignored(os.path.realpath(file))


def read_source(file: str) -> bytes:
    """An ignored module counts as empty, so nothing that is taken from source can come from it."""
    return b"" if is_ignored(file) else read_unwatched(file)
