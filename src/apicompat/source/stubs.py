"""What `.pyi` files say about compiled code, and about Python code that keeps its types there."""

from __future__ import annotations

from collections.abc import Iterable

from .expressions import parse
from .names import Source
from .scopes import AnyDefinition, Definition, Origin, defines_class, definition_of
from .syntax import unsubscripted

_DEEPEST_ANCESTRY = 20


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


def member_stub(
    source: Source, cls: AnyDefinition | None, name: str, depth: int = 0
) -> AnyDefinition | None:
    """A member's statement in a stub's class, or in the bases that the stub gives it."""
    if not defines_class(cls) or depth > _DEEPEST_ANCESTRY:
        return None
    if bindings := cls.binding.names.get(name):
        return Definition(cls.file, bindings[0])
    for text in cls.binding.bases:
        base = source.resolve_node(cls.scope, unsubscripted(parse(text)), typing=True)
        if stub := member_stub(source, _in_stub(base), name, depth + 1):
            return stub
    return None


def _in_stub(origin: Origin | None) -> AnyDefinition | None:
    definition = definition_of(origin)
    if definition and definition.file.is_stub:
        return definition
    return None
