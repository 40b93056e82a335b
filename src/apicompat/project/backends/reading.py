"""What a project's back end would put in the wheel, going by its settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.project.backends import others
from apicompat.project.backends.hatch import hatch_packages
from apicompat.project.backends.setuptools import setuptools_packages, takes_for_a_package
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import back_end_of
from apicompat.project.tables import as_list, lookup, strings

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
    return _reader_for(pyproject)(root, pyproject)


def _reader_for(pyproject: Mapping[str, Any]) -> Reader:
    for module, _, reader in _BACK_ENDS:
        if module == back_end_of(pyproject):
            return reader
    # There is none, or one of the project's own that wraps another.
    for _, keys, reader in _BACK_ENDS:
        if lookup(pyproject, "tool", *keys) is not None:
            return reader
    return setuptools_packages


def would_change_the_wheel(file: PurePosixPath, root: Path, pyproject: Mapping[str, Any]) -> bool:
    """For a file of data that is yet to be written, in a folder of the root."""
    reader = _reader_for(pyproject)
    if reader is setuptools_packages and back_end_of(pyproject) != "mesonpy":
        return takes_for_a_package(file.parts[0], root, pyproject)
    included, excluded = _patterns(pyproject)
    if reader is hatch_packages:
        excluded.append(".hatch")  # which it never enters
        included += [f"*/{each}" for each in included if "/" not in each and "*" in each]
    return _is_matched(file, included) and not _is_matched(file, excluded)


def _patterns(pyproject: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """Of the files that are taken, and of those that are left out."""
    tool = pyproject.get("tool")
    included = strings(lookup(tool, "pdm", "build", "includes"))
    excluded = strings(lookup(tool, "pdm", "build", "excludes"))
    for table in lookup(tool, "hatch", "build"), lookup(tool, "hatch", "build", "targets", "wheel"):
        for key in ("include", "only-include", "packages"):
            included += strings(lookup(table, key))
        excluded += strings(lookup(table, "exclude"))
    for key in ("include", "packages"):
        for entry in as_list(lookup(tool, "poetry", key)):
            if not lookup(entry, "from") and "wheel" in as_list(lookup(entry, "format") or "wheel"):
                included += strings(lookup(entry, "path") or lookup(entry, "include") or entry)
    excluded += strings(lookup(tool, "poetry", "exclude"))
    return included, excluded


def _is_matched(file: PurePosixPath, patterns: list[str]) -> bool:
    """Loosely, since each back end has a syntax of its own. A folder covers all that it holds."""
    paths = [str(each) for each in (file, *file.parents)]
    globs = [str(PurePosixPath(each.lstrip("/"))).removeprefix("**/") for each in patterns]
    return any(fnmatchcase(path, glob) for path in paths for glob in globs)
