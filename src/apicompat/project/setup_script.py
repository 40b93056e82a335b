"""The arguments that a setup.py spells out. It is never run."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

COMPUTED = object()  # stands for an argument that only running the script would show
_FINDERS = {"find_packages": False, "find_namespace_packages": True}


def setup_arguments(folder: Path) -> Mapping[str, Any]:
    """Tuples become lists, and `find_packages(...)` the table that pyproject.toml has for it."""
    file = folder / "setup.py"
    return _arguments_in(file.read_bytes()) if file.is_file() else {}


@functools.cache
def _arguments_in(source: bytes) -> dict[str, Any]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    calls = [node for node in ast.walk(module) if _called_name(node) == "setup"]
    if len(calls) != 1 or not isinstance(calls[0], ast.Call):
        return {}
    constants = _constants(module)
    return {each.arg or "**": _value(each.value, constants) for each in calls[0].keywords}


def _called_name(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _constants(module: ast.Module) -> dict[str, ast.expr]:
    """The names that are assigned once and read once, so that nothing can have changed them."""
    names = [node.id for node in ast.walk(module) if isinstance(node, ast.Name)]
    constants = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if names.count(name) == 2:
                constants[name] = value
    return constants


def _value(node: ast.expr, constants: Mapping[str, ast.expr]) -> Any:
    if isinstance(node, ast.Name):
        node = constants.get(node.id, node)
    if isinstance(node, ast.Call) and _called_name(node) in _FINDERS:
        return _search(node, constants)
    try:
        value = ast.literal_eval(node)
    except (TypeError, ValueError):
        return COMPUTED
    return list(value) if isinstance(value, tuple) else value


def _search(call: ast.Call, constants: Mapping[str, ast.expr]) -> Any:
    arguments = dict(zip(("where", "exclude", "include"), call.args, strict=False))
    arguments |= {each.arg or "**": each.value for each in call.keywords}
    find = {name: _value(node, constants) for name, node in arguments.items()}
    if COMPUTED in find.values():
        return COMPUTED
    return {"find": {"where": ".", **find, "namespaces": _FINDERS[_called_name(call)]}}
