"""What a Windows shell and console leave to each program."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Sequence

# Their values are not paths. As a wildcard, `--exclude mylib.*` would name mylib.egg-info.
_TAKEN_AS_WRITTEN = ("--exclude", "--include", "--optional", "--reason", "--with")


_VIRTUAL_TERMINAL_PROCESSING = 0x4


def expand(words: Sequence[str]) -> list[str]:
    """With `~` and wildcards expanded. A word that matches no file stays as it is."""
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


def enable_colour(descriptor: int) -> bool:
    """A console shows colours only when asked to. False for NUL, or for one that is too old."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt
    from ctypes import wintypes

    kernel = ctypes.WinDLL("kernel32")
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    mode = wintypes.DWORD()
    if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        return False
    return bool(kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL_PROCESSING))
