"""Command lines: their subcommands, options and arguments."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from apicompat.model.distribution import Command, CommandParameter, Script
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.resolve.wording import quoted
from apicompat.rules.command_examples import Usage, fewest, labelled, typed, words_for

COMMAND_LINE_NARROWED = Rule(
    "command-line-narrowed",
    BREAKING,
    "A subcommand, an option, an argument or a choice is gone, takes other values, or is now "
    "required, so a command line that worked fails.",
    "Keep the old spelling beside the new, with `hidden=True` or `help=argparse.SUPPRESS`; give "
    "what is new a default.",
)
COMMAND_LINE_UNDECIDED = Rule(
    "command-line-undecided",
    WARNING,
    "Something hidden is gone, a command line may now mean something else, or the goldens no "
    "longer show what the script takes.",
    "Check by hand that the documented command lines still work.",
)
COMMAND_LINE_EXTENDED = Rule(
    "command-line-extended", COMPATIBLE, "Every command line that worked still does."
)


_CLICKS_HELP = CommandParameter(("--help",), takes=0)


def compare_scripts(path: str, old: Script, new: Script) -> Iterator[Finding]:
    """Subcommands, options and arguments: breaking when an old command line fails."""
    if old.unverified or new.unverified or old == new:
        return
    before, after = _commands(old), _commands(new)
    subject = Subject("command line", (new.name,))
    if before and after:
        usages = Usage(before), Usage(after)
        line = _Line(path, (new.name,), *usages, before[0], after[0], not new.commands)
        if findings := list(line.compare()):
            yield from findings
        elif new.argparse_commands:
            message = f"the command line of `{new.name}` has changed, and takes all that it did"
            yield COMMAND_LINE_EXTENDED.finding(path, message, subject)
    elif before:
        message = f"the command line of `{new.name}` can no longer be told, so it is not checked"
        yield COMMAND_LINE_UNDECIDED.finding(path, message, subject)
    else:
        message = f"the command line of `{new.name}` is now recorded"
        yield COMMAND_LINE_EXTENDED.finding(path, message, subject)


def _commands(script: Script) -> tuple[Command, ...]:
    """With what click does for every command, in case the other side uses argparse."""
    commands = []
    for command in script.commands:
        has_help = any("--help" in each.names for each in command.options)
        options = command.options if has_help else (*command.options, _CLICKS_HELP)
        commands.append(dataclasses.replace(command, options=options, exact_names=True))
    return tuple(commands) or script.argparse_commands


class _Line(NamedTuple):
    """One command of a script, as users type it."""

    path: str
    words: tuple[str, ...]
    old_usage: Usage
    new_usage: Usage
    old: Command
    new: Command
    is_argparse: bool  # now; then nothing is breaking unless argparse refuses an old line

    def compare(self) -> Iterator[Finding]:
        yield from self._options()
        yield from self._counted_arguments() if self.is_argparse else self._arguments()
        yield from self._exclusions()
        if self.new.needs_subcommand and not self.old.needs_subcommand:
            if self._broken(lines := self._lines()):
                yield self._narrowed(
                    "required", "subcommand", "a subcommand is now required", lines
                )
        if self.is_argparse and self.new.exact_names and not self.old.exact_names:
            yield self._undecided("abbreviations", "", "options can no longer be abbreviated")
        if self.old.ignores_unknown and not self.new.ignores_unknown:
            yield self._undecided("unknown options", "", "unknown options are now refused")
        if self.new.conditional and not self.old.conditional:
            yield self._undecided("condition", "", "the subcommand now depends on a condition")
        yield from self._subcommands()

    def _finding(
        self, rule: Rule, kind: str, name: str, change: str, example: str | None = None
    ) -> Finding:
        words = " ".join(self.words)
        return rule.finding(
            self.path, f"`{words}`: {change}", Subject(kind, (words, name)), example
        )

    def _extended(self, kind: str, name: str, change: str) -> Finding:
        return self._finding(COMMAND_LINE_EXTENDED, kind, name, change)

    def _undecided(self, kind: str, name: str, change: str) -> Finding:
        return self._finding(COMMAND_LINE_UNDECIDED, kind, name, change)

    def _narrowed(
        self, kind: str, name: str, change: str, lines: list[list[str]], doubt: str = ""
    ) -> Finding:
        """`lines` are those that it may have broken."""
        broken = self._broken(lines)
        if not broken and not doubt:
            doubt = "the old command line is still taken, but may mean something else"
        if doubt:
            return self._undecided(kind, name, f"{change}; {doubt}")
        example = " ".join([self.words[0], *broken[0]])
        is_let_by = self.new_usage.root.ignores_unknown and kind in ("option", "argument", "values")
        return self._finding(
            COMMAND_LINE_NARROWED, kind, name, change, None if is_let_by else example
        )

    def _lines(self, added: Iterable[str] = (), values: list[str] | None = None) -> list[list[str]]:
        return list(self.old_usage.lines(self.words[1:], list(added), values))

    def _broken(self, lines: list[list[str]]) -> list[list[str]]:
        """The first that worked and now fails, if any does."""
        worked = filter(self.old_usage.takes, lines)
        if not self.is_argparse:
            return list(itertools.islice(worked, 1)) or lines[:1]
        return list(itertools.islice(itertools.filterfalse(self.new_usage.takes, worked), 1))

    def _doubt_of_loss(self, lost: Command | CommandParameter) -> str:
        if lost.hidden:
            return "it was hidden"
        if lost.conditional:
            return "it depended on a condition"
        return "a part of the command that is not recorded may have it" * self.new.partial

    def _doubt_of_gain(self) -> str:
        return "a part of the command that was not recorded may have had it" * self.old.partial

    def _subcommands(self) -> Iterator[Finding]:
        before, after = self.old_usage.subcommands(self.old), self.new_usage.subcommands(self.new)
        for word in sorted(before.keys() | after.keys()):
            line = self._replace(words=(*self.words, word))
            if word not in before:
                yield line._extended("subcommand", "", "the subcommand was added")
            elif word not in after:
                doubt = self._doubt_of_loss(before[word])
                noun = "alias" if word in before[word].aliases else "subcommand"
                yield line._narrowed(
                    "subcommand", "", f"the {noun} was removed", line._lines(), doubt
                )
            elif word == next(
                each for each in words_for(before[word]) if after.get(each) is after[word]
            ):
                yield from line._replace(old=before[word], new=after[word]).compare()

    def _options(self) -> Iterator[Finding]:
        before = {name: each for each in self.old.options for name in each.names}
        after = {name: each for each in self.new.options for name in each.names}
        for option in self.old.options:
            if lost := [name for name in option.names if name not in after]:
                lines = [line for name in lost for line in self._lines(typed(option, name))]
                change = f"{_named(lost)} was removed"
                yield self._narrowed("option", lost[0], change, lines, self._doubt_of_loss(option))
            if kept := [name for name in option.names if name in after]:
                yield from self._option(kept[0], option, after[kept[0]])
        for option in self.new.options:
            gained = [name for name in option.names if name not in before]
            if option.required and len(gained) == len(option.names):
                change = f"required option {gained[0]!r} was added"
                yield self._narrowed(
                    "required", gained[0], change, self._lines(), self._doubt_of_gain()
                )
            elif gained:
                yield self._extended("option", gained[0], f"{_named(gained)} was added")

    def _option(self, name: str, old: CommandParameter, new: CommandParameter) -> Iterator[Finding]:
        noun = f"option {name!r}"
        if new.required and not old.required:
            yield self._narrowed("required", noun, f"{noun} is now required", self._lines())
        if new.conditional and not old.conditional:
            yield self._undecided("condition", noun, f"{noun} now depends on a condition")
        if _value_count(old) != _value_count(new):
            yield self._values(noun, name, old, new)
        if old.repeats and not new.repeats:
            twice = self._lines(typed(old, name) * 2)
            yield self._narrowed("repeats", noun, f"{noun} now counts only once", twice)
        yield from self._choices(noun, old, new, lambda value: self._lines([name, *value]))

    def _values(
        self, noun: str, name: str, old: CommandParameter, new: CommandParameter
    ) -> Finding:
        change = f"{noun} now takes {_value_count(new)}, not {_value_count(old)}"
        counts = [abs(old.takes), fewest(old), *[abs(new.takes) + 1] * (old.takes < 0)]
        lines = [line for count in counts for line in self._lines(typed(old, name, count))]
        lines += self._lines([*typed(old, name), "-x"]) if old.takes_options else []
        takes_fewer = new.takes >= 0 and not 0 <= old.takes <= new.takes
        is_narrower = takes_fewer or fewest(new) > fewest(old)
        # One that takes more may take what was meant for an argument.
        may_take_more = new.takes != old.takes or new.takes_options
        if is_narrower or (self.is_argparse and self._broken(lines)):
            return self._narrowed("values", noun, change, lines)
        if self.is_argparse and may_take_more and (self.old.arguments or new.takes_options):
            return self._undecided("values", noun, f"{change}, and may take what follows it")
        return self._extended("values", noun, change)

    def _with_argument(self, index: int, value: list[str]) -> list[list[str]]:
        values = []
        for number, each in enumerate(self.old.arguments):
            is_needed = each.required or number < index
            values += value if number == index else typed(each) * is_needed
        return self._lines(values=values)

    def _arguments(self) -> Iterator[Finding]:
        pairs = itertools.zip_longest(self.old.arguments, self.new.arguments)
        takes_the_rest = any(each.takes < 0 for each in self.new.arguments)
        for index, (old, new) in enumerate(pairs):
            noun = f"argument {index + 1}"
            if old and new:
                if new.required and not old.required:
                    yield self._narrowed("required", noun, f"{noun} is now required", self._lines())
                if old.takes != new.takes and new.takes >= 0:
                    change = f"{noun} now takes {_value_count(new)}, not {_value_count(old)}"
                    value = typed(old, count=new.takes + 1 if old.takes < 0 else None)
                    yield self._narrowed("values", noun, change, self._with_argument(index, value))
                yield from self._choices(
                    noun, old, new, functools.partial(self._with_argument, index)
                )
            elif old and not takes_the_rest:
                lines = self._with_argument(index, typed(old))
                yield self._narrowed("argument", noun, f"{noun} was removed", lines)
            elif new and new.required:
                yield self._narrowed("required", noun, f"required {noun} was added", self._lines())
            elif new:
                yield self._extended("argument", noun, f"optional {noun} was added")

    def _counted_arguments(self) -> Iterator[Finding]:
        """argparse shares out the values, so only their number matters, and their choices."""
        old, new = self.old.arguments, self.new.arguments
        change = f"it now takes {_argument_count(new)}, not {_argument_count(old)}"
        most = sum(abs(each.takes) for each in (*old, *new)) + 1
        full = [
            word for each in old for word in typed(each, count=most if each.takes < 0 else None)
        ]
        lines = [
            line for count in range(len(full) + 1) for line in self._lines(values=full[:count])
        ]
        if sum(map(fewest, new)) > sum(map(fewest, old)):
            lines = self._lines() + lines
            yield self._narrowed("required", "arguments", change, lines, self._doubt_of_gain())
        elif _most(new) < _most(old):
            yield self._narrowed(
                "argument", "arguments", change, lines, self._doubt_of_loss(old[-1])
            )
        elif _argument_count(old) != _argument_count(new):
            yield self._extended("argument", "arguments", change)
        elif any(each.takes_options for each in old) > any(each.takes_options for each in new):
            lines = self._lines(values=[*(word for each in old for word in typed(each)), "--other"])
            yield self._narrowed(
                "values", "arguments", "its arguments no longer take options", lines
            )
        indexes = sorted(range(len(old)), key=lambda index: not old[index].required)
        for index, after in zip(
            indexes, sorted(new, key=lambda each: not each.required), strict=False
        ):
            lines_with = functools.partial(self._with_argument, index)
            yield from self._choices(f"argument {index + 1}", old[index], after, lines_with)

    def _choices(
        self,
        noun: str,
        old: CommandParameter,
        new: CommandParameter,
        lines_with: Callable[[list[str]], list[list[str]]],
    ) -> Iterator[Finding]:
        if new.unlisted_choices and not old.unlisted_choices:
            yield self._undecided("choices", noun, f"{noun} now has choices that are not recorded")
        elif not new.choices or old.choices == new.choices:
            return
        elif not old.choices:
            yield self._undecided("choices", noun, f"{noun} now takes only {quoted(new.choices)}")
        elif lost := [each for each in old.choices if each not in new.choices]:
            change = f"{noun} no longer takes {quoted(lost)}"
            lines = lines_with(lost[:1] * abs(old.takes))
            yield self._narrowed("choices", f"{noun} {' '.join(lost)}", change, lines)
        else:
            gained = [each for each in new.choices if each not in old.choices]
            yield self._extended("choices", noun, f"{noun} now takes {quoted(gained)} too")

    def _exclusions(self) -> Iterator[Finding]:
        before = labelled(self.old) | {
            name: each for each in self.old.options for name in each.names
        }
        after = labelled(self.new)
        for group in self.new.exclusions:
            if group in self.old.exclusions:
                continue
            members = {}  # as the old command took them
            for label in filter(after.__contains__, group.members):
                if names := [name for name in after[label].names or [label] if name in before]:
                    members[label] = typed(before[names[0]], names[0] if after[label].names else "")
            for pair in itertools.combinations(members, 2):
                if self._broken(lines := self._lines(members[pair[0]] + members[pair[1]])):
                    change = f"{_nouns(pair, 'and')} can no longer be given together"
                    yield self._narrowed("exclusion", " ".join(pair), change, lines)
            if group.required:
                # An old line that has none of them, but not because one has gone.
                known = {name for each in self.new.options for name in each.names}
                gone = before.keys() - known
                lines = [line for line in self._lines() if gone.isdisjoint(line)]
                if self._broken(lines):
                    change = f"{_nouns(group.members, 'or')} is now required"
                    name = " ".join(group.members)
                    yield self._narrowed("required", name, change, lines, self._doubt_of_gain())


def _nouns(labels: Iterable[str], conjunction: str) -> str:
    nouns = [f"argument {each}" if each.isdigit() else repr(each) for each in labels]
    return f" {conjunction} ".join(nouns)


def _named(names: list[str]) -> str:
    return f"option {'/'.join(map(repr, names))}"


def _value_count(parameter: CommandParameter) -> str:
    if parameter.takes_options:
        return "the rest of the line"
    if parameter.optional_value:
        return "at most one value" if parameter.takes == 1 else "any number of values"
    any_number = "one value or more" if parameter.names else "any number of values"
    words = {-1: any_number, 0: "no value", 1: "one value"}
    return words.get(parameter.takes, f"{parameter.takes} values")


def _most(arguments: Iterable[CommandParameter]) -> float:
    return sum(math.inf if each.takes < 0 else each.takes for each in arguments)


def _argument_count(arguments: tuple[CommandParameter, ...]) -> str:
    least, most = sum(map(fewest, arguments)), _most(arguments)
    if least == most:
        return {0: "no argument", 1: "one argument"}.get(least, f"{least} arguments")
    return f"{least} or more arguments" if most == math.inf else f"{least} to {most} arguments"
