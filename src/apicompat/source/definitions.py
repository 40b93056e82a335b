"""The statement that a call reaches, and the one that a stub has for a name."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .facts import FunctionStatement, is_decorated
from .lineage import EMPTY_BASES, lineage
from .names import Source
from .scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    FunctionDefinition,
    Origin,
    Scope,
    defines_class,
    defines_function,
    definition_of,
)
from .statements import Import
from .syntax import dotted_parts


class Callee(NamedTuple):
    definition: FunctionDefinition
    is_bound: bool  # its first parameter is already given


class Caller(NamedTuple):
    """Where a call stands."""

    scope: Scope  # around the function
    cls: ClassDefinition | None = None  # of which the function is a method
    parameters: tuple[str, ...] = ()
    is_module: bool = False  # the call stands in no function

    @property
    def receiver(self) -> str | None:
        return self.parameters[0] if self.cls and self.parameters else None


def caller_in(function: FunctionDefinition, made_by: AnyDefinition | None = None) -> Caller:
    """`made_by` is the assignment that put a factory's function into a class."""
    cls = _class_around(function) or _class_around(made_by or function)
    if is_decorated(function.binding, "staticmethod"):
        cls = None
    parameters = tuple(each.name for each in function.binding.parameters)
    return Caller(function.scope.outside_class(), cls, parameters)


def _class_around(definition: AnyDefinition) -> ClassDefinition | None:
    statement = definition.scope.cls
    return Definition(definition.file, statement) if statement else None


def origin_of(
    source: Source, node: ast.expr, caller: Caller, imports: Iterable[Import]
) -> Origin | None:
    """Of a dotted name in the caller's body, which has these imports of its own."""
    parts = dotted_parts(node)
    if parts is None or parts[0] in caller.parameters:
        return None
    for binding in imports:
        if binding.name == parts[0]:
            return source.resolve_import(caller.scope.file, binding, parts)
    return source.resolve(caller.scope, parts)


def callee_of(
    source: Source, node: ast.expr, caller: Caller, imports: Iterable[Import]
) -> Callee | None:
    match node, caller.cls:
        case ast.Attribute(ast.Call(ast.Name("super")), name), Definition() as cls:
            return _method(_lineage(source, cls)[1:], name, on_instance=name != "__new__")
        case ast.Attribute(ast.Name(receiver), name), Definition() as cls if (
            receiver == caller.receiver
        ):
            return _method(_lineage(source, cls), name, on_instance=receiver != "cls")
        case ast.Name("cls"), Definition() as cls if caller.receiver == "cls":
            return _method(_lineage(source, cls), "__init__", on_instance=True)
    origin = origin_of(source, node, caller, imports)
    if origin is None or not origin.is_certain:
        return None
    if defines_function(origin.definition) and not origin.attributes:
        return Callee(origin.definition, is_bound=False)
    if defines_class(origin.definition) and len(origin.attributes) < 2:
        name = origin.attributes[0] if origin.attributes else "__init__"
        return _method(_lineage(source, origin.definition), name, on_instance=not origin.attributes)
    return None


def _method(
    classes: list[ClassDefinition | None], name: str, *, on_instance: bool
) -> Callee | None:
    for cls in classes:
        if cls is None:
            return None
        bindings = cls.binding.names.get(name, [])
        match [each for each in bindings if not is_decorated(each, "overload")]:
            case [FunctionStatement() as method] if not method.nesting.is_conditional:
                is_bound = on_instance or "classmethod" in method.decorators
                is_static = "staticmethod" in method.decorators
                return Callee(Definition(cls.file, method), is_bound and not is_static)
            case [_, *_]:
                return None
        if name == "__init__" and (cls.binding.decorators or "__new__" in cls.binding.names):
            return None  # a decorator may write one
    return None


def _lineage(source: Source, cls: ClassDefinition) -> list[ClassDefinition | None]:
    def certain_bases(cls: ClassDefinition) -> Iterator[ClassDefinition | None]:
        for origin in source.bases(cls):
            if origin is None or origin.name not in EMPTY_BASES:
                base = definition_of(origin) if origin and origin.is_certain else None
                yield base if defines_class(base) else None

    return lineage(cls, certain_bases)


def module_stub(source: Source, paths: Iterable[str]) -> AnyDefinition | None:
    """The stub's statement for the first of these dotted names that has one."""
    for path in paths:
        parent, _, name = path.rpartition(".")
        file = source.module(parent, prefer_stub=True)
        if file is None or not file.is_stub:
            continue
        if stub := _in_stub(source.lookup(file, name, typing=True)):
            return stub
    return None


def member_stub(source: Source, cls: AnyDefinition | None, name: str) -> AnyDefinition | None:
    """A member's statement in a stub's class, or in the bases that the stub gives it."""
    if not defines_class(cls):
        return None
    bases_of = functools.partial(typed_bases, source)
    for each in [cls] if name in cls.binding.names else filter(None, lineage(cls, bases_of)):
        if each.file.is_stub and (bindings := each.binding.names.get(name)):
            return Definition(each.file, bindings[0])
    return None


def typed_bases(source: Source, cls: ClassDefinition) -> list[ClassDefinition]:
    """Those of its bases that the package defines, as a type checker sees them."""
    return list(filter(defines_class, map(definition_of, source.bases(cls, typing=True))))


def _in_stub(origin: Origin | None) -> AnyDefinition | None:
    definition = definition_of(origin)
    if definition and definition.file.is_stub:
        return definition
    return None
