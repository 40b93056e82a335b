"""What stands for the value of an assignment. The value that is recorded comes from the source."""

from __future__ import annotations

import ast
import typing
from typing import Any

from ....source.facts import expression_of
from ....source.names import Source
from ....source.scopes import Origin, Scope, defines_class
from ....source.syntax import called_name, unsubscripted
from ..objects import top_level

_TYPE_MAKERS = ("NewType", "ParamSpec", "TypeAliasType", "TypeVar", "TypeVarTuple")
_HOMES_OF_TYPES = ("builtins", "collections", "typing", "typing_extensions")
_MOST_NESTED_ALIASES = 4


class _Unseen:
    __slots__ = ()


UNSEEN: Any = _Unseen()
SOME_TYPE: Any = typing.Optional[int]  # noqa: UP045


def literal_or(node: ast.expr | None, otherwise: Any) -> Any:
    if node is None:
        return otherwise
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, MemoryError, RecursionError):
        return otherwise


def placeholder(node: ast.expr | None, scope: Scope, source: Source) -> Any:
    if node is not None and _is_type(node, scope, source):
        return SOME_TYPE
    return literal_or(node, UNSEEN)


def _is_type(node: ast.expr, scope: Scope, source: Source, depth: int = 0) -> bool:
    match node:
        case ast.Subscript(generic):
            return _names_a_type(source.resolve_node(scope, generic), source, depth)
        case ast.BinOp(left, ast.BitOr(), right):
            operands = [source.resolve_node(scope, unsubscripted(each)) for each in (left, right)]
            if any(_names_a_type(each, source, depth) for each in operands):
                return True
            return _is_type(left, scope, source, depth)
    return called_name(node) in _TYPE_MAKERS


def _names_a_type(origin: Origin | None, source: Source, depth: int) -> bool:
    if origin is None or origin.attributes:
        return False
    definition = origin.definition
    if defines_class(definition) or top_level(origin.dotted) in _HOMES_OF_TYPES:
        return True
    if definition is None or depth == _MOST_NESTED_ALIASES:
        return False
    aliased = expression_of(definition.binding)
    return aliased is not None and _is_type(aliased, definition.scope, source, depth + 1)
