"""From a syntax tree whose names and constants are already values to one value for the whole."""

from __future__ import annotations

import ast
import re

from ...model.values import Collection, CollectionKind, Formula, Item, PrivateName, Reference, Value

_DISPLAYS: dict[type, CollectionKind] = {ast.Tuple: "tuple", ast.List: "list", ast.Set: "set"}
_LAMBDA_OF_PYTHON_310 = re.compile(r"\blambda :")


class Operand(ast.expr):
    """A leaf that holds a finished value."""

    _fields = ()

    def __init__(self, value: Value) -> None:
        self.value = value


class PrivateAttribute(ast.expr):
    """`holder._name`, whatever the name."""

    _fields = ()

    def __init__(self, holder: ast.expr) -> None:
        self.holder = holder


def to_value(node: ast.expr) -> Value:
    """The tree is used up."""
    match node:
        case Operand():
            return node.value
        case ast.Tuple(elements) | ast.List(elements) | ast.Set(elements):
            return Collection(_DISPLAYS[type(node)], tuple(map(to_value, elements)))
        case ast.Dict(keys, values) if None not in keys:
            items = map(Item, map(to_value, filter(None, keys)), map(to_value, values))
            return Collection("dict", tuple(items))
        case ast.Call(Operand(value=Reference("frozenset")), [ast.Set(elements)], []):
            return Collection("frozenset", tuple(map(to_value, elements)))
    return _formula(node)


def _formula(node: ast.expr) -> Formula:
    """`ast.unparse` knows where brackets go. It is given a numbered line for each operand."""
    placeholders = _Placeholders()
    lines = ast.unparse(placeholders.visit(node)).split("\n")
    syntax = [_LAMBDA_OF_PYTHON_310.sub("lambda:", line) for line in lines[::2]]
    operands = [placeholders.operands[int(line)] for line in lines[1::2]]
    return Formula(tuple(syntax), tuple(operands))


class _Placeholders(ast.NodeTransformer):
    def __init__(self) -> None:
        self.operands: list[Value] = []

    def visit_Operand(self, node: Operand) -> ast.expr:
        return ast.Name(self._placeholder(node.value))

    def visit_PrivateAttribute(self, node: PrivateAttribute) -> ast.expr:
        return ast.Attribute(self.visit(node.holder), self._placeholder(PrivateName()))

    def _placeholder(self, operand: Value) -> str:
        self.operands.append(operand)
        return f"\n{len(self.operands) - 1}\n"
