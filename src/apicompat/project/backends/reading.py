"""Choosing the reader for a project's back end."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from apicompat.project.backends import others
from apicompat.project.backends.hatch import hatch_packages
from apicompat.project.backends.setuptools import setuptools_packages
from apicompat.project.layout import PackageSource
from apicompat.project.pyproject import back_end_of, lookup

# It takes the project's folder and its pyproject.toml. It may name things that don't exist.
Reader = Callable[[Path, Mapping[str, Any]], list[PackageSource]]

# The module in `build-backend`, the keys of its settings below [tool], and its reader.
_BACK_ENDS: list[tuple[str, tuple[str, ...], Reader]] = [
    ("hatchling", ("hatch", "build"), hatch_packages),
    ("poetry", ("poetry",), others.poetry_packages),
    ("pdm", ("pdm", "build"), others.pdm_packages),
    ("flit_core", ("flit",), others.flit_packages),
    ("uv_build", ("uv", "build-backend"), others.uv_packages),
    ("maturin", ("maturin",), others.maturin_packages),
    ("scikit_build_core", ("scikit-build",), others.scikit_build_packages),
    ("setuptools", ("setuptools",), setuptools_packages),
]


def declared_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    """Empty if the settings leave it to a script, or to whatever lies in the usual places."""
    for module, _, reader in _BACK_ENDS:
        if module == back_end_of(pyproject):
            return reader(root, pyproject)
    # There is none, or one of the project's own that wraps another.
    for _, keys, reader in _BACK_ENDS:
        if lookup(pyproject, "tool", *keys) is not None:
            return reader(root, pyproject)
    return setuptools_packages(root, pyproject)
