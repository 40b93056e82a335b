"""What one source file says, as plain data that can be cached.

Facts are named tuples because a large package has some 100,000, and every run loads them all.
"""

from __future__ import annotations

import ast
from typing import Literal, NamedTuple

from .bodies import PLAIN_BODY, Body, WarningCall
from .outline import Outline
from .statements import (
    Assignment,
    Declaration,
    Import,
    Nesting,
    SimpleBinding,
    TypeStatement,
    WrittenParameter,
    WrittenTypeParameter,
)
from .syntax import parse


class FunctionStatement(NamedTuple):
    """A `def`, or a lambda that is given a name."""

    name: str
    line: int
    nesting: Nesting
    parameters: tuple[WrittenParameter, ...]
    returns: str | None = None
    type_parameters: tuple[WrittenTypeParameter, ...] = ()
    decorators: tuple[str, ...] = ()  # the last name of each: `final` for `@typing.final`
    docstring_line: int | None = None
    is_async: bool = False
    overloads: tuple[FunctionStatement, ...] = ()  # those that come just before it
    body: Body = PLAIN_BODY


class ClassStatement(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    qualname: str
    last_line: int
    bases: tuple[str, ...]
    keywords: dict[str, str]  # such as `total=False`
    type_parameters: tuple[WrittenTypeParameter, ...]
    decorators: tuple[str, ...]
    docstring_line: int | None
    names: dict[str, list[Binding]]
    instance_attributes: dict[str, Assignment]  # those assigned through `self`


# One statement that gives a name its meaning.
Binding = SimpleBinding | FunctionStatement | ClassStatement


class ListingChange(NamedTuple):
    """A statement that sets `__all__`, or changes it."""

    kind: Literal["set", "add", "remove"]
    names: str  # an expression for a list of them
    line: int
    nesting: Nesting


class Facts(NamedTuple):
    names: dict[str, list[Binding]]
    star_imports: list[Import]
    mutated: set[str]  # names whose value is changed in place, or from inside a function
    functions: dict[int, FunctionStatement]  # by the code object's first line
    classes: dict[int, ClassStatement]  # by line
    listing_changes: list[ListingChange]
    deleted: set[str]  # by `del`, outside functions
    warnings: tuple[WarningCall, ...] = ()
    says_private: bool = False  # in its docstring
    may_make_names: bool = False  # as through `globals()`
    is_script: bool = False  # it plainly acts as it is imported
    may_refuse: bool = False  # its import may well raise on some hosts
    outline: Outline = Outline()
    mentions_argparse: bool = False  # anywhere, even in a body


def no_facts() -> Facts:
    return Facts({}, [], set(), {}, {}, [], set())


def bindings_run(facts: Facts, name: str) -> list[Binding]:
    """Those of a module's statements that bind the name when it is imported, on any host."""
    return list(filter(binds_at_run_time, facts.names.get(name, ())))


def names_bound(facts: Facts) -> set[str]:
    """All that a module's own statements may leave in it, less what `import *` brings."""
    return {name for name in facts.names if bindings_run(facts, name)} - facts.deleted


def imports_in(facts: Facts) -> list[Import]:
    """Those at a module's top level, less `import *`."""
    return [each for bindings in facts.names.values() for each in bindings if type(each) is Import]


def has_def_or_class(facts: Facts, name: str) -> bool:
    return any(map(is_def_or_class, facts.names.get(name, ())))


def is_decorated(binding: Binding, name: str) -> bool:
    return isinstance(binding, (FunctionStatement, ClassStatement)) and name in binding.decorators


def is_def_or_class(binding: Binding) -> bool:
    return isinstance(binding, (FunctionStatement, ClassStatement))


def is_temporary(binding: Binding) -> bool:
    return isinstance(binding, Assignment) and binding.is_temporary


def binds_at_run_time(binding: Binding) -> bool:
    return not isinstance(binding, Declaration) and not binding.nesting.is_typing_only


def annotation_of(binding: Binding) -> str | None:
    if isinstance(binding, (Assignment, Declaration)):
        return binding.annotation
    return None


def type_parameters_of(binding: Binding) -> tuple[WrittenTypeParameter, ...]:
    if isinstance(binding, (FunctionStatement, ClassStatement, TypeStatement)):
        return binding.type_parameters
    return ()


def effective(bindings: list[Binding]) -> list[Binding]:
    """Those of a name's bindings that can decide its value at run time."""
    if len(bindings) <= 1:
        return bindings
    live = list(filter(binds_at_run_time, bindings)) or bindings
    for index in reversed(range(len(live))):
        if not live[index].nesting.is_conditional:
            return live[index:]
    return live


def expression_of(binding: Binding) -> ast.expr | None:
    """What the statement assigns to the name, if one expression says."""
    if not isinstance(binding, (Assignment, TypeStatement)) or binding.expression is None:
        return None
    node = parse(binding.expression)
    if isinstance(binding, Assignment) and binding.position is not None:
        return ast.Subscript(node, ast.Constant(binding.position))
    return node


def call_of(binding: Binding) -> ast.Call | None:
    """The call whose result the statement assigns."""
    node = expression_of(binding)
    return node if isinstance(node, ast.Call) else None
