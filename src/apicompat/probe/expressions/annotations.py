"""Finished types. A class's type variables become T1, T2 and so on, and any others U1, U2."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from ...model.types import Named, NewType, Type, TypeParameter, Variable
from ...source.facts import FunctionStatement, expression_of
from ...source.names import Source
from ...source.scopes import AnyDefinition, Origin, Scope
from ...source.syntax import names_in, parse, subscripts_of, unquoted, unsubscripted
from ..package import Package, remembered
from .type_variables import keys_in, keys_in_all, substituted, variable_made_by, written_variable
from .types import QUALIFIERS, TypeScope, alias_maker, type_scope, type_spelling, unnumbered_type

Numbering = dict[int, Variable]  # by the variable's key


def type_of_text(package: Package, text: str, scope: Scope) -> Type:
    return _numbered(package, _from_text(package, text, type_scope(package, scope)), scope)


def type_of_node(package: Package, node: ast.expr, scope: Scope) -> Type:
    return _numbered(package, unnumbered_type(package, node, type_scope(package, scope)), scope)


def types_of_function(
    package: Package, function: FunctionStatement, scope: Scope
) -> tuple[dict[str | None, Type], tuple[TypeParameter, ...]]:
    """The type for each text that annotates it, and the variables that aren't its class's."""
    texts = [parameter.annotation for parameter in function.parameters]
    texts.append(function.returns)
    types: dict[str | None, Type] = {}
    if not any(texts):
        return types, ()
    where = type_scope(package, scope, function)
    for text in filter(None, texts):
        types[text] = _from_text(package, text, where)
    keys = keys_in_all(types.values())
    if not keys:
        return types, ()
    numbering = _numbering(package, keys, scope)
    types = {text: substituted(each, numbering) for text, each in types.items()}
    own = [key for key in keys if not numbering[key].of_class]
    return types, tuple([_parameter(package, key, numbering) for key in own])


def class_parameters(package: Package, body: Scope) -> tuple[TypeParameter, ...]:
    numbering = _class_numbering(package, body)
    return tuple([_parameter(package, key, numbering) for key in numbering])


def declared_variable(package: Package, definition: AnyDefinition) -> TypeParameter | None:
    """`TypeVar("T", bound=X)` as `T1: X`; None if the statement makes no type variable."""
    key = variable_made_by(package, definition)
    if key is None:
        return None
    return _parameter(package, key, {key: Variable(1, of_class=True)})


def type_behind_alias(package: Package, alias: AnyDefinition) -> Type | None:
    """What a public alias or a `NewType` stands for."""
    node = expression_of(alias.binding)
    maker = None
    if isinstance(node, ast.Call):
        maker = alias_maker(package, node, alias.scope)
        node = node.args[1] if maker else None
    if node is None:
        return None
    aliased = unnumbered_type(package, node, type_scope(package, alias.scope, alias.binding))
    if maker == "NewType":
        aliased = NewType(aliased)
    return _numbered(package, aliased, alias.scope)


def _from_text(package: Package, text: str, where: TypeScope) -> Type:
    return _shared_type(package, text, where.scope.widest_for(text), where.parameters)


@remembered
def _shared_type(
    package: Package, text: str, scope: Scope, parameters: tuple[tuple[str, int], ...]
) -> Type:
    return unnumbered_type(package, parse(text), TypeScope(scope, parameters))


def _numbered(package: Package, annotation: Type, scope: Scope) -> Type:
    if keys := keys_in(annotation):
        return substituted(annotation, _numbering(package, keys, scope))
    return annotation


def _numbering(package: Package, keys: Sequence[int], scope: Scope) -> Numbering:
    numbering = dict(_class_numbering(package, scope))
    others = [key for key in keys if key not in numbering]
    for number, key in enumerate(others, 1):
        numbering[key] = Variable(number)
    return numbering


@remembered
def _class_numbering(package: Package, scope: Scope) -> Numbering:
    keys = enumerate(_class_keys(package, scope), 1)
    return {key: Variable(number, of_class=True) for number, key in keys}


def _class_keys(package: Package, scope: Scope) -> list[int]:
    """In the order in which the class takes its type arguments."""
    if scope.cls is None:
        return []
    if declared := type_scope(package, scope).parameters:
        return [key for _, key in declared]
    generic_bases = []
    for text in scope.cls.bases:
        if isinstance(parse(text), ast.Subscript):
            generic_bases.append(_from_text(package, text, TypeScope(scope.outside_class())))
    return keys_in_all(list(filter(_sets_the_order, generic_bases)) or generic_bases)


def _parameter(package: Package, key: int, numbering: Mapping[int, Variable]) -> TypeParameter:
    variable = numbering[key]
    prefix = written_variable(package, key).prefix
    if prefix in ("+", "-") and not variable.of_class:
        prefix = ""  # variance means nothing to a function
    bound, default = _bound_and_default(package, key)
    if bound is not None:
        bound = substituted(bound, numbering)
    if default is not None:
        default = substituted(default, numbering)
    return TypeParameter(variable, prefix, bound, default)


@remembered
def _bound_and_default(package: Package, key: int) -> tuple[Type | None, Type | None]:
    _, bound, default, scope = written_variable(package, key)
    return _from_optional(package, bound, scope), _from_optional(package, default, scope)


def _from_optional(package: Package, node: ast.expr | None, scope: Scope) -> Type | None:
    if node is None:
        return None
    return unnumbered_type(package, node, type_scope(package, scope))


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
