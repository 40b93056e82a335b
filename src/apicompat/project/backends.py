"""Where each build back end's settings say that the packages are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from apicompat.project.pyproject import as_list, lookup


def declared_folders(pyproject: Mapping[str, Any]) -> list[str]:
    """The folders that hold the packages, relative to the project's root."""
    tool = pyproject.get("tool")
    folders = [
        lookup(tool, "setuptools", "package-dir", ""),
        *as_list(lookup(tool, "setuptools", "packages", "find", "where")),
        *map(os.path.dirname, _hatch_packages(tool)),
        *_of_poetry_packages(tool, "from"),
        lookup(tool, "maturin", "python-source"),
        lookup(tool, "pdm", "build", "package-dir"),
        lookup(tool, "uv", "build-backend", "module-root"),
    ]
    return _strings(folders)


def declared_packages(pyproject: Mapping[str, Any]) -> list[str]:
    """Their import names."""
    tool = pyproject.get("tool")
    declared = [
        *as_list(lookup(pyproject, "project", "import-names")),
        *as_list(lookup(tool, "setuptools", "packages")),
        *as_list(lookup(tool, "setuptools", "py-modules")),
        *map(os.path.basename, _hatch_packages(tool)),
        *_of_poetry_packages(tool, "include"),
        lookup(tool, "flit", "module", "name"),
        *as_list(lookup(tool, "uv", "build-backend", "module-name")),
    ]
    names = []
    for name in _strings(declared):
        if ";" not in name:  # `import-names` marks a private package with "; private"
            names.append(name.removesuffix(".py").replace("/", "."))
    return names


def _hatch_packages(tool: Any) -> list[str]:
    build = lookup(tool, "hatch", "build")
    listed = lookup(build, "targets", "wheel", "packages") or lookup(build, "packages")
    return [path.rstrip("/") for path in _strings(as_list(listed))]


def _of_poetry_packages(tool: Any, key: str) -> list[Any]:
    return [lookup(package, key) for package in as_list(lookup(tool, "poetry", "packages"))]


def _strings(values: Iterable[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]
