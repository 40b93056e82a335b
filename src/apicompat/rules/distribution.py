"""The distribution: its Pythons, dependencies, extras, entry points, commands and `py.typed`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from apicompat.model.api import Api, Module
from apicompat.model.distribution import (
    Command,
    CommandParameter,
    Distribution,
    Part,
    Script,
    for_users,
)
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.paths import upwards_from
from apicompat.resolve.view import pythons_of
from apicompat.resolve.wording import quoted
from apicompat.rules.pair import DETAIL_CHANGED, Pair

ENTRY_POINT_REMOVED = Rule(
    "entry-point-removed",
    BREAKING,
    "The script is no longer installed, or the program that loads the plugin no longer finds it.",
    "Keep it for a release, and let it warn.",
)
EXTRA_REMOVED = Rule(
    "extra-removed",
    BREAKING,
    "An installer only warns of an extra that it doesn't know, and leaves out what that held.",
    "Keep the extra, even if it is empty or only requires its successor.",
)
PY_TYPED_REMOVED = Rule(
    "py-typed-removed",
    BREAKING,
    "Type checkers no longer read the package, so to them all of it is `Any`.",
    "Keep `py.typed`, and make sure that the build puts it into the wheel.",
)
REQUIRES_PYTHON_RAISED = Rule(
    "requires-python-raised",
    WARNING,
    "On a Python that was dropped, installers silently stay with an older release.",
    "Drop a Python in a minor release, and say so in the changelog.",
)
DEPENDENCY_MADE_OPTIONAL = Rule(
    "dependency-made-optional",
    WARNING,
    "What needs it now fails, until users ask for the extra.",
    "Add the extra a release earlier, so that users can ask for it in time.",
)
METADATA_UNDECIDED = Rule(
    "metadata-undecided",
    WARNING,
    "Only a build can now tell this part of the metadata, so nothing guards it.",
    "Declare it in `[project]`, or compare wheels.",
)
METADATA_CHANGED = Rule(
    "metadata-changed",
    COMPATIBLE,
    "The distribution offers more, or has other dependencies, and installs wherever it did.",
)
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


def compare_marker(pair: Pair[Module]) -> Iterator[Finding]:
    pair.claim("py_typed")
    subject = Subject("marker", ("py.typed",))
    if pair.old.py_typed and not _is_typed(pair.new.path, pair.versions.new.api):
        yield PY_TYPED_REMOVED.finding(pair.path, "its py.typed is gone", subject)
    elif pair.new.py_typed and not pair.old.py_typed:
        yield METADATA_CHANGED.finding(pair.path, "it now has a py.typed", subject)


def _is_typed(module: str, api: Api) -> bool:
    return any(path in api.modules and api.modules[path].py_typed for path in upwards_from(module))


def compare_distributions(old: Api, new: Api) -> Iterator[Finding]:
    unmatched = dict(new.distributions)
    for path, before in old.distributions.items():
        namesakes = [key for key, each in unmatched.items() if each.name == before.name]
        after = unmatched.pop(next(iter(namesakes), path), None) or _left_out(new, before)
        if after is None:
            message = f"only the old version has the metadata of {before.name}"
            yield METADATA_UNDECIDED.finding(path, message, Subject("metadata", (before.name,)))
        else:
            yield from _compare(for_users(before, old.modules), for_users(after, new.modules))
    for path, after in unmatched.items():
        if bare := _left_out(old, after):
            yield from _compare(bare, for_users(after, new.modules))
        else:
            message = f"only the new version has the metadata of {after.name}"
            yield METADATA_CHANGED.finding(path, message, Subject("metadata", (after.name,)))


def _left_out(api: Api, other: Distribution) -> Distribution | None:
    """A distribution with nothing but a name is not recorded. Live code may have no metadata."""
    is_live = bool(api.hints.module_files)
    has_metadata = other.path in (api.hints.bare_distributions if is_live else api.modules)
    return Distribution(other.path, other.name) if has_metadata else None


def _compare(old: Distribution, new: Distribution) -> list[Finding]:
    if old == new:
        return []
    findings: list[Finding] = []
    for part, compare in _PARTS.items():
        if part not in (*old.unread, *new.unread):
            findings += compare(old, new)
        elif part not in old.unread:
            message = f"only a build can now tell its {part.replace('_', ' ')}"
            subject = Subject("metadata", (part,))
            findings.append(METADATA_UNDECIDED.finding(new.path, message, subject))
    message = f"the metadata of {new.name} is recorded differently"
    return findings or [DETAIL_CHANGED.finding(new.path, message, Subject("metadata", (new.name,)))]


def _compare_pythons(old: Distribution, new: Distribution) -> Iterator[Finding]:
    if old.requires_python == new.requires_python:
        return
    before, after = pythons_of(old.requires_python), pythons_of(new.requires_python)
    subject = Subject("requires-python", old=old.requires_python, new=new.requires_python)
    message = f"requires-python changed from {subject.old or 'any'} to {subject.new or 'any'}"
    rule = REQUIRES_PYTHON_RAISED if before - after else METADATA_CHANGED
    yield rule.finding(new.path, message, subject)


def _compare_dependencies(old: Distribution, new: Distribution) -> Iterator[Finding]:
    for name in sorted({*old.dependencies} ^ {*new.dependencies}):
        subject = Subject("dependency", (name,))
        extras = [each.name for each in new.extras if name in each.dependencies]
        if name in new.dependencies:
            yield METADATA_CHANGED.finding(new.path, f"it now requires {name}", subject)
        elif extras:
            message = (
                f"{name} is no longer required, and comes only with the extra {quoted(extras)}"
            )
            yield DEPENDENCY_MADE_OPTIONAL.finding(new.path, message, subject)
        else:
            yield METADATA_CHANGED.finding(new.path, f"it no longer requires {name}", subject)


def _compare_extras(old: Distribution, new: Distribution) -> Iterator[Finding]:
    before = {each.name: each.dependencies for each in old.extras}
    after = {each.name: each.dependencies for each in new.extras}
    for name in sorted(before.keys() | after.keys()):
        subject = Subject("extra", (name,))
        if name not in before:
            yield METADATA_CHANGED.finding(new.path, f"extra {name!r} was added", subject)
        elif name not in after:
            yield EXTRA_REMOVED.finding(new.path, f"extra {name!r} was removed", subject)
        elif before[name] != after[name]:
            message = f"extra {name!r} now installs {', '.join(after[name]) or 'nothing'}"
            yield METADATA_CHANGED.finding(new.path, message, subject)


def _compare_entry_points(old: Distribution, new: Distribution) -> Iterator[Finding]:
    before = {each.name: each for each in old.scripts}
    after = {each.name: each for each in new.scripts}
    yield from _came_or_went(new.path, "script", {*before}, {*after})
    yield from _came_or_went(new.path, "entry point", {*old.entry_points}, {*new.entry_points})
    for name in sorted(before.keys() & after.keys()):
        yield from _compare_scripts(new.path, before[name], after[name])


def _came_or_went(path: str, noun: str, before: set[str], after: set[str]) -> Iterator[Finding]:
    for name in sorted(before ^ after):
        subject = Subject(noun, (name,))
        if name in before:
            yield ENTRY_POINT_REMOVED.finding(path, f"{noun} {name!r} was removed", subject)
        else:
            yield METADATA_CHANGED.finding(path, f"{noun} {name!r} was added", subject)


def _compare_scripts(path: str, old: Script, new: Script) -> Iterator[Finding]:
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


_PARTS: dict[Part, Callable[[Distribution, Distribution], Iterator[Finding]]] = {
    "requires_python": _compare_pythons,
    "dependencies": _compare_dependencies,
    "extras": _compare_extras,
    "entry_points": _compare_entry_points,
}
