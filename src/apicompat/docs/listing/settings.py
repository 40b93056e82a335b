"""The defaults that a docs tool's own configuration gives every entry. It is read, never run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown

_AUTODOC = "autodoc_default_options"


class Defaults(NamedTuple):
    autodoc: Mapping[str, str]  # each option as a directive would write it
    mkdocstrings: Mapping[str, Any]


NO_DEFAULTS = Defaults({}, {})


def settings_files(folder: Path) -> tuple[Path | None, Path | None]:
    """The nearest `conf.py` and the nearest `mkdocs.yml`, for the pages in a folder."""
    return _nearest(folder, "conf.py"), _nearest(folder, "mkdocs.yml", "mkdocs.yaml")


def read_defaults(conf: Path | None, mkdocs: Path | None) -> Defaults:
    return Defaults(_from_conf(conf) if conf else {}, _from_mkdocs(mkdocs) if mkdocs else {})


def _nearest(start: Path, *names: str) -> Path | None:
    for folder in (start, *start.absolute().parents):
        for name in names:
            if (folder / name).is_file():
                return folder / name
        if (folder / ".git").exists():
            break
    return None


def _from_conf(file: Path) -> dict[str, str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_bytes(file))
    except (SyntaxError, ValueError) as error:
        raise ApicompatError(f"can't read {shown(file)}: {error}") from None
    written: dict[str, ast.expr] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if name == _AUTODOC and value:
                    written = _items_of(value)
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(str(key)))], value):
                if name == _AUTODOC and value:
                    written[key] = value
    options = {}
    for key, node in written.items():
        value_written = getattr(node, "value", True)  # one that is computed is taken to be on
        if value_written is not False:
            options[key] = value_written if isinstance(value_written, str) else ""
    return options


def _items_of(node: ast.expr) -> dict[str, ast.expr]:
    items = {}
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant):
                items[str(key.value)] = value
    elif isinstance(node, ast.Call):
        items = {each.arg: each.value for each in node.keywords if each.arg}
    return items


def _from_mkdocs(file: Path) -> Mapping[str, Any]:
    node = load_yaml(read_bytes(file), shown(file))
    for key in ("plugins", "mkdocstrings", "handlers", "python", "options"):
        if isinstance(node, list):  # of plugins, each a name or a table of one
            node = next((each for each in node if isinstance(each, dict) and key in each), None)
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}


def load_yaml(document: str | bytes, label: str) -> Any:
    """Every scalar stays a string, and no tag is obeyed."""
    import yaml  # which a project that uses Sphinx never waits for

    try:
        return yaml.load(document, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ApicompatError(
            f"{label} is not valid YAML: {getattr(error, 'problem', error)}"
        ) from None
