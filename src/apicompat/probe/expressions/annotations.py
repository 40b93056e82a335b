"""Finished types. A class's type variables become T1, T2 and so on, and any others U1, U2."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence

from ...model.types import Named, NewType, Type, TypeParameter, Variable
from ...source.facts import FunctionStatement
from ...source.names import Source
from ...source.scopes import AnyDefinition, Origin, Scope
from ...source.syntax import names_in, parse, subscripts_of, unquoted, unsubscripted
from ..package import Package
from .type_variables import (
    TypeVariable,
    substituted,
    variable_made_by,
    variables_in,
    variables_in_all,
)
from .types import QUALIFIERS, TypeScope, aliased_node, type_scope, type_spelling, unnumbered_type

Numbering = dict[TypeVariable, Variable]


def type_of_text(package: Package, text: str, scope: Scope) -> Type:
    return _numbered(package, _from_text(package, text, type_scope(scope)), scope)


def type_of_node(package: Package, node: ast.expr, scope: Scope) -> Type:
    return _numbered(package, unnumbered_type(package, node, type_scope(scope)), scope)


def types_of_function(
    package: Package, function: FunctionStatement, scope: Scope
) -> tuple[dict[str | None, Type], tuple[TypeParameter, ...]]:
    """The type for each text that annotates it, and the variables that aren't its class's."""
    texts = [parameter.annotation for parameter in function.parameters]
    texts.append(function.returns)
    types: dict[str | None, Type] = {}
    if not any(texts):
        return types, ()
    where = type_scope(scope, function)
    for text in filter(None, texts):
        types[text] = _from_text(package, text, where)
    variables = variables_in_all(types.values())
    if not variables:
        return types, ()
    numbering = _numbering(package, variables, scope)
    types = {text: substituted(each, numbering) for text, each in types.items()}
    own = [variable for variable in variables if not numbering[variable].of_class]
    return types, tuple([_parameter(package, variable, numbering) for variable in own])


def class_parameters(package: Package, body: Scope) -> tuple[TypeParameter, ...]:
    numbering = _class_numbering(package, body)
    return tuple([_parameter(package, variable, numbering) for variable in numbering])


def declared_variable(package: Package, definition: AnyDefinition) -> TypeParameter | None:
    """`TypeVar("T", bound=X)` as `T1: X`; None if the statement makes no type variable."""
    variable = variable_made_by(package.source, definition)
    if variable is None:
        return None
    return _parameter(package, variable, {variable: Variable(1, of_class=True)})


def type_behind_alias(package: Package, alias: AnyDefinition) -> Type | None:
    """What a public alias or a `NewType` stands for."""
    node, maker = aliased_node(package.source, alias)
    if node is None:
        return None
    aliased = unnumbered_type(package, node, type_scope(alias.scope, alias.binding))
    if maker == "NewType":
        aliased = NewType(aliased)
    return _numbered(package, aliased, alias.scope)


def _from_text(package: Package, text: str, where: TypeScope) -> Type:
    return _shared_type(package, text, where.scope.widest_for(text), where.variables)


@functools.cache
def _shared_type(
    package: Package, text: str, scope: Scope, variables: tuple[TypeVariable, ...]
) -> Type:
    return unnumbered_type(package, parse(text), TypeScope(scope, variables))


def _numbered(package: Package, annotation: Type, scope: Scope) -> Type:
    if variables := variables_in(annotation):
        return substituted(annotation, _numbering(package, variables, scope))
    return annotation


def _numbering(package: Package, variables: Sequence[TypeVariable], scope: Scope) -> Numbering:
    numbering = dict(_class_numbering(package, scope))
    others = [variable for variable in variables if variable not in numbering]
    for number, variable in enumerate(others, 1):
        numbering[variable] = Variable(number)
    return numbering


@functools.cache
def _class_numbering(package: Package, scope: Scope) -> Numbering:
    variables = enumerate(_class_variables(package, scope), 1)
    return {variable: Variable(number, of_class=True) for number, variable in variables}


def _class_variables(package: Package, scope: Scope) -> list[TypeVariable]:
    """In the order in which the class takes its type arguments."""
    if scope.cls is None:
        return []
    if declared := type_scope(scope).variables:
        return list(declared)
    generic_bases = []
    for text in scope.cls.bases:
        if isinstance(parse(text), ast.Subscript):
            generic_bases.append(_from_text(package, text, TypeScope(scope.outside_class())))
    return variables_in_all(list(filter(_sets_the_order, generic_bases)) or generic_bases)


def _parameter(package: Package, variable: TypeVariable, numbering: Numbering) -> TypeParameter:
    prefix = variable.prefix
    if prefix in ("+", "-") and not numbering[variable].of_class:
        prefix = ""  # variance means nothing to a function
    bound, default = (
        None if node is None else substituted(_declared(package, node, variable.scope), numbering)
        for node in (variable.bound, variable.default)
    )
    return TypeParameter(numbering[variable], prefix, bound, default)


@functools.cache
def _declared(package: Package, node: ast.expr, scope: Scope) -> Type:
    """A variable's bound or default."""
    return unnumbered_type(package, node, type_scope(scope))


def _sets_the_order(base: Type) -> bool:
    return isinstance(base, Named) and base.name in ("Generic", "Protocol")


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


def is_required_key(qualifiers: set[str], is_total: bool) -> bool:
    """For a key of a TypedDict."""
    return "Required" in qualifiers or (is_total and "NotRequired" not in qualifiers)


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
