"""What a project's build is made of: its scripts, its settings and the files that they name."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.project.metadata_files import MetadataFiles, back_end_of, with_hatch_toml
from apicompat.project.tables import lookup, strings
from apicompat.system.files import read_toml_if_any

_MAIN_SCRIPTS = ("setup.py", "meson.build", "CMakeLists.txt")  # they say what is shipped
_HOOK_SCRIPTS = ("build.py", "hatch_build.py", "pdm_build.py")
_OTHER_FILES = (
    ".gitattributes .gitignore .gitmodules Cargo.toml MANIFEST.in *build*.py hatch.toml "
    "requirements*.txt setup.cfg"
).split()

# Below [tool]: the back ends' tables, and the parts of them that name the files of a build.
_TABLES = (
    "flit hatch maturin meson-python pdm poetry scikit-build setuptools setuptools_scm "
    "uv.build-backend whey"
).split()
_TABLES_OF_FILES = (
    "flit hatch.build hatch.version maturin pdm.build pdm.version poetry.build poetry.include "
    "scikit-build setuptools setuptools_scm"
).split()
_SHIPPING_KEYS = ("artifacts", "force-include")  # they say that even an ignored file is shipped

_COMPILING_BACK_ENDS = ("maturin", "mesonpy", "scikit_build_core", "sipbuild")
_COMPILERS = ("cffi", "cython", "mypyc", "nanobind", "pybind11", "scikit-build", "setuptools-rust")


def has_a_build(root: Path, pyproject: Mapping[str, Any]) -> bool:
    """A project that says nothing of one is no package to uv either."""
    has_script = any((root / name).exists() for name in ("setup.py", "setup.cfg"))
    has_settings = "build-system" in pyproject or bool(lookup(pyproject, "tool", "setuptools"))
    return has_script or has_settings


def has_build_script(root: Path) -> bool:
    return any((root / name).exists() for name in _MAIN_SCRIPTS)


def is_build_file(name: str) -> bool:
    """Other than pyproject.toml, of which only `shipping_settings` count."""
    return any(fnmatchcase(name, glob) for glob in (*_MAIN_SCRIPTS, *_OTHER_FILES))


def shipping_settings(pyproject: Mapping[str, Any]) -> list[Any]:
    """Less the version: a new one alone changes nothing that is shipped."""
    tables = [pyproject.get("build-system"), pyproject.get("project"), *_tables(pyproject, _TABLES)]
    return [{**each, "version": None} if isinstance(each, Mapping) else each for each in tables]


def compiles(pyproject: Mapping[str, Any], files: MetadataFiles) -> bool:
    requires = str(lookup(pyproject, "build-system", "requires")).lower().replace("_", "-")
    return (
        back_end_of(pyproject) in _COMPILING_BACK_ENDS
        or any(name in requires for name in _COMPILERS)
        or bool(lookup(pyproject, "tool", "setuptools", "ext-modules"))
        or "ext_modules" in files.setup_arguments
    )


class BuildMentions:
    """The files that a build's settings and scripts name, and that it may therefore make."""

    def __init__(self, root: Path, pyproject: Mapping[str, Any]) -> None:
        pyproject = with_hatch_toml(pyproject, read_toml_if_any(root / "hatch.toml"))
        self._settings = list(_strings_in(_tables(pyproject, _TABLES_OF_FILES), ""))
        names = [*_MAIN_SCRIPTS, *_HOOK_SCRIPTS]
        names += [text for _, text in self._settings if re.fullmatch(r"[\w./-]+\.py", text)]
        for folder in strings(lookup(pyproject, "build-system", "backend-path")):
            names.append(f"{folder}/{back_end_of(pyproject)}.py")
        self._scripts = [root / name for name in names]

    def in_a_setting(self, file: PurePosixPath) -> bool:
        """For a path from the project's folder."""
        return any(_covers(key, text, file) for key, text in self._settings)

    def in_a_script(self, name: str) -> bool:
        mention = rb"""^[^#\n]*["'/]%s["']""" % re.escape(os.fsencode(name))
        scripts = filter(Path.is_file, self._scripts)
        return any(re.search(mention, script.read_bytes(), re.MULTILINE) for script in scripts)


def _tables(pyproject: Mapping[str, Any], names: Iterable[str]) -> list[Any]:
    return [lookup(pyproject, "tool", *name.split(".")) for name in names]


def _covers(key: str, text: str, file: PurePosixPath) -> bool:
    """A folder or a catch-all, as in `packages`, says nothing of an ignored file below it."""
    pattern = text.strip("/")
    if key in _SHIPPING_KEYS:
        return any(fnmatchcase(f"/{each}", f"*/{pattern}") for each in (file, *file.parents))
    is_a_catch_all = PurePosixPath(pattern).stem in ("", "*", "**")
    return "." in pattern and not is_a_catch_all and fnmatchcase(f"/{file}", f"*/{pattern}")


def _strings_in(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """At any depth, each with its key; less those that say what to leave out."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list) or (key in _SHIPPING_KEYS and isinstance(value, Mapping)):
        for each in value:
            yield from _strings_in(each, key)
    elif isinstance(value, Mapping):
        for inner, each in value.items():
            if "exclude" not in inner:
                yield from _strings_in(each, inner)
