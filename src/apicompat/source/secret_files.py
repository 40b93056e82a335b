"""The files whose contents are this machine's own business, and must reach no output."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from .watching import read_unwatched

_OF_SETTINGS = (".env", ".ini", ".cfg")
_ignored: tuple[str, ...] = ()  # each ends in a separator


def keep_secret(paths: Sequence[str]) -> None:
    """The files and folders that git ignores. One that holds an environment is no secret."""
    global _ignored
    installed = [_as_start(each) for each in (sys.prefix, sys.base_prefix, __file__, *sys.path)]
    starts = map(_as_start, paths)
    _ignored = tuple(
        start for start in starts if not any(each.startswith(start) for each in installed)
    )


def _as_start(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")


def is_ignored(path: str) -> bool:
    return bool(_ignored) and _as_start(path).startswith(_ignored)


def is_secret(file: str) -> bool:
    """For a file that the package has opened."""
    name = os.path.basename(file).lower()
    if name.endswith(_OF_SETTINGS) or name.startswith(".env"):
        return True
    return is_ignored(file) or is_ignored(os.path.realpath(file))


def read_source(file: str) -> bytes:
    """An ignored module counts as empty, so nothing that is taken from source can come from it."""
    return b"" if is_ignored(file) else read_unwatched(file)
