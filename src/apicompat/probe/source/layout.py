"""Which modules a package's folders hold."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from importlib.machinery import all_suffixes

_SUFFIXES = sorted(all_suffixes(), key=len, reverse=True)
_TEST_NAME = re.compile(r"tests?|test_.*|.*_tests?")
_TEST_DEFINITION = re.compile(rb"^\s*(async )?def test\w*\(|^class \w+\(.*TestCase\)", re.MULTILINE)
_TEST_TOOLS = re.compile(rb"assert|pytest|unittest|TestCase")


def submodules(folders: Iterable[str]) -> list[str]:
    """The importable names in these folders, sorted, without tests and entry points."""
    names = set()
    for folder in folders:
        for entry in _entries(folder):
            if name := _module_name(entry):
                names.add(name)
    return sorted(names - {"__init__", "__main__", "conftest"})


def source_files(folder: str) -> Iterator[str]:
    """The source and the stub of each module in a package's folder, at any depth."""
    for name in ("__init__", *submodules([folder])):
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            yield from source_files(path)
        yield from filter(os.path.isfile, (path + ".py", path + ".pyi"))


def _module_name(entry: os.DirEntry[str]) -> str | None:
    if entry.is_dir():
        return entry.name if _is_package(entry) else None
    for suffix in _SUFFIXES:
        if entry.name.endswith(suffix):
            name = entry.name.removesuffix(suffix)
            if name.isidentifier() and not _holds_tests(name, entry.path):
                return name
            break
    return None


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (FileNotFoundError, NotADirectoryError):
        return []  # any other error must stop the run, or the modules inside would look removed


def _is_package(folder: os.DirEntry[str]) -> bool:
    """A regular package, or a namespace package rather than a folder of data."""
    if not folder.name.isidentifier() or folder.name in ("tests", "__pycache__"):
        return False
    if folder.is_symlink():
        target = os.path.realpath(folder.path) + os.sep
        if (os.path.realpath(os.path.dirname(folder.path)) + os.sep).startswith(target):
            return False  # a link to a folder above would never end
    if os.path.exists(os.path.join(folder.path, "__init__.py")):
        return True
    return bool(submodules([folder.path]))


def _holds_tests(name: str, file: str) -> bool:
    """The name alone doesn't decide: a `test_util` that defines no test is API."""
    if not _TEST_NAME.fullmatch(name):
        return False
    try:
        with open(file, "rb") as stream:
            source = stream.read()
    except OSError:
        return False
    if re.search(rb"^def test\w*\(\)", source, re.MULTILINE):
        return True
    return bool(_TEST_DEFINITION.search(source) and _TEST_TOOLS.search(source))
