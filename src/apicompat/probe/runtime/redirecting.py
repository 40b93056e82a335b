"""Importing from a copy of the repository, although an editable install names the original.

Putting the copy first on the path is not enough: a module that the copy lacks would still be
found in the original, and so would every other package of the repository.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from typing import Any

from ..request import Redirect


def redirect_imports(redirect: Redirect) -> None:
    """An editable install adds either a folder to the path or a finder of its own."""
    sys.path[:] = [_in_copy(folder, redirect) for folder in sys.path]
    for position, finder in enumerate(sys.meta_path):
        is_standard = finder in (BuiltinImporter, FrozenImporter, PathFinder)
        if not is_standard and hasattr(finder, "find_spec"):
            sys.meta_path[position] = _RedirectedFinder(finder, redirect)


def _in_copy(path: str, redirect: Redirect) -> str:
    """What the copy lacks, such as the environment or a build folder, stays where it is."""
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(redirect["source"] + os.sep):
        return path
    copied = redirect["target"] + real.removeprefix(redirect["source"])
    if os.path.exists(copied):
        return copied
    return path


class _RedirectedFinder:
    def __init__(self, finder: Any, redirect: Redirect) -> None:
        self._finder = finder
        self._redirect = redirect

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or spec.origin is None or not os.path.isfile(spec.origin):
            return spec
        copied = _in_copy(spec.origin, self._redirect)
        if copied != spec.origin:
            return spec_from_file_location(name, copied)
        if os.path.realpath(spec.origin) in self._redirect["absent"]:
            return None
        return spec
