"""The forms of `typing` that say something about a name rather than about its type."""

from __future__ import annotations

import ast

from ...source.names import Source
from ...source.scopes import Origin, Scope
from ...source.syntax import names_in, subscripts_of, unquoted, unsubscripted
from .spelling import type_spelling

INIT_VAR = "dataclasses.InitVar"
QUALIFIERS = frozenset(
    {"Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required", INIT_VAR}
)


def qualifiers_of(source: Source, annotation: ast.expr, scope: Scope) -> set[str]:
    """`ClassVar`, `NotRequired` and the like, around a type."""
    node = unquoted(annotation)
    if node is None:
        return set()
    name = _foreign_name(source, unsubscripted(node), scope)
    if name not in QUALIFIERS:
        return set()
    if isinstance(node, ast.Subscript) and subscripts_of(node):
        return {name} | qualifiers_of(source, subscripts_of(node)[0], scope)
    return {name}


def unpacked(source: Source, annotation: ast.expr, scope: Scope) -> Origin | None:
    """The `Options` of `Unpack[Options]`."""
    node = unquoted(annotation)
    if not isinstance(node, ast.Subscript):
        return None
    origin = source.resolve_node(scope, node.value, typing=True)
    if origin is None or origin.name != "Unpack":
        return None
    argument = unquoted(node.slice)
    if argument is None:
        return None
    return source.resolve_node(scope, argument, typing=True)


def mentions_any(source: Source, annotation: ast.expr, scope: Scope) -> bool:
    """Whether `typing.Any` itself is written in the annotation."""
    return any(_foreign_name(source, name, scope) == "Any" for name in names_in(annotation))


def _foreign_name(source: Source, node: ast.expr, scope: Scope) -> str:
    origin = source.resolve_node(scope, node, typing=True)
    if origin is None or origin.definition:
        return ""
    return type_spelling(origin.dotted)
