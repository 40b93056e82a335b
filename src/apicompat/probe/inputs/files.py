"""A package's files: their text, their trees and their modules. The cache is told of each use.

The contents of a file that git ignores are this machine's own business, and must reach no output.
"""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import all_suffixes
from typing import NamedTuple

from ...source.statements import decoded
from ...source.syntax import DEFINITIONS, FunctionNode, first_line, parse_module, statements_in
from ...source.test_files import BENCHMARKS, are_benchmarks, is_for_users, may_be_test, tests_among
from .watching import depend_on_file, depend_on_lines, read_unwatched

_OF_SETTINGS = (".env", ".ini", ".cfg")
_ignored: tuple[str, ...] = ()  # each ends in a separator

_SUFFIXES = sorted(all_suffixes(), key=len, reverse=True)


class Submodule(NamedTuple):
    path: str
    is_test: bool
    folders: list[str]  # none unless it is a package


def text_of(file: str) -> str:
    """Empty unless it is a Python file that can be read."""
    depend_on_file(file)
    return _text_of(file)


@functools.cache
def _text_of(file: str) -> str:
    if not file.endswith((".py", ".pyi")):
        return ""
    try:
        return decoded(read_source(file))
    except (SyntaxError, ValueError):
        return ""


def spells(file: str, word: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text_of(file)) is not None


def has_string(file: str, text: str) -> bool:
    return spells(file, f'"{text}"') or spells(file, f"'{text}'")


def has_word_in_a_string(file: str, word: str) -> bool:
    """Whether the file has it as a string, or as a word in a string of words."""
    pattern = rf"""["'][\w ,]*(?<!\w){re.escape(word)}(?!\w)[\w ,]*["']"""
    return re.search(pattern, text_of(file)) is not None


def tree_of(file: str) -> ast.Module:
    """Empty if the file can't be parsed."""
    depend_on_file(file)
    return _tree_of(file)


def top_statements_of(file: str) -> list[ast.stmt]:
    """Those in the module's scope. To look inside a definition, get it from `definition_at`."""
    return statements_in(_tree_of(file).body)


@functools.lru_cache(maxsize=32)
def _tree_of(file: str) -> ast.Module:
    return parse_module(_text_of(file))


@functools.cache
def statement_at(file: str, line: int) -> ast.stmt | None:
    """The innermost one."""
    found = None
    pending: list[ast.AST] = [tree_of(file)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            if not first_line(node) <= line <= (node.end_lineno or node.lineno):
                continue
            found = node
        pending += [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
    return found


def definition_at(file: str, line: int) -> FunctionNode | ast.ClassDef | None:
    """The `def` or the `class` whose keyword is on this line."""
    node = _definitions_in(file).get(line)
    if node is not None:
        depend_on_lines(file, range(line, (node.end_lineno or line) + 1))
    return node


@functools.lru_cache(maxsize=32)
def _definitions_in(file: str) -> dict[int, FunctionNode | ast.ClassDef]:
    definitions = {}
    pending = top_statements_of(file)
    for node in pending:
        if isinstance(node, DEFINITIONS):
            definitions[node.lineno] = node
        if isinstance(node, ast.ClassDef):
            pending += statements_in(node.body)
    return definitions


def forget_trees() -> None:
    """They are large, and the next stage can use their memory."""
    for cached in (_tree_of, _definitions_in, statement_at, _text_of):
        cached.cache_clear()


def keep_secret(paths: Sequence[str]) -> None:
    """The files and folders that git ignores. One that holds an environment is no secret."""
    global _ignored
    installed = [_as_start(each) for each in (sys.prefix, sys.base_prefix, __file__, *sys.path)]
    starts = map(_as_start, paths)
    _ignored = tuple(
        start for start in starts if not any(each.startswith(start) for each in installed)
    )


def _as_start(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")


def is_ignored(path: str) -> bool:
    return bool(_ignored) and _as_start(path).startswith(_ignored)


def is_secret(file: str) -> bool:
    """For a file that the package has opened."""
    name = os.path.basename(file).lower()
    if name.endswith(_OF_SETTINGS) or name.startswith(".env"):
        return True
    return is_ignored(file) or is_ignored(os.path.realpath(file))


def read_source(file: str) -> bytes:
    """An ignored module counts as empty, so nothing that is taken from source can come from it."""
    return b"" if is_ignored(file) else read_unwatched(file)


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
    tests = tests_among(package, files, packages, functools.partial(_text_in, folders))
    tests.update(
        name for name in BENCHMARKS.intersection(packages) if _holds_benchmarks(packages[name])
    )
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


def _text_in(folders: Sequence[str], module: str) -> str:
    files = (os.path.join(folder, f"{module}.py") for folder in folders)
    return "".join(map(text_of, filter(os.path.isfile, files)))


def _holds_benchmarks(folders: Sequence[str]) -> bool:
    files = [each for folder in folders for each in source_files("", folder)]
    sources = [text_of(each) for each in files if not os.path.basename(each).startswith("_")]
    return are_benchmarks(_text_in(folders, "__init__"), sources)


def _has_init(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "__init__.py"))


def _holds_only_tests(package: str, folders: list[str]) -> bool:
    if any(map(_has_init, folders)):
        return False
    return all(module.is_test for module in submodules(package, folders))
