"""The command line behind a script."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import inspect
import sys
import types
from collections.abc import Iterator
from typing import Any

from ..model.distribution import Command, CommandParameter, Script
from ..source.statements import Import, local_imports
from ..source.syntax import dotted_parts
from .inputs.files import modules_below, statement_at
from .loading.failures import require_shallow
from .loading.loader import Loader
from .objects import MISSING, attempt, home_of, inherits, instance_dict, is_module, top_level

_FARTHEST_HELPER = 3
# Newer versions of typer have their own copy of click.
_CLICKS = ("click", "asyncclick", "typer")


def script_of(name: str, value: object, loader: Loader) -> Script:
    """With its own command and those below it. Raises whatever loading them does."""
    if command := _command_behind(value, loader):
        return Script(name, tuple(_at_and_below(command, (), loader)))
    if not _may_use_argparse(value, loader):
        return Script(name)
    from .argument_parsers import parsed_commands

    return Script(name, argparse_commands=parsed_commands(name, value, loader))


def _may_use_argparse(script: object, loader: Loader) -> bool:
    """Other projects are spared the dry run, and the imports that it makes."""
    home = str(attempt(script, "__module__"))
    modules = [home, *loader.own_modules()]
    for top in {loader.package, top_level(home)}:
        if loader.files.owns(top):
            below = modules_below(top, loader.files.folders_of(top))
            modules += [f"{top}.__main__", *(each.path for each in below if not each.is_test)]
    files = filter(None, map(loader.files.file, modules))
    return any(each.facts.mentions_argparse for each in files)


def _is_command(value: object) -> bool:
    return any(inherits(type(value), package, "Command") for package in _CLICKS)


def _command_behind(value: Any, loader: Loader, depth: int = 0) -> Any:
    """The click command that a script runs. No function of the package's is called.

    None unless it is a command, a typer app, or a function that goes on to call one.
    """
    if _is_command(value):
        return value
    if inherits(type(value), "typer", "Typer"):
        return sys.modules["typer.main"].get_command(value)
    if type(value) is types.MethodType:  # as in `cli.main`
        return _command_behind(value.__self__, loader, depth) if value.__name__ == "main" else None
    if type(value) is not types.FunctionType or depth > _FARTHEST_HELPER:
        return None
    function = inspect.unwrap(value)
    if _is_command(function):
        return function
    if not loader.files.owns(home_of(function)) or not any(map(importlib.util.find_spec, _CLICKS)):
        return None
    return _called_by(function, loader, depth)


def _called_by(function: types.FunctionType, loader: Loader, depth: int) -> Any:
    file = loader.files.file(home_of(function))
    statement = file and statement_at(file.path, function.__code__.co_firstlineno)
    nodes = [node for each in getattr(statement, "body", ()) for node in ast.walk(each)]
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        called = _value_of(call.func, function, statements, loader)
        if call.args and called is instance_dict(sys.modules.get("typer")).get("run", object()):
            app = sys.modules["typer"].Typer(add_completion=False)
            app.command()(_value_of(call.args[0], function, statements, loader))
            called = app
        if command := _command_behind(called, loader, depth + 1):
            return command
    return None


def _value_of(
    node: ast.expr, function: types.FunctionType, statements: list[ast.stmt], loader: Loader
) -> Any:
    """Of a name in a function, as far as its module and its own imports say."""
    first, *rest = dotted_parts(node) or [""]
    if imports := local_imports([first], statements):
        value = _imported(imports[-1], function.__globals__["__package__"], loader)
    else:
        value = function.__globals__.get(first, MISSING)
    for name in rest:
        can_be_asked = is_module(value) or _is_command(value)
        value = attempt(value, name, MISSING) if can_be_asked else MISSING
    return value


def _imported(binding: Import, package: str, loader: Loader) -> Any:
    name = binding.module.absolute(package)
    if not loader.files.owns(name) and name != "typer":
        return MISSING
    if binding.attribute and loader.files.has_source(f"{name}.{binding.attribute}"):
        loader.import_module(f"{name}.{binding.attribute}")
    module = loader.import_module(name)
    return attempt(module, binding.attribute, MISSING) if binding.attribute else module


def _at_and_below(command: Any, words: tuple[str, ...], loader: Loader) -> Iterator[Command]:
    """Raises whatever a group does as it loads its subcommands."""
    require_shallow(".".join(words))
    options, arguments = [], []
    for each in command.params:
        if each.param_type_name == "option":
            options.append(_option(each, loader))
        else:
            choices = _choices(each, loader)
            arguments.append(CommandParameter((), each.nargs, each.required, choices=choices))
    options.sort(key=lambda each: each.names)
    yield Command(" ".join(words), tuple(options), tuple(arguments), bool(command.hidden))
    for name, subcommand in _subcommands(command, loader).items():
        yield from _at_and_below(subcommand, (*words, name), loader)


def _subcommands(group: Any, loader: Loader) -> dict[str, Any]:
    """Less those that plugins add, which depend on what is installed."""
    if not hasattr(group, "list_commands"):
        return {}
    context = group.context_class(group, resilient_parsing=True)
    registered = attempt(group, "commands", {})
    commands = {}
    for name in sorted({*registered, *group.list_commands(context)}):
        command = registered.get(name) or group.get_command(context, name)
        if command and _is_own(command, loader) and not loader.secrets.gave(name):
            commands[name] = command
    return commands


def _is_own(command: Any, loader: Loader) -> bool:
    if command.callback is None:
        return True
    module = str(attempt(inspect.unwrap(command.callback), "__module__"))
    return loader.files.owns(module) or loader.files.has_source(module)


def _option(option: Any, loader: Loader) -> CommandParameter:
    names = sorted({*option.opts, *option.secondary_opts}, key=lambda name: (-len(name), name))
    return CommandParameter(
        loader.secrets.kept(names),
        takes=0 if option.is_flag or option.count else option.nargs,
        required=bool(option.required),
        repeats=bool(option.multiple or option.count),
        hidden=bool(option.hidden),
        choices=_choices(option, loader),
    )


def _choices(parameter: Any, loader: Loader) -> tuple[str, ...]:
    """None unless the source spells them all, since any other may differ between hosts."""
    if hasattr(parameter, "type_descriptor"):  # in newer versions of typer
        choices = [attempt(each, "value", each) for each in parameter.type_descriptor.choices or ()]
    else:
        choices = [attempt(each, "name", each) for each in attempt(parameter.type, "choices", ())]
    texts = sorted(str.__str__(str(each)) for each in choices)
    return tuple(texts) if all(map(loader.secrets.is_written, texts)) else ()
