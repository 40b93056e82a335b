"""Which modules a package's folders hold."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import all_suffixes
from typing import NamedTuple

from ...source.test_files import is_for_users, may_be_test, tests_among
from .files import is_ignored, text_of

_SUFFIXES = sorted(all_suffixes(), key=len, reverse=True)


class Submodule(NamedTuple):
    path: str
    is_test: bool
    folders: list[str]  # none unless it is a package


def submodules(package: str, folders: Sequence[str]) -> list[Submodule]:
    """What can be imported from a package's folders, in order of name. Never `__main__`."""
    files = set()
    packages: dict[str, list[str]] = {}
    for folder in folders:
        for entry in _entries(folder):
            if not entry.is_dir():
                files.add(_module_name(entry.name))
            elif _is_package(entry):
                packages.setdefault(entry.name, []).append(entry.path)
    files -= {"", "__init__", "__main__"}
    tests = tests_among(package, files, packages)
    if "tests" in tests and any(map(_has_tests_for_users, folders)):
        tests.remove("tests")
    for name in packages.keys() - files - tests:
        if _holds_only_tests(f"{package}.{name}", packages[name]):
            tests.add(name)
    return [
        Submodule(f"{package}.{name}", name in tests, packages.get(name, []))
        for name in sorted(files | packages.keys())
    ]


def modules_below(package: str, folders: Sequence[str]) -> Iterator[Submodule]:
    """At any depth, but not inside tests."""
    for module in submodules(package, folders):
        yield module
        if module.folders and not module.is_test:
            yield from modules_below(module.path, module.folders)


def source_files(package: str, folder: str) -> Iterator[str]:
    """The source and the stub of each module in a package's folder, at any depth, less tests."""
    yield from _source_and_stub(os.path.join(folder, "__init__"))
    for module in submodules(package, [folder]):
        if module.is_test:
            continue
        for inner in module.folders:
            yield from source_files(module.path, inner)
        yield from _source_and_stub(os.path.join(folder, module.path.rpartition(".")[2]))


def stems_in(folders: Iterable[str]) -> set[str]:
    """The name of everything in these folders, up to its first dot."""
    return {entry.name.partition(".")[0] for folder in folders for entry in _entries(folder)}


def _source_and_stub(stem: str) -> Iterator[str]:
    return filter(os.path.isfile, (stem + ".py", stem + ".pyi"))


def _module_name(file_name: str) -> str:
    """Empty if the file is no module."""
    for suffix in _SUFFIXES:
        if file_name.endswith(suffix):
            name = file_name.removesuffix(suffix)
            return name if name.isidentifier() else ""
    return ""


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not is_ignored(entry.path)]
    except (FileNotFoundError, NotADirectoryError):
        return []  # any other error must stop the run, or the modules inside would look removed


def _is_package(folder: os.DirEntry[str]) -> bool:
    """A regular package, or a namespace package rather than a folder of data."""
    if not folder.name.isidentifier() or folder.name == "__pycache__":
        return False
    if folder.is_symlink():
        target = os.path.realpath(folder.path) + os.sep
        if (os.path.realpath(os.path.dirname(folder.path)) + os.sep).startswith(target):
            return False  # a link to a folder above would never end
    if folder.name == "tests" or _has_init(folder.path):
        return True
    return bool(submodules(folder.name, [folder.path]))


def _has_tests_for_users(folder: str) -> bool:
    stem = os.path.join(folder, "tests")
    if not _has_init(stem):
        return is_for_users(text_of(f"{stem}.py"))
    entries = [each for each in _entries(stem) if each.name != "__pycache__"]
    if any(each.is_dir() or may_be_test(each.name.partition(".")[0]) for each in entries):
        return False
    return is_for_users("\n".join(text_of(each.path) for each in entries))


def _has_init(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "__init__.py"))


def _holds_only_tests(package: str, folders: list[str]) -> bool:
    if any(map(_has_init, folders)):
        return False
    return all(module.is_test for module in submodules(package, folders))
