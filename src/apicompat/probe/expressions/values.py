"""A default as a value: a constant where that is proved, else its normalised source."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any, NamedTuple

from ...model.paths import is_private
from ...model.values import (
    FALSE,
    NONE,
    TRUE,
    UNKNOWN,
    Collection,
    Formula,
    OneOf,
    PrivateName,
    Reference,
    Value,
    abridged,
    collection_of,
)
from ...source.evaluation import CONVERSIONS, TYPING_CASTS, NotConstantError
from ...source.facts import effective, expression_of
from ...source.scopes import LOCAL_VARIABLE, AnyDefinition, Origin, Scope
from ...source.syntax import dotted_parts, parse
from ..package import Package
from .constants import evaluate, is_version, value_of

KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
_DEEPEST_EXPANSION = 8

_LAMBDA_OF_PYTHON_310 = re.compile(r"\blambda :")


class _Position(NamedTuple):
    """Where a part of an expression stands."""

    scope: Scope
    line: int
    own_names: frozenset[str] = frozenset()  # bound by a lambda or a comprehension around it
    expanding: tuple[AnyDefinition, ...] = ()  # the variables whose values have led there


class _Operand(ast.expr):
    """A leaf that holds a finished value."""

    _fields = ()

    def __init__(self, value: Value) -> None:
        self.value = value


class _PrivateAttribute(ast.expr):
    """`holder._name`, whatever the name."""

    _fields = ()

    def __init__(self, holder: ast.expr) -> None:
        self.holder = holder


class _Placeholders(ast.NodeTransformer):
    def __init__(self) -> None:
        self.operands: list[Value] = []

    def visit__Operand(self, node: _Operand) -> ast.expr:
        return ast.Name(self._placeholder(node.value))

    def visit__PrivateAttribute(self, node: _PrivateAttribute) -> ast.expr:
        return ast.Attribute(self.visit(node.holder), self._placeholder(PrivateName()))

    def _placeholder(self, operand: Value) -> str:
        self.operands.append(operand)
        return f"\n{len(self.operands) - 1}\n"


def value_of_text(package: Package, text: str, scope: Scope, line: int = 0) -> Value:
    if text in KEYWORDS:
        return KEYWORDS[text]
    scope = scope.widest_for(text)
    if scope.class_line:  # there a name's meaning depends on the line
        return value_of_node(package, parse(text), scope, line)
    return _outside_classes(package, text, scope)


@functools.cache
def _outside_classes(package: Package, text: str, scope: Scope) -> Value:
    return value_of_node(package, parse(text), scope)


def value_of_node(package: Package, node: ast.expr, scope: Scope, line: int = 0) -> Value:
    try:
        return abridged(_to_value(_rewrite(package, node, _Position(scope, line))))
    except RecursionError:
        return UNKNOWN


def _rewrite(package: Package, node: ast.expr, position: _Position) -> ast.expr:
    """A copy of the tree, with constants folded and names spelled as users would."""
    if constant := _folded(package, node, position):
        return _Operand(constant)
    if parts := dotted_parts(node):
        if parts[0] in position.own_names:
            return node
        origin = package.source.resolve(position.scope, parts, before=position.line)
        return _name(package, origin, position)
    if isinstance(node, ast.Call) and _is_typing_cast(package, node, position):
        return _rewrite(package, node.args[1], position)
    if isinstance(node, ast.JoinedStr):
        return _fstring(package, node, position)
    copy: ast.expr = _rewrite_fields(package, node, _inside(node, position))
    return copy


def _is_typing_cast(package: Package, call: ast.Call, position: _Position) -> bool:
    """Any other function named `cast` may well depend on all its arguments."""
    parts = dotted_parts(call.func)
    if parts is None or parts[0] in position.own_names or len(call.args) != 2:
        return False
    origin = package.source.resolve(position.scope, parts, before=position.line)
    return origin.dotted in TYPING_CASTS


def _fstring(package: Package, node: ast.JoinedStr, position: _Position) -> ast.expr:
    """As a call, because each Python unparses an f-string in its own way."""
    pieces = []
    for piece in node.values:
        match piece:
            case ast.FormattedValue():
                pieces.append(_replacement_field(package, piece, position))
            case ast.Constant(""):  # some Pythons leave these in a format spec
                pass
            case _:
                pieces.append(_rewrite(package, piece, position))
    return ast.Call(ast.Name("fstring"), pieces, [])


def _replacement_field(
    package: Package, field: ast.FormattedValue, position: _Position
) -> ast.expr:
    """`{x!r:>8}` as `format(repr(x), '>8')`."""
    node = _rewrite(package, field.value, position)
    if convert := CONVERSIONS.get(field.conversion):
        node = ast.Call(ast.Name(convert.__name__), [node], [])
    if field.format_spec is not None:
        spec = _rewrite(package, field.format_spec, position)
        node = ast.Call(ast.Name("format"), [node, spec], [])
    return node


def _folded(package: Package, node: ast.expr, position: _Position) -> Value | None:
    if isinstance(node, (ast.Slice, ast.Starred)):
        return None
    if position.own_names and not position.own_names.isdisjoint(_names_in(node)):
        return None
    try:
        return value_of(evaluate(package, node, position.scope, position.line))
    except NotConstantError:
        return None


def _rewrite_fields(package: Package, node: ast.AST, position: _Position) -> Any:
    fields: dict[str, Any] = {}
    for name, field in ast.iter_fields(node):
        if name == "target":  # it is bound here, and refers to nothing
            fields[name] = ast.Name(ast.unparse(field))
        else:
            fields[name] = _rewrite_field(package, field, position)
    if isinstance(node, ast.Call):
        fields["keywords"].sort(key=lambda keyword: keyword.arg or "~")
    return type(node)(**fields)


def _rewrite_field(package: Package, field: object, position: _Position) -> object:
    if isinstance(field, list):
        return [_rewrite_field(package, each, position) for each in field]
    if isinstance(field, ast.expr):
        return _rewrite(package, field, position)
    if isinstance(field, ast.AST):
        return _rewrite_fields(package, field, position)
    return field


def _name(package: Package, origin: Origin, position: _Position) -> ast.expr:
    node = _referent(package, origin, position)
    for attribute in origin.attributes:
        if is_private(attribute):
            node = _PrivateAttribute(node)
        elif isinstance(node, _Operand) and isinstance(node.value, Reference):
            node = _Operand(Reference(f"{node.value.path}.{attribute}"))
        else:
            node = ast.Attribute(node, attribute)
    return node


def _referent(package: Package, origin: Origin, position: _Position) -> ast.expr:
    """What the name stands for, less its attributes."""
    if origin is LOCAL_VARIABLE:
        return _Operand(UNKNOWN)
    if path := package.path_of_origin(origin):
        return _Operand(Reference(path))
    if origin.definition is None:
        if package.source.owns(origin.dotted):
            return _unexported(origin.name)
        return _Operand(Reference(public_spelling(origin.dotted)))
    if is_version(package, origin.definition):
        return _Operand(Reference("__version__"))
    expanded = _expanded(package, origin.definition, position)
    return expanded or _unexported(origin.definition.binding.name)


def _expanded(package: Package, variable: AnyDefinition, position: _Position) -> ast.expr | None:
    """What is assigned to a variable that users can't name."""
    if variable in position.expanding or len(position.expanding) >= _DEEPEST_EXPANSION:
        return None
    expanding = (*position.expanding, variable)
    choices = []
    for binding in effective(variable.siblings or [variable.binding]):
        node = expression_of(binding)
        if node is None:
            return None
        choices.append((node, _Position(variable.scope, binding.line, expanding=expanding)))
    rewritten = [_rewrite(package, *each) for each in choices]
    if len(rewritten) == 1:
        return rewritten[0]
    return _Operand(OneOf(tuple(map(_to_value, rewritten))))


def _unexported(name: str) -> _Operand:
    if is_private(name):
        return _Operand(PrivateName())
    return _Operand(Reference(name))


def _names_in(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _inside(node: ast.expr, position: _Position) -> _Position:
    """The position of the node's parts."""
    bound: list[str] = []
    if isinstance(node, ast.Lambda):
        bound += [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
    for clause in getattr(node, "generators", ()):
        bound += _names_in(clause.target)
    return position._replace(own_names=position.own_names.union(bound)) if bound else position


def _to_value(node: ast.expr) -> Value:
    """For a tree whose names and constants are already values. The tree is used up."""
    match node:
        case _Operand():
            return node.value
        case ast.Call(_Operand(value=Reference("frozenset")), [ast.Set(elements)], []):
            return Collection("frozenset", tuple(map(_to_value, elements)))
    return collection_of(node, _to_value) or _formula(node)


def _formula(node: ast.expr) -> Formula:
    """`ast.unparse` knows where brackets go. It is given a numbered line for each operand."""
    placeholders = _Placeholders()
    lines = ast.unparse(placeholders.visit(node)).split("\n")
    syntax = [_LAMBDA_OF_PYTHON_310.sub("lambda:", line) for line in lines[::2]]
    operands = [placeholders.operands[int(line)] for line in lines[1::2]]
    return Formula(tuple(syntax), tuple(operands))


def public_spelling(dotted: str) -> str:
    """The name as the source spells it, less its private modules."""
    first, *rest = dotted.removeprefix("builtins.").split(".")
    between = [part for part in rest[:-1] if not is_private(part)]
    return ".".join([first, *between, *rest[-1:]])
