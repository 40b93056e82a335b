"""The callers' files: reading them, which one an import names, and which can reach the library."""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from apicompat.impact.index import Code, packages_imported_by
from apicompat.impact.notebooks import Notebook, read_notebook, with_text
from apicompat.source.imports import ImportNode, ModuleName
from apicompat.system.files import shown
from apicompat.system.progress import Progress

TOO_DEEP = "it is nested too deeply"


class UnreadableError(Exception):
    """Its argument is the reason why the file can't be analysed."""


@dataclass(frozen=True)
class CallerFile:
    path: Path
    data: bytes
    encoding: str
    text: str  # with its own line ends
    notebook: Notebook | None = None

    def encode(self, text: str) -> bytes | None:
        """None where the encoding would change other bytes, or lacks a character of a new name."""
        before = self.notebook.document if self.notebook else self.text
        try:
            if before.encode(self.encoding) != self.data:
                return None
            return (with_text(self.notebook, text) if self.notebook else text).encode(self.encoding)
        except UnicodeError:
            return None


def _read_caller(path: Path) -> CallerFile:
    try:
        data = path.read_bytes()
        encoding, _ = tokenize.detect_encoding(iter(data.splitlines(True)).__next__)
        text = data.decode(encoding)
    except OSError as error:
        raise UnreadableError(error.strerror) from None
    except (SyntaxError, ValueError, LookupError) as error:
        raise UnreadableError(f"wrong encoding: {error}") from None
    if path.suffix != ".ipynb":
        return CallerFile(path, data, encoding, text)
    try:
        notebook = read_notebook(text)
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    return CallerFile(path, data, encoding, notebook.text, notebook)


def parse_caller(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse_any_version(text)
    except SyntaxError as error:
        raise UnreadableError(f"SyntaxError: {error.msg} (line {error.lineno or 1})") from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    except (RecursionError, MemoryError):
        raise UnreadableError(TOO_DEEP) from None


def parse_any_version(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise UnreadableError(TOO_DEEP) from None  # libcst would overflow its stack
        from apicompat.impact.newer_syntax import in_older_syntax  # libcst is slow to import

        return ast.parse(in_older_syntax(text))


# The callers' own modules


class OwnModules:
    """A module is known by its stem: the absolute path of its folder, or of its file less `.py`."""

    def __init__(self, code: Code, files: Iterable[Path], packages: Collection[str]) -> None:
        """The paths are absolute. `packages` are the library's, and so never the callers' own."""
        self._code = code
        self._foreign = {*packages, *sys.stdlib_module_names}
        self._listing = functools.cache(_listing)
        self._roots: dict[str, list[Path]] = {}  # by top-level name: the folders that have it
        for root in sorted({self._roots_above(file)[0] for file in files}):
            for name in self._listing(root):
                self._roots.setdefault(name.removesuffix(".py"), []).append(root)
        self._trees: dict[Path, ast.Module] = {}

    def find(self, module: ModuleName, importer: Path) -> Path | None:
        """The stem of the module that an import in this file names."""
        name, level = module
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
            loaded = {alias.name for alias in statement.names} | packages_imported_by(statement)
            stems = [self.find(ModuleName(each), importer) for each in loaded]
        elif stem := self.find(ModuleName(statement.module or "", statement.level), importer):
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
            self._trees[file] = parsed or parse_caller(_read_caller(file).text)
            self._code.add(self._trees[file], file)
        return self._trees[file]

    def _roots_above(self, file: Path) -> list[Path]:
        """The folders that may be on `sys.path`: those that are no package."""
        roots = [each for each in file.parents if "__init__.py" not in self._listing(each)]
        return roots or [file.parent]


def _listing(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()


# The users of the library


@dataclass
class Users:
    files: dict[Path, CallerFile] = field(default_factory=dict)  # all that could be parsed
    unreadable: dict[Path, str] = field(default_factory=dict)  # the reason for each
    importing: set[Path] = field(default_factory=set)  # the library itself
    reaching: set[Path] = field(default_factory=set)  # those, and all that lead to one of them


def find_users(
    files: Sequence[Path], modules: OwnModules, packages: Collection[str], progress: Progress
) -> Users:
    """The paths are absolute. What they import is read too, even if it is not among them."""
    users = Users()
    importers: dict[Path, list[Path]] = defaultdict(list)
    pending = list(files)
    seen = set(files)
    for path in pending:  # which grows
        progress.working(f"reading {shown(path)}")
        for imported in _read(path, users, modules, packages):
            importers[imported].append(path)
            if imported not in seen:
                seen.add(imported)
                pending.append(imported)
    pending = list(users.importing)
    for path in pending:  # which grows
        if path not in users.reaching:
            users.reaching.add(path)
            pending += importers[path]
    return users


def _read(path: Path, users: Users, modules: OwnModules, packages: Collection[str]) -> set[Path]:
    """Returns the callers' own files that this one imports."""
    try:
        file = _read_caller(path)
        tree = parse_caller(file.text)
    except UnreadableError as error:
        users.unreadable[path] = str(error)
        if _seems_to_import(path, packages):
            users.importing.add(path)
        return set()
    users.files[path] = file
    imported: set[Path] = set()
    for statement in _imports_in(tree):
        imported.update(modules.files_imported_by(statement, path))
        if not packages_imported_by(statement).isdisjoint(packages):
            users.importing.add(path)
    if path in users.importing:
        modules.load(path, tree)  # other trees are dropped: a large codebase's would fill memory
    return imported


def _seems_to_import(path: Path, packages: Collection[str]) -> bool:
    """For a file that can't be parsed. One that can't even be opened may import anything."""
    try:
        data = path.read_bytes().replace(b"\0", b"")  # as UTF-16 has between its letters
    except OSError:
        return True
    names = "|".join(map(re.escape, packages))
    pattern = rf"\b(from\s+|import\s+|import\s[\w., ]*,\s*)({names})\b"
    return re.search(pattern.encode(), data) is not None


def _imports_in(module: ast.Module) -> Iterator[ImportNode]:
    pending: list[ast.AST] = [module]
    while pending:
        node = pending.pop()
        if isinstance(node, ImportNode):
            yield node
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += getattr(node, block, ())
