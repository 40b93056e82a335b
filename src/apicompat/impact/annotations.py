"""What a caller's annotation says that a variable holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import libcst as cst

from apicompat.impact.meanings import Meaning, agreed, class_of, instance_of
from apicompat.impact.syntax import dotted, is_none, last_name

# What a dotted name means where the annotation stands. It takes the name and not its node,
# because a quoted annotation's nodes are in no scope.
LookUp = Callable[[str], Meaning]


def annotated(node: cst.BaseExpression, look_up: LookUp) -> Meaning:
    match node:
        case cst.SimpleString(evaluated_value=str(text)):
            return _quoted(text, look_up)
        case cst.BinaryOperation(operator=cst.BitOr()):
            return _any_of([node.left, node.right], look_up)
        case cst.Subscript():
            return _subscripted(node, look_up)
    if name := dotted(node):
        return instance_of(look_up(name))
    return None


def _quoted(text: str, look_up: LookUp) -> Meaning:
    try:
        node = cst.parse_expression(text.strip())
    except cst.ParserSyntaxError:
        return None
    return _any_of([node], look_up)


def _subscripted(node: cst.Subscript, look_up: LookUp) -> Meaning:
    arguments = [each.slice.value for each in node.slice if isinstance(each.slice, cst.Index)]
    form = last_name(node.value)
    if form in ("type", "Type"):
        return class_of(_any_of(arguments[:1], look_up))
    if form in ("Optional", "Union"):
        return _any_of(arguments, look_up)
    if form in ("Annotated", "ClassVar", "Final"):
        return _any_of(arguments[:1], look_up)
    return _any_of([node.value], look_up)


def _any_of(nodes: Iterable[cst.BaseExpression], look_up: LookUp) -> Meaning:
    return agreed(annotated(each, look_up) for each in nodes if not is_none(each))
