"""Importing from a copy of the repository, although an editable install names the original.

Putting the copy first on the path is not enough: a module that the copy lacks would still be
found in the original, and so would every other package of the repository.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from typing import Any

from ...model.paths import within
from ..request import Redirect


def redirect_imports(redirect: Redirect) -> None:
    """An editable install adds either a folder to the path or a finder of its own."""
    sys.path[:] = [_in_copy(folder, redirect) for folder in sys.path]
    _wrap_added_finders(lambda finder: _RedirectedFinder(finder, redirect))


def confine_to_search_paths(package: str) -> None:
    """For a copy that is complete in itself, such as an old commit's: no finder may add to it."""
    _wrap_added_finders(lambda finder: _BlindFinder(finder, package))


def _wrap_added_finders(wrap: Callable[[Any], Any]) -> None:
    for position, finder in enumerate(sys.meta_path):
        is_standard = finder in (BuiltinImporter, FrozenImporter, PathFinder)
        if not is_standard and hasattr(finder, "find_spec"):
            sys.meta_path[position] = wrap(finder)


def _in_copy(path: str, redirect: Redirect) -> str:
    """What the copy lacks, such as the environment or a build folder, stays where it is."""
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(redirect["source"] + os.sep):
        return path
    copied = redirect["target"] + real.removeprefix(redirect["source"])
    if os.path.exists(copied):
        return copied
    return path


class _BlindFinder:
    def __init__(self, finder: Any, package: str) -> None:
        self._finder = finder
        self._package = package

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if within(name, self._package):
            return None
        return self._finder.find_spec(name, path, target)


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
