"""The callers' own modules: which file an import names, and its tree."""

from __future__ import annotations

import ast
import functools
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from apicompat.impact.code.files import UnreadableError, parse_caller, read_caller
from apicompat.impact.code.index import Code
from apicompat.impact.code.syntax import ImportNode


class OwnModules:
    """A module is known by its stem: the absolute path of its folder, or of its file less `.py`."""

    def __init__(self, code: Code, files: Iterable[Path], packages: Collection[str]) -> None:
        """`packages` are the library's, which are never taken for the callers' own."""
        self._code = code
        self._foreign = {*packages, *sys.stdlib_module_names}
        self._listing = functools.cache(_listing)
        self._roots: dict[str, list[Path]] = {}  # by top-level name: the folders that have it
        for root in sorted({self._roots_above(absolute(file))[0] for file in files}):
            for name in self._listing(root):
                self._roots.setdefault(name.removesuffix(".py"), []).append(root)
        self._trees: dict[Path, ast.Module] = {}

    def find(self, name: str, level: int, importer: Path) -> Path | None:
        """The stem of the module that an import in this file names."""
        parts = name.split(".") if name else []
        if level:
            roots = list(importer.parents[level - 1 : level])
        elif parts[0] in self._foreign:
            return None
        else:
            roots = self._roots_above(importer)
            if len(elsewhere := self._roots.get(parts[0], [])) == 1:
                roots += elsewhere  # as `src` is for the tests
        stems = (root.joinpath(*parts) for root in roots)
        return next(filter(self.exists, stems), None)

    def exists(self, stem: Path) -> bool:
        return self.file_of(stem) is not None or bool(self._listing(stem))

    def file_of(self, stem: Path) -> Path | None:
        if "__init__.py" in self._listing(stem):
            return stem / "__init__.py"
        if f"{stem.name}.py" in self._listing(stem.parent):
            return stem.with_name(f"{stem.name}.py")
        return None

    def files_imported_by(self, statement: ImportNode, importer: Path) -> Iterator[Path]:
        if isinstance(statement, ast.Import):
            stems = [self.find(each, 0, importer) for each in _modules_loaded_by(statement)]
        elif stem := self.find(statement.module or "", statement.level, importer):
            stems = [stem, *(stem / alias.name for alias in statement.names)]
        else:
            stems = []
        yield from filter(None, map(self.file_of, filter(None, stems)))

    def tree_of(self, stem: Path) -> ast.Module | None:
        file = self.file_of(stem)
        if file is None:
            return None
        try:
            return self.load(file)
        except UnreadableError:
            return None

    def load(self, file: Path, parsed: ast.Module | None = None) -> ast.Module:
        """The file's one tree, with its nodes in the index."""
        if file not in self._trees:
            self._trees[file] = parsed or parse_caller(read_caller(file).text)
            self._code.add(self._trees[file], file)
        return self._trees[file]

    def _roots_above(self, file: Path) -> list[Path]:
        """The folders that may be on `sys.path`: those that are no package."""
        roots = [each for each in file.parents if "__init__.py" not in self._listing(each)]
        return roots or [file.parent]


def absolute(file: Path) -> Path:
    return Path(os.path.abspath(file))


def imports_in(module: ast.Module) -> Iterator[ImportNode]:
    pending: list[ast.AST] = [module]
    while pending:
        node = pending.pop()
        if isinstance(node, ImportNode):
            yield node
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += getattr(node, field, ())


def packages_imported_by(statement: ImportNode) -> set[str]:
    if isinstance(statement, ast.Import):
        return {alias.name.partition(".")[0] for alias in statement.names}
    if statement.level or statement.module is None:
        return set()
    return {statement.module.partition(".")[0]}


def _modules_loaded_by(statement: ast.Import) -> Iterator[str]:
    for alias in statement.names:
        yield alias.name
        yield alias.name.partition(".")[0]


def _listing(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()
