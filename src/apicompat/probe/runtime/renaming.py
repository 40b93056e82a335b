"""Importing a package from a folder that has another name, as its build would install it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any

from ...model.paths import parent_of, upwards_from
from ..inputs.layout import Submodule
from ..request import Request


def import_renamed_from(paths: Mapping[str, str]) -> None:
    """`paths` gives each package's folder, or a module's file less its `.py`."""
    if paths:
        sys.meta_path.insert(0, _RenamedFinder(paths))
        sys.meta_path.append(_NamespaceFinder(paths))


def in_a_namespace(request: Request) -> dict[str, str]:
    """The package's folder, since another distribution's `__init__.py` would outrank ours."""
    top, *below = request.package.split(".")
    for path in request.search_paths:
        folder = os.path.join(path, top, *below)
        if _is_regular(folder) and not _is_regular(os.path.join(path, top)):
            return {request.package: folder}
    return {}


def _is_regular(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def renamed_below(package: str, request: Request) -> list[Submodule]:
    """The subpackages that the build takes from folders outside the package's."""
    children = [(name, path) for name, path in request.renamed if parent_of(name) == package]
    return [Submodule(name, False, [path]) for name, path in children]


class _RenamedFinder:
    def __init__(self, paths: Mapping[str, str]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        stem = self._paths.get(name)
        if stem is None:
            return None
        for file in (os.path.join(stem, "__init__.py"), stem + ".py"):
            if os.path.isfile(file):
                return spec_from_file_location(name, file)
        return _namespace(name, [stem])


class _NamespaceFinder:
    """For the `acme` of `acme.tool`, if nothing else in the environment provides it."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self._names = {outer for name in paths for outer in upwards_from(parent_of(name))}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return _namespace(name, []) if name in self._names else None


def _namespace(name: str, folders: list[str]) -> ModuleSpec:
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = folders
    return spec
