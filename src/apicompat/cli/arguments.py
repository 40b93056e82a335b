"""Expanding `~` and wildcards on Windows, whose shells leave that to each program."""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence

# Their values are not paths. As a wildcard, `--exclude mylib.*` would name mylib.egg-info.
_TAKEN_AS_WRITTEN = ("--exclude", "--include", "--optional", "--reason", "--with")


def expand(words: Sequence[str]) -> list[str]:
    """A word that matches no file stays as it is."""
    expanded = []
    previous = ""
    for word in words:
        if previous in _TAKEN_AS_WRITTEN or word.startswith("-"):
            expanded.append(word)
        else:
            expanded += _matching_paths(os.path.expanduser(word))
        previous = word
    return expanded


def _matching_paths(word: str) -> list[str]:
    if os.path.lexists(word):  # a folder may well be named `[old]`
        return [word]
    return sorted(glob.glob(word, recursive=True)) or [word]
