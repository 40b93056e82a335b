"""What a type says that a value is: one of the library's types, or a caller's annotation."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from apicompat.impact.code.syntax import dotted, is_none, last_name
from apicompat.impact.inference.meanings import (
    Meaning,
    class_of,
    instance_of,
    mapping_of,
    one_of,
    row_of,
    sequence_of,
)
from apicompat.impact.library.given import Given, plain_type
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Class
from apicompat.model.paths import name_of
from apicompat.model.types import ANY, ANY_NUMBER, Named, Type

# What a dotted name means where the annotation stands. It takes the name and not its node,
# because a quoted annotation's nodes are in no scope.
LookUp = Callable[[str], Meaning]

_SEQUENCES = frozenset(
    "abstractset asyncgenerator asynciterable asynciterator collection deque frozenset generator "
    "iterable iterator keysview list mutablesequence mutableset sequence set valuesview".split()
)
_MAPPINGS = frozenset(
    "defaultdict dict mapping mappingproxytype mutablemapping ordereddict".split()
)
_DEEPEST = 4  # a type alias may hold itself


def _generic(name: str, arguments: Sequence[Meaning], *, ends_in_dots: bool) -> Meaning:
    """One of the standard containers, under its own name or under that which `typing` has."""
    name = name.lower()
    if name in _MAPPINGS and len(arguments) == 2:
        return mapping_of(*arguments)
    if name in _SEQUENCES or (name == "tuple" and ends_in_dots):
        return sequence_of(arguments[0])
    if name == "tuple":
        return row_of(arguments)
    if name == "type":
        return class_of(arguments[0])
    return None


def of_library_type(library: Library, given: Given, depth: int = 0) -> Meaning:
    if instance := library.instance(given):
        return instance
    old = plain_type(library.old.view, given.old)
    new = plain_type(library.new.view, given.new)
    if not isinstance(old, Named) or not isinstance(new, Named) or depth > _DEEPEST:
        return None
    arguments = []
    for before, after in zip(old.arguments, new.arguments, strict=False):
        arguments.append(of_library_type(library, Given(given.giver, before, after), depth + 1))
    if not arguments:
        return None
    return _generic(name_of(old.name), arguments, ends_in_dots=old.arguments[-1] == ANY_NUMBER)


def _as_types(meaning: Meaning) -> tuple[Type, Type]:
    """In each version."""
    match meaning:
        case LibraryObject(old=Class(old), new=Class(new), is_instance=True):
            return Named(old), Named(new)
    return ANY, ANY


class Annotation:
    """Reads one of a caller's annotations."""

    def __init__(self, library: Library, look_up: LookUp) -> None:
        self._library = library
        self._look_up = look_up

    def of(self, node: ast.expr) -> Meaning:
        match node:
            case ast.Constant(str(text)):
                return self._quoted(text)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._any_of([left, right])
            case ast.Subscript(generic, ast.Tuple([_, *_] as arguments)):
                return self._subscripted(generic, arguments)
            case ast.Subscript(generic, argument):
                return self._subscripted(generic, [argument])
        if name := dotted(node):
            return instance_of(self._look_up(name))
        return None

    def _quoted(self, text: str) -> Meaning:
        try:
            node = ast.parse(f"({text})", mode="eval").body
        except (SyntaxError, ValueError):
            return None
        return self.of(node)

    def _subscripted(self, generic: ast.expr, arguments: list[ast.expr]) -> Meaning:
        instance = self.of(generic)
        if isinstance(instance, LibraryObject):
            types = [_as_types(self.of(each)) for each in arguments]
            return replace(instance, type_arguments=tuple(types))
        if instance:
            return instance
        form = last_name(generic)
        if form in ("Optional", "Union"):
            return self._any_of(arguments)
        if form in ("Annotated", "ClassVar", "Final"):
            return self.of(arguments[0])
        ends_in_dots = isinstance(arguments[-1], ast.Constant) and arguments[-1].value is ...
        return _generic(form, list(map(self.of, arguments)), ends_in_dots=ends_in_dots)

    def _any_of(self, nodes: Iterable[ast.expr]) -> Meaning:
        return one_of(self._library, [self.of(each) for each in nodes if not is_none(each)])
