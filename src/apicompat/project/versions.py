"""The version that a project's files declare, wherever its build back end keeps it.

Nothing is run, so a version that code computes, or that comes from tags, is not declared.
"""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from apicompat.project.metadata_files import (
    MetadataFiles,
    assigned_value,
    back_end_of,
    declared_name,
    with_hatch_toml,
)
from apicompat.project.tables import as_list, lookup, string, strings
from apicompat.source.syntax import parse_module

_PLACEHOLDER = re.compile(r"v?0(\.0)*($|[-+]|\.?[a-z])", re.IGNORECASE)
_ASSIGNMENT = r"""(?im)^(?:__version__|VERSION) *= *(['"])v?(?P<version>\d.*?)\1 *(#|$)"""
_MESON_PROJECT = r"(?s)project\(.*?\bversion\s*:\s*'(?P<version>[^']+)'"
_MOST_IMPORTS = 5


class StatedVersion(NamedTuple):
    text: str
    source: str  # such as "pyproject.toml" or "the tag v1.2.0"
    is_last_tag: bool = False  # the code came after that version, and doesn't say which it is


def declared_version(files: MetadataFiles) -> StatedVersion | None:
    """None also for a placeholder such as 0.0.0, which the build replaces."""
    version = next(filter(None, _versions(files)), None)
    if version is None or _PLACEHOLDER.match(version.text):
        return None
    return version


def _versions(files: MetadataFiles) -> Iterator[StatedVersion | None]:
    """What each place declares. A build back end reads the first."""
    tool = with_hatch_toml(files.pyproject, files.toml("hatch.toml"))["tool"]
    if lookup(tool, "poetry-dynamic-versioning", "enable"):
        return
    if "version" not in as_list(lookup(files.pyproject, "project", "dynamic")):
        yield _stated(lookup(files.pyproject, "project", "version"), "pyproject.toml")
        yield _stated(lookup(tool, "poetry", "version"), "pyproject.toml")
    yield _in_named_file(files, lookup(tool, "hatch", "version"), ("regex", "code", None))
    yield _in_named_file(files, lookup(tool, "pdm", "version"), ("file",))
    yield _setuptools(files, lookup(tool, "setuptools", "dynamic", "version"))
    yield _of_back_end(files, back_end_of(files.pyproject))
    if lookup(tool, "setuptools_scm") is None:
        yield _in_setup_cfg(files)
        yield _stated(files.setup_arguments.get("version"), "setup.py")


def _in_named_file(
    files: MetadataFiles, table: Any, sources: tuple[str | None, ...]
) -> StatedVersion | None:
    path = lookup(table, "path")
    if not isinstance(path, str) or lookup(table, "source") not in sources:
        return None
    pattern = lookup(table, "pattern")
    if isinstance(pattern, str):
        return _search(files, path, f"(?m){pattern}" if pattern[:2] != "(?" else pattern)
    return _in_module(files, path, "__version__") or _search(files, path, _ASSIGNMENT)


def _setuptools(files: MetadataFiles, table: Any) -> StatedVersion | None:
    if isinstance(attribute := lookup(table, "attr"), str):
        return _attribute(files, attribute)
    for file in as_list(lookup(table, "file")):
        return _stated(files.text(str(file)), str(file))
    return None


def _of_back_end(files: MetadataFiles, back_end: str) -> StatedVersion | None:
    if back_end == "poetry":
        return _stated(lookup(files.pyproject, "tool", "poetry", "version"), "pyproject.toml")
    if back_end == "flit_core":
        named = lookup(files.pyproject, "tool", "flit", "module", "name")
        module = named or declared_name(files.pyproject).replace("-", "_")
        return _attribute(files, f"{module}.__version__")
    if back_end == "maturin":
        manifest = str(lookup(files.pyproject, "tool", "maturin", "manifest-path") or "Cargo.toml")
        return _stated(lookup(files.toml(manifest), "package", "version"), manifest)
    if back_end == "mesonpy":
        return _search(files, "meson.build", _MESON_PROJECT)
    return None


def _in_setup_cfg(files: MetadataFiles) -> StatedVersion | None:
    value = lookup(files.setup_cfg, "metadata", "version")
    directive, _, argument = (value or "").partition(":")
    if directive in ("attr", "file"):
        return _setuptools(files, {directive: argument.strip()})
    return _stated(value, "setup.cfg")


def _attribute(files: MetadataFiles, dotted: str) -> StatedVersion | None:
    module, _, name = dotted.rpartition(".")
    package_dir = (
        string(lookup(files.setup_cfg, "options", "package_dir")).rpartition("=")[2].strip()
    )
    setuptools = lookup(files.pyproject, "tool", "setuptools")
    declared = strings(lookup(setuptools, "package-dir", ""))
    declared += strings(lookup(setuptools, "packages", "find", "where"))
    for folder in (*declared, package_dir, "src", ""):
        if file := _module_file(files, posixpath.join(folder, *module.split("."))):
            return _in_module(files, file, name)
    return None


def _module_file(files: MetadataFiles, stem: str) -> str | None:
    names = (posixpath.normpath(each) for each in (f"{stem}/__init__.py", f"{stem}.py"))
    return next((each for each in names if files.read(each) is not None), None)


def _in_module(
    files: MetadataFiles, file: str, name: str, imports: int = 0
) -> StatedVersion | None:
    """A constant of the module, or one that it imports from beside it."""
    tree = parse_module(files.read(file) or b"")
    if text := _constant(name, tree):
        return StatedVersion(text, file)
    for statement in (each for each in tree.body if isinstance(each, ast.ImportFrom)):
        for alias in statement.names:
            if (alias.asname or alias.name) == name and imports < _MOST_IMPORTS:
                home = _module_file(files, _imported_stem(statement, file))
                return _in_module(files, home, alias.name, imports + 1) if home else None
    return None


def _search(files: MetadataFiles, file: str, pattern: str) -> StatedVersion | None:
    try:
        match = re.search(pattern, files.text(file))
    except re.error:
        return None
    if match is None or not match.groups():
        return None
    return _stated(match.groupdict().get("version") or match[1], file)


def _stated(text: object, source: str) -> StatedVersion | None:
    if isinstance(text, str) and text.strip():
        return StatedVersion(text.strip(), source)
    return None


def _constant(name: str, module: ast.Module) -> str | None:
    node = assigned_value(ast.Name(name), module)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.Tuple) and all(isinstance(each, ast.Constant) for each in node.elts):
        return ".".join(map(str, ast.literal_eval(node)))  # as setuptools joins a tuple
    return None


def _imported_stem(statement: ast.ImportFrom, file: str) -> str:
    """An absolute import is taken to be of the file's own package."""
    parts = (statement.module or "").split(".")
    folder = posixpath.dirname(file)
    if statement.level:
        return posixpath.join(folder, *[".."] * (statement.level - 1), *parts)
    return posixpath.join(folder, *parts[1:])
