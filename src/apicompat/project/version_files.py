"""The version that a project's files declare, wherever its build back end keeps it.

Nothing is run, so a version that code computes, or that comes from tags, is not declared.
"""

from __future__ import annotations

import ast
import posixpath
import re
import tomllib
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from apicompat.project.pyproject import StatedVersion, as_list, declared_name, lookup, strings
from apicompat.project.setup_cfg import parse_setup_cfg

# The bytes of a file, by its path from the project's folder; None if there is no such file.
ReadFile = Callable[[str], bytes | None]

_PLACEHOLDER = re.compile(r"v?0(\.0)*($|[-+]|\.?[a-z])", re.IGNORECASE)
_ASSIGNMENT = r"""(?im)^(?:__version__|VERSION) *= *(['"])v?(?P<version>\d.*?)\1 *(#|$)"""
_MESON_PROJECT = r"(?s)project\(.*?\bversion\s*:\s*'(?P<version>[^']+)'"
_MOST_IMPORTS = 5


def read_from_disk(project: Path) -> ReadFile:
    def read(name: str) -> bytes | None:
        file = project / name
        return file.read_bytes() if file.is_file() else None

    return read


def declared_version(read: ReadFile) -> StatedVersion | None:
    """None also for a placeholder such as 0.0.0, which the build replaces."""
    version = next(filter(None, _Project(read).versions()), None)
    if version is None or _PLACEHOLDER.match(version.text):
        return None
    return version


def distribution_name(read: ReadFile) -> str:
    """Empty if no file declares one."""
    project = _Project(read)
    return (
        declared_name(project.pyproject)
        or project.setup_cfg("name")
        or project.setup_argument("name")
        or ""
    )


class _Project:
    def __init__(self, read: ReadFile) -> None:
        self._read = read
        self.pyproject = self._toml("pyproject.toml")

    def versions(self) -> Iterator[StatedVersion | None]:
        """What each place declares. A build back end reads the first."""
        tool = self.pyproject.get("tool")
        if "version" not in as_list(lookup(self.pyproject, "project", "dynamic")):
            yield _stated(lookup(self.pyproject, "project", "version"), "pyproject.toml")
            yield _stated(lookup(tool, "poetry", "version"), "pyproject.toml")
        yield self._in_named_file(lookup(tool, "hatch", "version"), ("regex", "code", None))
        yield self._in_named_file(lookup(tool, "pdm", "version"), ("file",))
        yield self._setuptools(lookup(tool, "setuptools", "dynamic", "version"))
        yield self._of_back_end(str(lookup(self.pyproject, "build-system", "build-backend")))
        if lookup(tool, "setuptools_scm") is None:
            yield self._in_setup_cfg()
            yield _stated(self.setup_argument("version"), "setup.py")

    def _in_named_file(self, table: Any, sources: tuple[str | None, ...]) -> StatedVersion | None:
        path = lookup(table, "path")
        if not isinstance(path, str) or lookup(table, "source") not in sources:
            return None
        pattern = lookup(table, "pattern")
        if isinstance(pattern, str):
            return self._search(path, f"(?m){pattern}" if pattern[:2] != "(?" else pattern)
        return self._in_module(path, "__version__") or self._search(path, _ASSIGNMENT)

    def _setuptools(self, table: Any) -> StatedVersion | None:
        if isinstance(attribute := lookup(table, "attr"), str):
            return self._attribute(attribute)
        for file in as_list(lookup(table, "file")):
            return _stated(self._text(str(file)), str(file))
        return None

    def _of_back_end(self, back_end: str) -> StatedVersion | None:
        if back_end.startswith("flit_core"):
            named = lookup(self.pyproject, "tool", "flit", "module", "name")
            module = named or declared_name(self.pyproject).replace("-", "_")
            return self._attribute(f"{module}.__version__")
        if back_end == "maturin":
            manifest = str(
                lookup(self.pyproject, "tool", "maturin", "manifest-path") or "Cargo.toml"
            )
            return _stated(lookup(self._toml(manifest), "package", "version"), manifest)
        if back_end == "mesonpy":
            return self._search("meson.build", _MESON_PROJECT)
        return None

    def _in_setup_cfg(self) -> StatedVersion | None:
        value = self.setup_cfg("version")
        directive, _, argument = (value or "").partition(":")
        if directive in ("attr", "file"):
            return self._setuptools({directive: argument.strip()})
        return _stated(value, "setup.cfg")

    def setup_cfg(self, key: str, section: str = "metadata") -> str | None:
        return parse_setup_cfg(self._text("setup.cfg")).get(section, {}).get(key)

    def setup_argument(self, key: str) -> str | None:
        """A string that setup.py gives to a call, directly or through a constant."""
        tree = self._tree("setup.py")
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setup"):
                for keyword in node.keywords:
                    if keyword.arg == key:
                        return _string(keyword.value, tree)
        return None

    def _attribute(self, dotted: str) -> StatedVersion | None:
        module, _, name = dotted.rpartition(".")
        package_dir = (self.setup_cfg("package_dir", "options") or "").rpartition("=")[2].strip()
        setuptools = lookup(self.pyproject, "tool", "setuptools")
        declared = strings(lookup(setuptools, "package-dir", ""))
        declared += strings(lookup(setuptools, "packages", "find", "where"))
        for folder in (*declared, package_dir, "src", ""):
            if file := self._module_file(posixpath.join(folder, *module.split("."))):
                return self._in_module(file, name)
        return None

    def _module_file(self, stem: str) -> str | None:
        files = (posixpath.normpath(each) for each in (f"{stem}/__init__.py", f"{stem}.py"))
        return next((each for each in files if self._read(each) is not None), None)

    def _in_module(self, file: str, name: str, imports: int = 0) -> StatedVersion | None:
        """A constant of the module, or one that it imports from beside it."""
        tree = self._tree(file)
        if text := _string(ast.Name(name), tree):
            return StatedVersion(text, file)
        for statement, alias in _imports(tree):
            if (alias.asname or alias.name) == name and imports < _MOST_IMPORTS:
                home = self._module_file(_imported_stem(statement, file))
                return self._in_module(home, alias.name, imports + 1) if home else None
        return None

    def _search(self, file: str, pattern: str) -> StatedVersion | None:
        try:
            match = re.search(pattern, self._text(file))
        except re.error:
            return None
        if match is None or not match.groups():
            return None
        return _stated(match.groupdict().get("version") or match[1], file)

    def _text(self, file: str) -> str:
        return (self._read(file) or b"").decode("utf-8-sig", errors="replace")

    def _toml(self, file: str) -> Mapping[str, Any]:
        try:
            return tomllib.loads(self._text(file))
        except tomllib.TOMLDecodeError:
            return {}

    def _tree(self, file: str) -> ast.Module:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse(self._read(file) or b"")
        except (SyntaxError, ValueError):
            return ast.Module([], [])


def _stated(text: object, source: str) -> StatedVersion | None:
    if isinstance(text, str) and text.strip():
        return StatedVersion(text.strip(), source)
    return None


def _string(node: ast.expr, module: ast.Module) -> str | None:
    """A literal, or the literal that the module's last assignment gives a name."""
    statements = list(module.body)
    while isinstance(node, ast.Name) and statements:
        statement = statements.pop()
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            if node.id in map(ast.unparse, targets):
                node = statement.value
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.Tuple) and all(isinstance(each, ast.Constant) for each in node.elts):
        return ".".join(map(str, ast.literal_eval(node)))  # as setuptools joins a tuple
    return None


def _imports(module: ast.Module) -> Iterator[tuple[ast.ImportFrom, ast.alias]]:
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom):
            yield from ((statement, alias) for alias in statement.names)


def _imported_stem(statement: ast.ImportFrom, file: str) -> str:
    """An absolute import is taken to be of the file's own package."""
    parts = (statement.module or "").split(".")
    folder = posixpath.dirname(file)
    if statement.level:
        return posixpath.join(folder, *[".."] * (statement.level - 1), *parts)
    return posixpath.join(folder, *parts[1:])
