"""A click command and all below it, as the model's `Command`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from ...model.distribution import Command, CommandParameter
from ..runtime.failures import require_shallow
from ..runtime.loading import Loader
from ..runtime.objects import attempt


def describe_commands(command: Any, loader: Loader) -> tuple[Command, ...]:
    """Raises whatever a group does as it loads its subcommands."""
    return tuple(_at_and_below(command, (), loader))


def _at_and_below(command: Any, words: tuple[str, ...], loader: Loader) -> Iterator[Command]:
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
        tuple(name for name in names if not loader.secrets.gave(name)),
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
