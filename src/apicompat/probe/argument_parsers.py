"""The command line that a script makes with argparse, found by a dry run as far as its parse."""

from __future__ import annotations

import argparse
import ast
import contextlib
import dataclasses
import enum
import functools
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn

from ..model.distribution import Command, CommandParameter, Exclusion
from ..source.syntax import DEFINITIONS, blocks_of, called_name
from .dry_run.interpreter import DryRun, TooLongError
from .dry_run.runtime import Arguments, Jump
from .dry_run.values import UNKNOWN, Doubt, is_vague
from .inputs.files import top_statements_of
from .inputs.watching import RECORD, module_of_frame
from .loading.failures import ScriptError, require_shallow
from .loading.loader import Loader
from .objects import home_of, instance_dict, is_a, is_class, is_module, top_level

_LONGEST_RANGE = 20  # of choices, each of which takes a line
_HOLDERS = (argparse._ActionsContainer, argparse._SubParsersAction)
_ADDERS = ("add_argument", "add_parser", "add_subparsers")
_BUILDERS = (*_ADDERS, "__init__", "add_argument_group", "add_mutually_exclusive_group", "register")
_REPEATING = (argparse._AppendAction, argparse._AppendConstAction, argparse._CountAction)
# Without these, it can't be told what users may type.
_ESSENTIAL = ("action", "add_help", "aliases", "nargs", "parents", "parser_class", "prefix_chars")
# These only shape the help, and some Pythons refuse them.
_COSMETIC = ("color", "deprecated", "formatter_class", "metavar", "suggest_on_error")
_TEXTS = ("description", "epilog", "help", "prog", "usage", "version")


class _Parse(NamedTuple):
    commands: tuple[Command, ...]
    is_in_a_branch: bool


def parsed_commands(name: str, script: Any, loader: Loader) -> tuple[Command, ...]:
    """Empty unless it gets to a parse. Raises the error of an import that may matter."""
    run = _Run(loader)
    is_cut_short = False
    try:
        with _refusing_effects(), contextlib.suppress(Jump):
            run.call(script)
    except (Exception, TooLongError, ScriptError):
        is_cut_short = True
    run.undo()
    commands = _merged(list(run.parses.values()), is_cut_short)
    is_whole = commands and not any(each.partial for each in commands)
    if run.failure and not is_whole:
        raise run.failure
    if run.has_met_argparse and not is_whole:
        part = "a part of its command line" if commands else "its command line"
        loader.notices.append(
            f"the script {name!r} uses argparse, but {part} can't be told without running it, "
            "and is not checked"
        )
    return commands


@contextlib.contextmanager
def _refusing_effects() -> Iterator[None]:
    """A second guard: Python itself calls some methods, such as an object's `__hash__`."""

    def refuse(*arguments: object) -> NoReturn:
        raise ScriptError(may_import=False)

    def before_acting(caller: types.FrameType, destroys: bool) -> None:
        actor = module_of_frame(caller)
        if "importlib" not in actor and top_level(actor) != top_level(__name__):  # for their caches
            refuse()

    outer = RECORD.before_acting, os._exit
    RECORD.before_acting, os._exit = before_acting, refuse  # type: ignore[assignment]
    try:
        yield
    finally:
        RECORD.before_acting, os._exit = outer


def _merged(parses: list[_Parse], is_cut_short: bool) -> tuple[Command, ...]:
    """The last parser's, with the options that earlier ones have taken out of its way."""
    whole = [each for each in parses if not each.commands[0].ignores_unknown]
    if not parses:
        return ()
    last = (whole or parses)[-1]
    has_rivals = any(each.commands != last.commands for each in whole)
    if has_rivals and last.is_in_a_branch:
        return ()  # the script picks one by its own means
    root, *below = last.commands
    options = list(root.options)
    is_partial = root.partial or has_rivals or is_cut_short
    for parse in parses:
        other, *others_below = parse.commands
        if parse is last or not other.ignores_unknown:
            continue
        if other.arguments and other.arguments != root.arguments:
            if last.is_in_a_branch or not parse.is_in_a_branch:
                return ()  # the last parser gets only what follows those
            is_partial = True  # the script has a second mode
        else:
            taken = {name for each in options for name in each.names}
            options += [each for each in other.options if taken.isdisjoint(each.names)]
            is_partial = is_partial or other.partial or bool(others_below and not below)
    # One that neither offers help nor refuses anything has most likely left the rest to another.
    is_partial |= not whole and not any("--help" in each.names for each in options)
    options.sort(key=lambda each: each.names)
    return (dataclasses.replace(root, options=tuple(options), partial=is_partial), *below)


class _Run(DryRun):
    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        self.parses: dict[int, _Parse] = {}  # by parser
        self.has_met_argparse = False
        self._partial: set[int] = set()  # parsers that may take more, as `_key` gives them
        self._is_all_partial = False
        self._of_some_hosts: set[str] = set()  # names that an import adds under a condition

    def is_followed(self, value: object) -> bool:
        if is_module(value) or type(value) is types.FunctionType:
            return value is argparse or home_of(value) == "argparse"
        cls: Any = value if is_class(value) else type(value)
        return type.__subclasscheck__(argparse.Action, cls) or issubclass(cls, _HOLDERS)

    def global_of_library(
        self, live: Any, file: str, name: str, evaluate: Callable[[], Any]
    ) -> Any:
        if not is_a(live, _HOLDERS):
            return live
        self.has_met_argparse = True
        statements = top_statements_of(file)
        for statement in statements:
            if blocks_of(statement) and not isinstance(statement, (ast.For, ast.With)):
                self._of_some_hosts.update(_names_added_in(statement))
        uses = [
            each
            for each in statements
            if any(isinstance(node, ast.Name) and node.id == name for node in _outside_bodies(each))
        ]
        match uses:
            case [ast.Assign(_, ast.Call(ast.Name(builder), []))] if builder.islower():
                if is_a(fresh := evaluate(), _HOLDERS):
                    return fresh
        return live

    def are_alike(self, one: object, other: object) -> bool:
        if not is_a(one, argparse.ArgumentParser) or not is_a(other, argparse.ArgumentParser):
            return super().are_alike(one, other)
        first, second = ([*self._commands(each, Command(""), set())] for each in (one, other))
        return first == second

    def call_outside(self, callee: Any, arguments: Arguments, name: str) -> Any:
        if type(callee) is types.FunctionType and self.is_followed(callee):
            self.has_met_argparse = True
            return self._call_argparse(callee, arguments)
        self.has_met_argparse |= name in ("parse_args", "parse_known_args")
        self._is_all_partial |= name in _ADDERS  # to a parser of which the run has lost track
        if name not in ("autocomplete", "print"):  # the first is argcomplete's
            given = [*arguments.positional, *arguments.keywords.values()]
            self._partial.update(map(_key, _holders_in(given)))
        return UNKNOWN

    def _call_argparse(self, function: Any, arguments: Arguments) -> Any:
        name = function.__name__
        holder, *positional = arguments.positional or [UNKNOWN]
        if name in ("error", "exit"):
            raise Jump("exit")
        if name.startswith("parse_") and is_a(holder, argparse.ArgumentParser):
            return self._parse(holder, name, [*positional, arguments.keywords.get("args")][0])
        if name not in _BUILDERS or not self.is_followed(holder):
            if name.startswith("_"):  # such as `_add_action`
                self._partial.add(_key(holder))
            return UNKNOWN
        for each in (instance_dict(holder), *instance_dict(holder).values()):
            self.will_change(each)
        result = self._build(function, holder, positional, arguments.keywords)
        if result is UNKNOWN or UNKNOWN in arguments.keywords:
            self._partial.add(_key(holder))
        for parent in arguments.keywords.get("parents", ()) if result is not UNKNOWN else ():
            if _key(parent) in self._partial:
                self._partial.add(_key(result or holder))
        return self.note_birth(result)

    def _build(
        self, function: Any, holder: Any, positional: list[Any], given: dict[Any, Any]
    ) -> Any:
        """The real call. A class of the package's that it makes gets a dry run of its own."""
        is_adder = function.__name__ in _ADDERS
        essentials = [given.get(key) for key in _ESSENTIAL] + positional * is_adder
        if is_vague(essentials) or any(map(is_vague, essentials)):
            return UNKNOWN
        if UNKNOWN in given and is_adder and not positional:
            return UNKNOWN
        keywords = {
            key: _stand_in(key, value)
            for key, value in given.items()
            if key is not UNKNOWN and key not in _COSMETIC
        }
        if given.get("choices") is not None and is_vague(self.call(list, given["choices"])):
            keywords["choices"] = [None]
        if is_class(keywords.get("action")) and function.__name__ == "add_argument":
            keywords["action"] = functools.partial(self.call, keywords["action"])
        positional = ["" if each is UNKNOWN else each for each in positional]
        try:
            result = function(holder, *positional, **keywords)
        except Exception as error:
            # Both sides of a test may add the same option.
            return None if self.doubts and "conflicting" in str(error) else UNKNOWN
        if is_a(result, argparse._SubParsersAction):
            result._parser_class = functools.partial(self.call, result._parser_class)
        return result

    def _parse(self, parser: Any, method: str, words: Any) -> Any:
        if type(words) in (list, tuple) and not is_vague(words):
            return UNKNOWN  # those are not what users type
        root, *below = self._commands(parser, Command(""), {*self.doubts})
        given = [each for each in (words, self.attribute(sys, "argv")) if type(each) is list]
        verbs = {each.name for each in below}
        if any(type(word) is str and word in verbs for each in given for word in each):
            raise Jump("exit")  # the script stands for one subcommand of another
        root = dataclasses.replace(root, ignores_unknown="known" in method)
        self.parses.pop(id(parser), None)
        self.parses[id(parser)] = _Parse((root, *below), self.branches > 0)
        if "known" not in method:
            raise Jump("exit")
        return UNKNOWN

    def _commands(self, parser: Any, command: Command, given: set[Doubt]) -> Iterator[Command]:
        """`given` are the doubts that have come true by the time that this parser is used."""
        require_shallow(command.name.replace(" ", "."))
        given = given | {*self.doubts_at_birth(parser)}
        groups = [each for each in parser._actions if is_a(each, argparse._SubParsersAction)]
        actions = [each for each in parser._actions if each not in groups]
        parameters = {
            each: self._parameter(each, self._is_conditional(each, given))
            for each in actions
            if self._is_everywhere(each.option_strings or [each.dest])
        }
        arguments = [each for each in parameters if not each.option_strings]
        labels = {
            each: parameter.names[0] for each, parameter in parameters.items() if parameter.names
        }
        labels |= {each: str(number) for number, each in enumerate(arguments, 1)}
        exclusions = {
            Exclusion(tuple(sorted(labels[each] for each in members)), group.required is True)
            for group in parser._mutually_exclusive_groups
            if (members := [each for each in group._group_actions if each in labels])
        }
        options = [each for each in parameters.values() if each.names]
        is_partial = not self._partial.isdisjoint(map(_key, [parser, *groups]))
        yield dataclasses.replace(
            command,
            options=tuple(sorted(options, key=lambda each: each.names)),
            arguments=tuple(parameters[each] for each in arguments),
            exclusions=tuple(sorted(exclusions, key=lambda each: (each.members, each.required))),
            needs_subcommand=any(each.required is True for each in groups),
            exact_names=parser.allow_abbrev is False,
            partial=is_partial or self._is_all_partial or bool(self._of_some_hosts),
        )
        for group in groups:
            hidden = [each.dest for each in group._choices_actions if _is_hidden(each)]
            names: dict[Any, list[str]] = {}
            for name, subparser in group._name_parser_map.items():
                if self._is_everywhere([name]) and len(name.split()) == 1:
                    names.setdefault(subparser, []).append(name)
            for subparser, (name, *aliases) in sorted(names.items(), key=lambda each: each[1]):
                self.parses.pop(id(subparser), None)  # a shortcut to it is no other parser
                below = Command(
                    f"{command.name} {name}".strip(),
                    hidden=name in hidden,
                    aliases=tuple(sorted(aliases)),
                    conditional=self._is_conditional(subparser, given),
                )
                yield from self._commands(subparser, below, given)

    def _is_conditional(self, part: object, given: set[Doubt]) -> bool:
        return any(not each.is_settled for each in {*self.doubts_at_birth(part)} - given)

    def _is_everywhere(self, names: list[str]) -> bool:
        return self._of_some_hosts.isdisjoint(names) and not any(
            map(self.loader.secrets.gave, names)
        )

    def _parameter(self, action: Any, is_conditional: bool) -> CommandParameter:
        names = sorted(map(str.__str__, action.option_strings), key=lambda name: (-len(name), name))
        nargs = 1 if action.nargs is None else action.nargs
        may_be_empty = nargs in (argparse.OPTIONAL, argparse.ZERO_OR_MORE, argparse.REMAINDER)
        # Pythons differ in whether they call an argument with `*` required, but none needs it.
        is_required = action.required is True if names else not may_be_empty and nargs != 0
        choices = self._choices(action)
        return CommandParameter(
            tuple(names),
            takes=nargs if type(nargs) is int else 1 if nargs == argparse.OPTIONAL else -1,
            required=is_required and not is_conditional,
            repeats=bool(names) and is_a(action, _REPEATING),
            hidden=_is_hidden(action),
            choices=choices,
            optional_value=bool(names) and may_be_empty,
            takes_options=nargs in (argparse.REMAINDER, argparse.PARSER),
            unlisted_choices=self.attribute(action, "choices") is not None and not choices,
            conditional=is_conditional,
        )

    def _choices(self, action: Any) -> tuple[str, ...]:
        """None unless the source spells them all, since any other may differ between hosts."""
        choices = self.call(list, self.attribute(action, "choices"))
        values = [
            each.value
            if is_a(each, enum.Enum) and (action.type is type(each) or is_a(each, str))
            else each
            for each in choices
        ]
        if not all(type(each) in (str, int) for each in values):
            return ()
        texts = sorted(set(map(str, values)))
        if type(action.choices) is range and self.has_made(action):
            return tuple(texts) if len(texts) <= _LONGEST_RANGE else ()
        return tuple(texts) if all(map(self.loader.secrets.is_written, texts)) else ()


def _stand_in(key: str, value: Any) -> Any:
    """For a keyword whose value is unknown, or of no account."""
    if key in _TEXTS:
        return value if value is None or value is argparse.SUPPRESS else "text"
    if key == "type":
        return value if value is None or is_class(value) else str
    return "unknown" if value is UNKNOWN and key != "required" else value is not UNKNOWN and value


def _is_hidden(action: Any) -> bool:
    text = instance_dict(action).get("help")  # a property would run
    return type(text) is str and text == argparse.SUPPRESS


def _key(holder: object) -> int:
    """A parser shares it with its groups of options."""
    return id(instance_dict(holder).get("_actions", holder))


def _holders_in(values: list[Any], depth: int = 2) -> Iterator[object]:
    for value in values:
        if type(value) is types.MethodType:
            value = value.__self__
        if is_a(value, _HOLDERS):
            yield value
        elif depth and not is_module(value) and not is_class(value):
            names = value if type(value) is dict else instance_dict(value)
            held = value if type(value) in (list, tuple) else names.values()
            yield from _holders_in(list(held), depth - 1)


def _outside_bodies(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, DEFINITIONS):
        for inner in ast.iter_child_nodes(node):
            yield from _outside_bodies(inner)


def _names_added_in(statement: ast.stmt) -> Iterator[str]:
    for node in _outside_bodies(statement):
        if isinstance(node, ast.Call) and called_name(node) in _ADDERS:
            yield from (str(each.value) for each in node.args if isinstance(each, ast.Constant))
