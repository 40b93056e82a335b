"""The files that describe a distribution, on disk or at a commit. None of them is ever run."""

from __future__ import annotations

import ast
import functools
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from apicompat.project.tables import lookup, string, table_at
from apicompat.source.syntax import last_name, parse_module
from apicompat.system.files import read_bytes, read_toml_if_any

# The bytes of a file, by its path from the project's folder; None if there is no such file.
ReadFile = Callable[[str], bytes | None]
Sections = Mapping[str, Mapping[str, str]]

METADATA_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
COMPUTED = object()  # stands for an argument that only running setup.py would show
_FINDERS = {"find_packages": False, "find_namespace_packages": True}


class MetadataFiles:
    """A file that is missing or malformed says nothing."""

    def __init__(self, read: ReadFile, pyproject: Mapping[str, Any] | None = None) -> None:
        """`pyproject` is that file's contents, if they have been read already."""
        self.read = read
        self.pyproject = self.toml("pyproject.toml") if pyproject is None else pyproject

    @functools.cached_property
    def name(self) -> str:
        """Of the distribution. Empty if no file declares one."""
        return (
            declared_name(self.pyproject)
            or string(lookup(self.setup_cfg, "metadata", "name"))
            or string(self.setup_arguments.get("name"))
        )

    @functools.cached_property
    def setup_cfg(self) -> Sections:
        text = self.text("setup.cfg")
        return sections_in(text) if text else {}

    @functools.cached_property
    def setup_arguments(self) -> Mapping[str, Any]:
        """Tuples become lists, and `find_packages(...)` the table that pyproject.toml has."""
        source = self.read("setup.py")
        return _arguments_in(source) if source else {}

    def text(self, file: str) -> str:
        return (self.read(file) or b"").decode("utf-8-sig", errors="replace")

    def toml(self, file: str) -> Mapping[str, Any]:
        try:
            return tomllib.loads(self.text(file))
        except tomllib.TOMLDecodeError:
            return {}


def files_in(folder: Path, pyproject: Mapping[str, Any] | None = None) -> MetadataFiles:
    def read(name: str) -> bytes | None:
        file = folder / name
        return read_bytes(file) if file.is_file() else None

    return MetadataFiles(read, pyproject)


def read_pyproject(folder: Path) -> dict[str, Any]:
    """Unlike `files_in`, it refuses one that is malformed."""
    return read_toml_if_any(folder / "pyproject.toml")


def with_hatch_toml(pyproject: Mapping[str, Any], hatch: Mapping[str, Any]) -> Mapping[str, Any]:
    """Each top-level table of hatch.toml replaces the whole of its namesake in [tool.hatch]."""
    tool = table_at(pyproject, "tool")
    return {**pyproject, "tool": {**tool, "hatch": {**table_at(tool, "hatch"), **hatch}}}


def has_metadata(folder: Path) -> bool:
    """Whether it describes a distribution."""
    return any((folder / name).exists() for name in METADATA_FILES)


def declared_name(pyproject: Mapping[str, Any]) -> str:
    name = lookup(pyproject, "project", "name") or lookup(pyproject, "tool", "poetry", "name")
    return string(name)


def likely_import_names(pyproject: Mapping[str, Any]) -> list[str]:
    return import_names_like(declared_name(pyproject))


def import_names_like(distribution: str) -> list[str]:
    """For `acme-tool`, these are `acme_tool` and `acme.tool`."""
    words = re.split(r"[-_.]+", distribution)
    if not all(words):
        return []
    names = ["_".join(words), ".".join(words)]
    return list(dict.fromkeys([*map(str.lower, names), *names]))


def normalized(distribution: str) -> str:
    """One spelling for all of a distribution's. `packaging` has this too, but is slow to import."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def back_end_of(pyproject: Mapping[str, Any]) -> str:
    """The top-level module of its build back end, or nothing."""
    return re.split(r"[.:]", string(lookup(pyproject, "build-system", "build-backend")))[0]


@functools.cache
def sections_in(text: str) -> Sections:
    import configparser  # most projects have no such file

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.optionxform = str  # type: ignore[method-assign, assignment]
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    sections = {name: dict(parser[name]) for name in parser.sections()}
    for name in sections.keys() & {"metadata", "options"}:  # other keys are the project's names
        sections[name] = {key.lower().replace("-", "_"): text for key, text in parser.items(name)}
    return sections


def assigned_value(node: ast.expr, module: ast.Module) -> ast.expr:
    """For a name, what the module's last assignment gives it. Any other node stands for itself."""
    for statement in reversed(module.body):
        if isinstance(node, ast.Name) and isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            if statement.value and node.id in map(ast.unparse, targets):
                node = statement.value
    return node


@functools.cache
def _arguments_in(source: bytes) -> dict[str, Any]:
    """A script may call `setup` again, as when an extension fails to build."""
    module = parse_module(source)
    arguments: dict[str, Any] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and last_name(node.func) == "setup":
            for keyword in node.keywords:
                name, value = keyword.arg or "**", _value(keyword.value, module)
                arguments[name] = value if arguments.get(name, value) == value else COMPUTED
    return arguments


def _value(written: ast.expr, module: ast.Module) -> Any:
    node = assigned_value(written, module)
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    if isinstance(written, ast.Name) and not is_text and not _is_untouched(written, node, module):
        return COMPUTED
    if isinstance(node, ast.Call) and last_name(node.func) in _FINDERS:
        return _search(node, module)
    try:
        value = ast.literal_eval(node)
    except (TypeError, ValueError):
        return COMPUTED
    return list(value) if isinstance(value, tuple) else value


def _is_untouched(name: ast.Name, value: ast.expr, module: ast.Module) -> bool:
    """Whether it is given this value and read once, so that nothing can have changed a list."""
    uses = [each for each in ast.walk(module) if isinstance(each, ast.Name) and each.id == name.id]
    return len(uses) == 2 and any(each.lineno == value.lineno for each in uses)


def _search(call: ast.Call, module: ast.Module) -> Any:
    arguments = dict(zip(("where", "exclude", "include"), call.args, strict=False))
    arguments |= {each.arg or "**": each.value for each in call.keywords}
    find = {name: _value(node, module) for name, node in arguments.items()}
    if COMPUTED in find.values():
        return COMPUTED
    return {"find": {"where": ".", **find, "namespaces": _FINDERS[last_name(call.func)]}}
