"""Finding the click command that a script runs. No function of the package's is called."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import inspect
import sys
import types
from typing import Any

from ...source.statements import Import, Nesting, imports_of
from ...source.syntax import dotted_parts
from ..inputs.files import statement_at
from .loading import Loader
from .objects import MISSING, attempt, home_of, inherits, instance_dict, is_module

_FARTHEST_HELPER = 3
# Newer versions of typer have their own copy of click.
_CLICKS = ("click", "asyncclick", "typer")


def is_command(value: object) -> bool:
    return any(inherits(type(value), package, "Command") for package in _CLICKS)


def command_behind(value: Any, loader: Loader, depth: int = 0) -> Any:
    """None unless it is a command, a typer app, or a function that goes on to call one."""
    if is_command(value):
        return value
    if inherits(type(value), "typer", "Typer"):
        return sys.modules["typer.main"].get_command(value)
    if type(value) is types.MethodType:  # as in `cli.main`
        return command_behind(value.__self__, loader, depth) if value.__name__ == "main" else None
    if type(value) is not types.FunctionType or depth > _FARTHEST_HELPER:
        return None
    function = inspect.unwrap(value)
    if is_command(function):
        return function
    if not loader.files.owns(home_of(function)) or not any(map(importlib.util.find_spec, _CLICKS)):
        return None
    return _called_by(_Body(function, loader), loader, depth)


def _called_by(body: _Body, loader: Loader, depth: int) -> Any:
    for call in body.calls():
        called = body.value_of(call.func)
        if call.args and called is instance_dict(sys.modules.get("typer")).get("run", object()):
            app = sys.modules["typer"].Typer(add_completion=False)
            app.command()(body.value_of(call.args[0]))
            called = app
        if command := command_behind(called, loader, depth + 1):
            return command
    return None


class _Body:
    """What the names in a function stand for, as far as its module and its own imports say."""

    def __init__(self, function: types.FunctionType, loader: Loader) -> None:
        self._function = function
        self._loader = loader
        file = loader.files.file(home_of(function))
        statement = file and statement_at(file.path, function.__code__.co_firstlineno)
        self._nodes = [node for each in getattr(statement, "body", ()) for node in ast.walk(each)]
        self._imports: dict[str, Import] = {}
        for node in self._nodes:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self._imports.update({each.name: each for each in imports_of(node, Nesting())})

    def calls(self) -> list[ast.Call]:
        return [node for node in self._nodes if isinstance(node, ast.Call)]

    def value_of(self, node: ast.expr) -> Any:
        first, *rest = dotted_parts(node) or [""]
        if first in self._imports:
            value = self._imported(self._imports[first])
        else:
            value = self._function.__globals__.get(first, MISSING)
        for name in rest:
            can_be_asked = is_module(value) or is_command(value)
            value = attempt(value, name, MISSING) if can_be_asked else MISSING
        return value

    def _imported(self, binding: Import) -> Any:
        name = binding.module.absolute(self._function.__globals__["__package__"])
        if not self._loader.files.owns(name) and name != "typer":
            return MISSING
        if binding.attribute and self._loader.files.has_source(f"{name}.{binding.attribute}"):
            self._loader.import_module(f"{name}.{binding.attribute}")
        module = self._loader.import_module(name)
        return attempt(module, binding.attribute, MISSING) if binding.attribute else module
