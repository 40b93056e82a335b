"""A fallback for an import is not API: the name stands for what is imported."""

from __future__ import annotations

import ast
from collections.abc import Callable

from ...model.conditions import any_of
from ...model.hosts import hosts_of
from ...source.facts import Binding
from ...source.guards import LASTING_MODULES, UNTOLD, Choice
from ...source.scopes import SourceFile
from ...source.syntax import blocks_of
from ..inputs.files import definition_at, top_statements_of


def without_fallbacks(choices: list[Choice], owns: Callable[[str], bool]) -> list[Choice]:
    if len(choices) < 2:
        return choices
    foreign = [each for each in choices if is_foreign(each, owns)]
    if foreign and _are_interchangeable(choices, foreign):
        standard = [each for each in foreign if is_standard(each)]
        return [Choice(any_of(each.when for each in choices), (standard or foreign)[0].origin)]
    first, *others = choices
    if first.when.is_about_hosts or _is_beside(first, others[0]):
        return choices
    return [first, *(each for each in others if not _is_stand_in(each))]


def is_foreign(choice: Choice, owns: Callable[[str], bool]) -> bool:
    origin = choice.origin
    return origin is not UNTOLD and origin.definition is None and not owns(origin.dotted)


def _are_interchangeable(choices: list[Choice], foreign: list[Choice]) -> bool:
    """Not if platforms differ, nor if the package would rather use something of its own."""
    for choice in foreign:
        for test in choice.when.tests:
            if (hosts := hosts_of(test.text)) and hosts.dimension == "platform":
                return False
    first = choices[0]
    return first in foreign or first.when.is_about_hosts or _is_stand_in(first)


def is_standard(choice: Choice) -> bool:
    return choice.origin.dotted.partition(".")[0] in LASTING_MODULES


def _is_beside(one: Choice, other: Choice) -> bool:
    """Defined in one file, so that neither stands for an import."""
    files = [each.origin.definition and each.origin.definition.file for each in (one, other)]
    return files[0] is files[1]


def _is_stand_in(choice: Choice) -> bool:
    definition = choice.origin.definition
    if definition is None or not definition.binding.nesting.is_conditional:
        return False
    return is_stand_in(definition.file, definition.binding)


def is_stand_in(file: SourceFile, binding: Binding) -> bool:
    """Like `S3 = None`, `S3 = needs("boto3")`, or a class or a function that only raises."""
    for statement in top_statements_of(file.path):
        if statement.lineno == binding.line and not blocks_of(statement):
            return _does_nothing(definition_at(file.path, binding.line) or statement)
    return False


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return isinstance(value, ast.Call) or _is_blank(value)
        case ast.ClassDef(body=body):
            return all(map(_does_nothing, body))
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
            return isinstance(body[-1], ast.Raise) and all(map(_leads_to_raising, body[:-1]))
    return isinstance(statement, (ast.Pass, ast.Expr))


def _is_blank(value: ast.expr | None) -> bool:
    match value:
        case None | ast.Constant(None) | ast.Name("object" | "Any"):
            return True
    return False


def _leads_to_raising(statement: ast.stmt) -> bool:
    """A docstring, or the wording of the message."""
    return isinstance(statement, (ast.Expr, ast.Assign))
