"""Command lines: their subcommands, options and arguments."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.distribution import (
    Command,
    CommandParameter,
    Script,
)
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.resolve.wording import quoted

COMMAND_LINE_NARROWED = Rule(
    "command-line-narrowed",
    BREAKING,
    "A subcommand, an option, an argument or a choice is gone, takes other values, or is now "
    "required, so a command line that worked fails.",
    "Keep the old spelling beside the new, with `hidden=True`; give what is new a default.",
)
COMMAND_LINE_UNDECIDED = Rule(
    "command-line-undecided",
    WARNING,
    "Something hidden is gone, or the goldens no longer show what the script takes.",
    "Check by hand that the documented command lines still work.",
)
COMMAND_LINE_EXTENDED = Rule(
    "command-line-extended", COMPATIBLE, "Every command line that worked still does."
)


def compare_scripts(path: str, old: Script, new: Script) -> Iterator[Finding]:
    """Subcommands, options and arguments: breaking when an old command line fails."""
    if old.unverified or new.unverified or old == new:
        return
    if not old.commands or not new.commands:
        subject = Subject("command line", (new.name,))
        if old.commands:
            message = f"neither click nor typer makes the command line of `{new.name}` any longer"
            yield COMMAND_LINE_UNDECIDED.finding(path, message, subject)
        else:
            message = f"the command line of `{new.name}` is now recorded"
            yield COMMAND_LINE_EXTENDED.finding(path, message, subject)
        return
    before = {each.name: each for each in old.commands}
    after = {each.name: each for each in new.commands}
    staying = before.keys() & after.keys()
    for name in sorted(before.keys() | after.keys()):
        line = _Line(path, f"{new.name} {name}".strip(), before.get(name, Command(name)))
        if name in before and name in after:
            yield from line.options(after[name])
            yield from line.arguments(after[name])
        elif name.rpartition(" ")[0] not in staying:
            continue  # it came or went with its group
        elif name in before:
            yield line.narrowed(
                "subcommand", "", "the subcommand was removed", hidden=before[name].hidden
            )
        else:
            yield line.extended("subcommand", "", "the subcommand was added")


class _Line(NamedTuple):
    """One command of a script, as users type it."""

    path: str
    words: str
    old: Command

    def narrowed(
        self,
        kind: str,
        name: str,
        change: str,
        typed: str = "",
        *,
        hidden: bool = False,
        about: CommandParameter | None = None,
    ) -> Finding:
        """`typed` is what an example adds to the shortest line, or has for `about`."""
        subject = Subject(kind, (self.words, name))
        if hidden:
            message = f"`{self.words}`: {change}; it was hidden"
            return COMMAND_LINE_UNDECIDED.finding(self.path, message, subject)
        return COMMAND_LINE_NARROWED.finding(
            self.path, f"`{self.words}`: {change}", subject, self._example(typed, about)
        )

    def extended(self, kind: str, name: str, change: str) -> Finding:
        subject = Subject(kind, (self.words, name))
        return COMMAND_LINE_EXTENDED.finding(self.path, f"`{self.words}`: {change}", subject)

    def _example(self, typed: str, about: CommandParameter | None) -> str:
        options = [
            each
            for each in self.old.options
            if each.required and typed.partition(" ")[0] not in each.names
        ]
        words = [self.words, *map(_typed, options)]
        for argument in self.old.arguments:
            if argument is about:
                words.append(typed)
                typed = ""
            elif argument.required:
                words.append(_typed(argument))
        words.append(typed)
        return " ".join(filter(None, words))

    def options(self, new: Command) -> Iterator[Finding]:
        before = {name: each for each in self.old.options for name in each.names}
        after = {name: each for each in new.options for name in each.names}
        for option in self.old.options:
            if lost := [name for name in option.names if name not in after]:
                change = f"option {quoted(lost)} was removed"
                yield self.narrowed(
                    "option", lost[0], change, _typed(option, lost[0]), hidden=option.hidden
                )
            if kept := [name for name in option.names if name in after]:
                name = kept[0]
                yield from self._parameter(f"option {name!r}", name, option, after[name])
        for option in new.options:
            gained = [name for name in option.names if name not in before]
            if option.required and len(gained) == len(option.names):
                yield self.narrowed(
                    "required", gained[0], f"required option {gained[0]!r} was added"
                )
            elif gained:
                yield self.extended("option", gained[0], f"option {quoted(gained)} was added")

    def arguments(self, new: Command) -> Iterator[Finding]:
        pairs = itertools.zip_longest(self.old.arguments, new.arguments)
        takes_the_rest = any(each.takes < 0 for each in new.arguments)
        for number, (before, after) in enumerate(pairs, 1):
            noun = f"argument {number}"
            if before and after:
                yield from self._parameter(noun, "", before, after)
            elif before and not takes_the_rest:
                typed = "" if before.required else _typed(before)
                yield self.narrowed("argument", noun, f"{noun} was removed", typed)
            elif after and after.required:
                yield self.narrowed("required", noun, f"required {noun} was added")
            elif after:
                yield self.extended("argument", noun, f"optional {noun} was added")

    def _parameter(
        self, noun: str, name: str, old: CommandParameter, new: CommandParameter
    ) -> Iterator[Finding]:
        if new.required and not old.required:
            yield self.narrowed("required", noun, f"{noun} is now required")
        if old.takes != new.takes and new.takes >= 0:
            change = f"{noun} now takes {_value_count(new)}, not {_value_count(old)}"
            yield self.narrowed("values", noun, change, _typed(old, name), about=old)
        if old.repeats and not new.repeats:
            twice = f"{_typed(old, name)} {_typed(old, name)}"
            yield self.narrowed("repeats", noun, f"{noun} now counts only once", twice)
        yield from self._choices(noun, name, old, new)

    def _choices(
        self, noun: str, name: str, old: CommandParameter, new: CommandParameter
    ) -> Iterator[Finding]:
        if not new.choices or old.choices == new.choices:
            return
        if not old.choices:
            message = f"`{self.words}`: {noun} now takes only {quoted(new.choices)}"
            yield COMMAND_LINE_UNDECIDED.finding(
                self.path, message, Subject("choices", (self.words, noun))
            )
        elif lost := [each for each in old.choices if each not in new.choices]:
            change = f"{noun} no longer takes {quoted(lost)}"
            typed = f"{name} {lost[0]}".strip()
            yield self.narrowed("choices", f"{noun} {' '.join(lost)}", change, typed, about=old)
        else:
            gained = [each for each in new.choices if each not in old.choices]
            yield self.extended("choices", noun, f"{noun} now takes {quoted(gained)} too")


def _typed(parameter: CommandParameter, name: str = "") -> str:
    value = next(iter(parameter.choices), "VALUE")
    count = 2 if parameter.takes < 0 else parameter.takes
    return " ".join([name or next(iter(parameter.names), ""), *[value] * count]).strip()


def _value_count(parameter: CommandParameter) -> str:
    words = {-1: "any number of values", 0: "no value", 1: "one value"}
    return words.get(parameter.takes, f"{parameter.takes} values")
