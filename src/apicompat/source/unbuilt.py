"""Telling a module that a build would make from one whose file was deleted."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Sequence

from ..model.paths import name_of

_GENERATED_NAME = re.compile(r"_version|\w+_pb2(_grpc)?")
_COMPILED = "c cc cpp cxx cu f f90 go m mm pyf pyx rs zig".split()
_LEFT_BY_A_BUILD = "i in pyd pyi so tpl".split()  # templates, stubs, other platforms' binaries
_BUILD_SCRIPTS = ("setup.py", "build.py", "meson.build", "CMakeLists.txt", "Cargo.toml")
# The keys of pyproject.toml with which maturin, setuptools and version plugins name their output.
_BUILD_KEYS = r"(module-name|target|name|version[-_]file|write_to)\s*=\s*['\"][\w./]*"


def has_generated_name(module: str) -> bool:
    return _GENERATED_NAME.fullmatch(name_of(module)) is not None


def sign_of_build(module: str, folders: Sequence[str], project_folder: str) -> str | None:
    """A file that shows the absent module to be a build's. `folders` are its package's."""
    name = name_of(module)
    for folder in folders:
        for file in _files_named(name, folder, ""):
            if file.rpartition(".")[2] in (*_COMPILED, *_LEFT_BY_A_BUILD):
                return file
    for depth in ("", "*", "*/*"):
        for file in _files_named(name, project_folder, depth):
            if file.rpartition(".")[2] in _COMPILED:
                return file
    for file, pattern in _mentions(module, [*folders, project_folder]):
        if re.search(pattern, _contents(file)):
            return file
    return None


def _files_named(name: str, folder: str, depth: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(folder), depth, glob.escape(name) + ".*")))


def _mentions(module: str, folders: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each file that may declare the module, with the way in which it would."""
    name = re.escape(name_of(module))
    for folder in folders:
        for script in _BUILD_SCRIPTS:
            yield os.path.join(folder, script), rf"[\"'(./]{name}[\"'\s)]"
        yield os.path.join(folder, "pyproject.toml"), rf"{_BUILD_KEYS}[./]{name}(\.py)?['\"]"


def _contents(file: str) -> str:
    try:
        with open(file, encoding="utf-8", errors="replace") as stream:
            return stream.read()
    except OSError:
        return ""
