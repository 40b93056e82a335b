"""The `def` that a call in a function's body reaches, where the source leaves no doubt of it."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import NamedTuple

from .expressions import parse
from .facts import FunctionStatement, Import, is_decorated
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
)
from .syntax import dotted_parts, unsubscripted

_DEEPEST_ANCESTRY = 30
_WITHOUT_METHODS = ("object", "ABC", "Generic", "Protocol")


class Callee(NamedTuple):
    definition: FunctionDefinition
    is_bound: bool  # its first parameter is already given


class Caller(NamedTuple):
    """Where a call stands."""

    scope: Scope  # around the function
    cls: ClassDefinition | None = None  # of which the function is a method
    parameters: tuple[str, ...] = ()

    @property
    def receiver(self) -> str | None:
        return self.parameters[0] if self.cls and self.parameters else None


def caller_in(function: FunctionDefinition, made_by: AnyDefinition | None = None) -> Caller:
    """`made_by` is the assignment that put a factory's function into a class."""
    cls = class_around(function) or class_around(made_by or function)
    if is_decorated(function.binding, "staticmethod"):
        cls = None
    parameters = tuple(each.name for each in function.binding.parameters)
    return Caller(function.scope.outside_class(), cls, parameters)


def class_around(definition: AnyDefinition) -> ClassDefinition | None:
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
        lineage = _lineage(source, origin.definition)
        return _method(lineage, name, on_instance=not origin.attributes)
    return None


def _method(
    lineage: list[ClassDefinition | None], name: str, *, on_instance: bool
) -> Callee | None:
    for cls in lineage:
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


def _lineage(source: Source, cls: ClassDefinition, depth: int = 0) -> list[ClassDefinition | None]:
    """The class and its ancestors in the order of lookup, with None for one that can't be read."""
    classes: list[ClassDefinition | None] = [cls]
    for text in cls.binding.bases:
        origin = source.resolve_node(cls.scope, unsubscripted(parse(text)))
        if origin and origin.name in _WITHOUT_METHODS:
            continue
        is_plain = origin is not None and origin.is_certain and not origin.attributes
        base = origin.definition if origin and is_plain else None
        if defines_class(base) and depth < _DEEPEST_ANCESTRY:
            above = _lineage(source, base, depth + 1)
            classes = [each for each in classes if each is None or each not in above] + above
        else:
            classes.append(None)
    return classes
