"""Finished types. A class's type variables become T1, T2 and so on, and any others U1, U2."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from ...model.types import Named, NewType, Type, TypeParameter, Variable
from ...source.facts import FunctionStatement, expression_of
from ...source.scopes import AnyDefinition, Scope
from ...source.syntax import parse
from .type_variables import TypeVariables, keys_in, keys_in_all, substituted
from .types import Types, TypeScope

Numbering = dict[int, Variable]  # by the variable's key


class Annotations:
    def __init__(self, types: Types, variables: TypeVariables) -> None:
        self._types = types
        self._variables = variables
        self._unnumbered: dict[tuple[Scope, object, str], Type] = {}
        self._class_numberings: dict[Scope, Numbering] = {}
        self._bounds_and_defaults: dict[int, tuple[Type | None, Type | None]] = {}

    def of_text(self, text: str, scope: Scope) -> Type:
        return self._numbered(self._from_text(text, self._types.scope_of(scope)), scope)

    def of_node(self, node: ast.expr, scope: Scope) -> Type:
        return self._numbered(self._types.of(node, self._types.scope_of(scope)), scope)

    def of_function(
        self, function: FunctionStatement, scope: Scope
    ) -> tuple[dict[str | None, Type], tuple[TypeParameter, ...]]:
        """The type for each text that annotates it, and the variables that aren't its class's."""
        texts = [parameter.annotation for parameter in function.parameters]
        texts.append(function.returns)
        types: dict[str | None, Type] = {}
        if not any(texts):
            return types, ()
        where = self._types.scope_of(scope, function)
        for text in filter(None, texts):
            types[text] = self._from_text(text, where)
        keys = keys_in_all(types.values())
        if not keys:
            return types, ()
        numbering = self._numbering(keys, scope)
        types = {text: substituted(each, numbering) for text, each in types.items()}
        own = [key for key in keys if not numbering[key].of_class]
        return types, tuple([self._parameter(key, numbering) for key in own])

    def class_parameters(self, body: Scope) -> tuple[TypeParameter, ...]:
        numbering = self._class_numbering(body)
        return tuple([self._parameter(key, numbering) for key in numbering])

    def type_variable(self, definition: AnyDefinition) -> TypeParameter | None:
        """`TypeVar("T", bound=X)` as `T1: X`; None if the statement makes no type variable."""
        key = self._variables.made_by(definition)
        if key is None:
            return None
        return self._parameter(key, {key: Variable(1, of_class=True)})

    def aliased_type(self, alias: AnyDefinition) -> Type | None:
        """What a public alias or a `NewType` stands for."""
        node = expression_of(alias.binding)
        maker = None
        if isinstance(node, ast.Call):
            maker = self._types.maker_of(node, alias.scope)
            node = node.args[1] if maker else None
        if node is None:
            return None
        aliased = self._types.of(node, self._types.scope_of(alias.scope, alias.binding))
        if maker == "NewType":
            aliased = NewType(aliased)
        return self._numbered(aliased, alias.scope)

    def _from_text(self, text: str, where: TypeScope) -> Type:
        key = (where.scope.widest_for(text), where.parameters, text)
        known = self._unnumbered.get(key)
        if known is None:
            known = self._unnumbered[key] = self._types.of(parse(text), where)
        return known

    def _numbered(self, annotation: Type, scope: Scope) -> Type:
        if keys := keys_in(annotation):
            return substituted(annotation, self._numbering(keys, scope))
        return annotation

    def _numbering(self, keys: Sequence[int], scope: Scope) -> Numbering:
        numbering = dict(self._class_numbering(scope))
        others = [key for key in keys if key not in numbering]
        for number, key in enumerate(others, 1):
            numbering[key] = Variable(number)
        return numbering

    def _class_numbering(self, scope: Scope) -> Numbering:
        if scope not in self._class_numberings:
            keys = enumerate(self._class_keys(scope), 1)
            numbering = {key: Variable(number, of_class=True) for number, key in keys}
            self._class_numberings[scope] = numbering
        return self._class_numberings[scope]

    def _class_keys(self, scope: Scope) -> list[int]:
        """In the order in which the class takes its type arguments."""
        if scope.cls is None:
            return []
        if declared := self._types.scope_of(scope).parameters:
            return [key for _, key in declared]
        generic_bases = []
        for text in scope.cls.bases:
            if isinstance(parse(text), ast.Subscript):
                generic_bases.append(self._from_text(text, TypeScope(scope.outside_class())))
        return keys_in_all(list(filter(_sets_the_order, generic_bases)) or generic_bases)

    def _parameter(self, key: int, numbering: Mapping[int, Variable]) -> TypeParameter:
        variable = numbering[key]
        prefix = self._variables.written(key).prefix
        if prefix in ("+", "-") and not variable.of_class:
            prefix = ""  # variance means nothing to a function
        bound, default = self._bound_and_default(key)
        if bound is not None:
            bound = substituted(bound, numbering)
        if default is not None:
            default = substituted(default, numbering)
        return TypeParameter(variable, prefix, bound, default)

    def _bound_and_default(self, key: int) -> tuple[Type | None, Type | None]:
        if key not in self._bounds_and_defaults:
            written = self._variables.written(key)
            bound = self._from_optional(written.bound, written.scope)
            default = self._from_optional(written.default, written.scope)
            self._bounds_and_defaults[key] = bound, default
        return self._bounds_and_defaults[key]

    def _from_optional(self, node: ast.expr | None, scope: Scope) -> Type | None:
        if node is None:
            return None
        return self._types.of(node, self._types.scope_of(scope))


def _sets_the_order(base: Type) -> bool:
    return isinstance(base, Named) and base.name in ("Generic", "Protocol")
