"""Finding a command line that worked and now fails, by asking argparse itself."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from apicompat.model.distribution import Command, CommandParameter

_MOST_VARIANTS = 50


class Usage:
    """One version of a script's commands."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self.root = commands[0]
        self._below: dict[str, list[Command]] = {}
        for command in filter(lambda each: each.name, commands):
            self._below.setdefault(command.name.rpartition(" ")[0], []).append(command)
        self._parser: argparse.ArgumentParser | None = None

    def subcommands(self, command: Command) -> dict[str, Command]:
        """By each word that users may type."""
        below = self._below.get(command.name, [])
        return {word: each for each in below for word in words_for(each)}

    def takes(self, line: list[str]) -> bool:
        try:
            self._parser = self._parser or self._filled(_Parser(add_help=False), self.root)
            self._parser.parse_args(line)
        except (argparse.ArgumentError, TypeError, ValueError):
            return False
        return True

    def _filled(self, parser: argparse.ArgumentParser, command: Command) -> argparse.ArgumentParser:
        starts = {name[:1] for each in command.options for name in each.names}
        parser.prefix_chars = "".join({"-", *starts})
        parser.allow_abbrev = not command.exact_names
        groups: dict[str, Any] = {}
        for exclusion in command.exclusions:
            group = parser.add_mutually_exclusive_group(required=exclusion.required)
            groups.update(dict.fromkeys(exclusion.members, group))
        for label, parameter in labelled(command).items():
            groups.get(label, parser).add_argument(*parameter.names or [label], **_how(parameter))
        if below := self._below.get(command.name):
            adder = parser.add_subparsers(dest="verb", required=command.needs_subcommand)
            for each in below:
                word, *aliases = words_for(each)
                self._filled(adder.add_parser(word, aliases=aliases, add_help=False), each)
        return parser

    def lines(
        self, words: Sequence[str], added: list[str], values: list[str] | None = None
    ) -> Iterator[list[str]]:
        """The shortest that lead through `words`, with `added`, and `values` as the arguments."""
        return itertools.islice(self._lines(self.root, words, added, values), _MOST_VARIANTS)

    def _lines(
        self, command: Command, words: Sequence[str], added: list[str], values: list[str] | None
    ) -> Iterator[list[str]]:
        below = self.subcommands(command)
        if words:
            tails = [
                [words[0], *each] for each in self._lines(below[words[0]], words[1:], added, values)
            ]
            added, values = [], None
        else:
            tails = [] if command.needs_subcommand else [[]]
            tails += [
                [word, *next(self._lines(each, [], [], None), [])] for word, each in below.items()
            ]
        if values is None:
            values = [word for each in command.arguments if each.required for word in typed(each)]
        needed = [
            each for each in command.options if each.required and {*each.names}.isdisjoint(added)
        ]
        parameters = labelled(command)
        groups = [
            [None, *map(parameters.get, each.members)]
            for each in command.exclusions
            if each.required
        ]
        picks = itertools.islice(itertools.product(*groups), _MOST_VARIANTS)
        for picked, tail in itertools.product(picks, tails):
            options = [word for each in (*needed, *picked) if each for word in typed(each)]
            yield [*values, *options, *added, *tail]
            yield [*options, *added, *values, *tail]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _how(parameter: CommandParameter) -> dict[str, Any]:
    how: dict[str, Any] = (
        {"required": parameter.required, "dest": "value"} if parameter.names else {}
    )
    if not parameter.takes:
        return how | {"action": "store_true"}
    nargs: int | str = parameter.takes
    if parameter.takes_options:
        nargs = (
            argparse.PARSER if parameter.required and not parameter.names else argparse.REMAINDER
        )
    elif not fewest(parameter):
        nargs = "?" if parameter.takes == 1 else "*"
    elif parameter.takes < 0:
        nargs = "+"
    # Some Pythons hold even the default of an argument to its choices.
    default = next(iter(parameter.choices), "")
    return how | {"nargs": nargs, "choices": parameter.choices or None, "default": default}


def words_for(command: Command) -> list[str]:
    return [command.name.rpartition(" ")[2], *command.aliases]


def labelled(command: Command) -> dict[str, CommandParameter]:
    """As an `Exclusion` names them."""
    options = {each.names[0]: each for each in command.options if each.names}
    return options | {str(number): each for number, each in enumerate(command.arguments, 1)}


def fewest(parameter: CommandParameter) -> int:
    """Of its values."""
    if parameter.optional_value or not (parameter.names or parameter.required):
        return 0
    return abs(parameter.takes)


def typed(parameter: CommandParameter, name: str = "", count: int | None = None) -> list[str]:
    value = next(iter(parameter.choices), "VALUE")
    count = abs(parameter.takes) if count is None else count
    return [*([name] if name else parameter.names[:1]), *[value] * count]
