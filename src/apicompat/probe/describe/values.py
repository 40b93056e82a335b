"""A default as a value: a constant where that is proved, else its normalised source."""

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from ...model.values import (
    FALSE,
    NONE,
    TRUE,
    UNKNOWN,
    OneOf,
    PrivateName,
    Reference,
    Value,
    abridged,
)
from ...source.evaluation import CONVERSIONS, TYPING_CASTS, NotConstantError
from ...source.facts import effective, expression_of
from ...source.names import Source
from ...source.scopes import LOCAL_VARIABLE, AnyDefinition, Origin, Scope
from ...source.syntax import dotted_parts, parse
from ..runtime.catalogue import Catalogue
from .constants import Constants
from .formulas import Operand, PrivateAttribute, to_value
from .literals import value_of
from .spelling import is_private, public_spelling

KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
_DEEPEST_EXPANSION = 8


class _Position(NamedTuple):
    """Where a part of an expression stands."""

    scope: Scope
    line: int
    own_names: frozenset[str] = frozenset()  # bound by a lambda or a comprehension around it


class Values:
    def __init__(self, source: Source, catalogue: Catalogue, constants: Constants) -> None:
        self._source = source
        self._catalogue = catalogue
        self._constants = constants
        self._known: dict[tuple[Scope, str], Value] = {}
        self._expanding: list[int] = []  # the ids of the private variables being replaced

    def of_text(self, text: str, scope: Scope, line: int = 0) -> Value:
        if text in KEYWORDS:
            return KEYWORDS[text]
        scope = scope.widest_for(text)
        if scope.class_line:  # there a name's meaning depends on the line
            return self.of_node(parse(text), scope, line)
        if (scope, text) not in self._known:
            self._known[scope, text] = self.of_node(parse(text), scope, line)
        return self._known[scope, text]

    def of_node(self, node: ast.expr, scope: Scope, line: int = 0) -> Value:
        try:
            return abridged(to_value(self._rewrite(node, _Position(scope, line))))
        except RecursionError:
            return UNKNOWN

    def _rewrite(self, node: ast.expr, position: _Position) -> ast.expr:
        """A copy of the tree, with constants folded and names spelled as users would."""
        if constant := self._folded(node, position):
            return Operand(constant)
        if parts := dotted_parts(node):
            if parts[0] in position.own_names:
                return node
            return self._name(self._source.resolve(position.scope, parts, before=position.line))
        if isinstance(node, ast.Call) and self._is_typing_cast(node, position):
            return self._rewrite(node.args[1], position)
        if isinstance(node, ast.JoinedStr):
            return self._fstring(node, position)
        copy: ast.expr = self._rewrite_fields(node, _inside(node, position))
        return copy

    def _is_typing_cast(self, call: ast.Call, position: _Position) -> bool:
        """Any other function named `cast` may well depend on all its arguments."""
        parts = dotted_parts(call.func)
        if parts is None or parts[0] in position.own_names or len(call.args) != 2:
            return False
        origin = self._source.resolve(position.scope, parts, before=position.line)
        return origin.dotted in TYPING_CASTS

    def _fstring(self, node: ast.JoinedStr, position: _Position) -> ast.expr:
        """As a call, because each Python unparses an f-string in its own way."""
        pieces = []
        for piece in node.values:
            match piece:
                case ast.FormattedValue():
                    pieces.append(self._replacement_field(piece, position))
                case ast.Constant(""):  # some Pythons leave these in a format spec
                    pass
                case _:
                    pieces.append(self._rewrite(piece, position))
        return ast.Call(ast.Name("fstring"), pieces, [])

    def _replacement_field(self, field: ast.FormattedValue, position: _Position) -> ast.expr:
        """`{x!r:>8}` as `format(repr(x), '>8')`."""
        node = self._rewrite(field.value, position)
        if convert := CONVERSIONS.get(field.conversion):
            node = ast.Call(ast.Name(convert.__name__), [node], [])
        if field.format_spec is not None:
            spec = self._rewrite(field.format_spec, position)
            node = ast.Call(ast.Name("format"), [node, spec], [])
        return node

    def _folded(self, node: ast.expr, position: _Position) -> Value | None:
        if isinstance(node, (ast.Slice, ast.Starred)):
            return None
        if position.own_names and not position.own_names.isdisjoint(_names_in(node)):
            return None
        try:
            return value_of(self._constants.evaluate(node, position.scope, position.line))
        except NotConstantError:
            return None

    def _rewrite_fields(self, node: ast.AST, position: _Position) -> Any:
        fields: dict[str, Any] = {}
        for name, field in ast.iter_fields(node):
            if name == "target":  # it is bound here, and refers to nothing
                fields[name] = ast.Name(ast.unparse(field))
            else:
                fields[name] = self._rewrite_field(field, position)
        if isinstance(node, ast.Call):
            fields["keywords"].sort(key=lambda keyword: keyword.arg or "~")
        return type(node)(**fields)

    def _rewrite_field(self, field: object, position: _Position) -> object:
        if isinstance(field, list):
            return [self._rewrite_field(each, position) for each in field]
        if isinstance(field, ast.expr):
            return self._rewrite(field, position)
        if isinstance(field, ast.AST):
            return self._rewrite_fields(field, position)
        return field

    def _name(self, origin: Origin) -> ast.expr:
        node = self._referent(origin)
        for attribute in origin.attributes:
            if is_private(attribute):
                node = PrivateAttribute(node)
            elif isinstance(node, Operand) and isinstance(node.value, Reference):
                node = Operand(Reference(f"{node.value.path}.{attribute}"))
            else:
                node = ast.Attribute(node, attribute)
        return node

    def _referent(self, origin: Origin) -> ast.expr:
        """What the name stands for, less its attributes."""
        if origin is LOCAL_VARIABLE:
            return Operand(UNKNOWN)
        if path := self._catalogue.path_of_origin(origin):
            return Operand(Reference(path))
        if origin.definition is None:
            if self._source.owns(origin.dotted):
                return _unexported(origin.name)
            return Operand(Reference(public_spelling(origin.dotted)))
        if self._constants.is_version(origin.definition):
            return Operand(Reference("__version__"))
        return self._expanded(origin.definition) or _unexported(origin.definition.binding.name)

    def _expanded(self, variable: AnyDefinition) -> ast.expr | None:
        """What is assigned to a variable that users can't name."""
        if id(variable.binding) in self._expanding or len(self._expanding) >= _DEEPEST_EXPANSION:
            return None
        assignments = []
        for binding in effective(variable.siblings or [variable.binding]):
            node = expression_of(binding)
            if node is None:
                return None
            assignments.append((node, _Position(variable.scope, binding.line)))
        self._expanding.append(id(variable.binding))
        try:
            choices = [self._rewrite(node, position) for node, position in assignments]
        finally:
            self._expanding.pop()
        if len(choices) == 1:
            return choices[0]
        return Operand(OneOf(tuple(map(to_value, choices))))


def _unexported(name: str) -> Operand:
    if is_private(name):
        return Operand(PrivateName())
    return Operand(Reference(name))


def _names_in(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _inside(node: ast.expr, position: _Position) -> _Position:
    """The position of the node's parts."""
    bound: list[str] = []
    if isinstance(node, ast.Lambda):
        bound += [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
    for clause in getattr(node, "generators", ()):
        bound += _names_in(clause.target)
    return _Position(position.scope, position.line, position.own_names.union(bound))
