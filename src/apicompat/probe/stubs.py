"""What `.pyi` files say about compiled code, and about Python code that keeps its types there."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from .facts import Binding, is_decorated
from .source import Definition, Origin, Source, dotted_parts, parse


def module_stub(source: Source, paths: Iterable[str]) -> Definition | None:
    """The stub's declaration for the first of these dotted names that has one."""
    for path in paths:
        parent, _, name = path.rpartition(".")
        module = source.module(parent, stubs=True)
        found = (
            _declaration(source.lookup(module, name, True)) if module and module.is_stub else None
        )
        if found:
            return found
    return None


def member_stub(
    source: Source, cls: Definition | None, name: str, depth: int = 0
) -> Definition | None:
    """A member's declaration in a stub's class, or in the bases that the stub gives it."""
    if cls is None or cls.binding["kind"] != "class" or depth > 20:
        return None
    if bindings := cls.binding["names"].get(name):
        return Definition(cls.module, bindings[0])
    for text in cls.binding["bases"]:
        node = parse(text)
        parts = dotted_parts(node.value if isinstance(node, ast.Subscript) else node)
        base = _declaration(source.resolve(cls.scope, parts, typing=True)) if parts else None
        if found := member_stub(source, base, name, depth + 1):
            return found
    return None


def siblings(definition: Definition) -> list[Binding]:
    return definition.scope.names.get(definition.binding["name"], [])


def declared_overloads(definition: Definition) -> list[Binding]:
    return [each for each in siblings(definition) if is_decorated(each, "overload")]


def _declaration(origin: Origin | None) -> Definition | None:
    definition = origin.definition if origin and not origin.rest else None
    return definition if definition and definition.module.is_stub else None
