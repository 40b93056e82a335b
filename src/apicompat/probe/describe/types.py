"""An annotation as a type, in one spelling. It is built from the source and never evaluated.

Type variables come out as `Unnumbered`: `annotations.py` gives them their numbers.
"""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

from ...model import types
from ...model.paths import parent_of
from ...model.types import (
    ANY,
    NONE_TYPE,
    Named,
    PrivateClass,
    Type,
    TypeList,
    TypeTuple,
    without_covered,
)
from ...model.values import NONE, UNKNOWN, abridged, verbatim
from ...source.facts import Binding, expression_of, type_parameters_of
from ...source.scopes import LOCAL_VARIABLE, AnyDefinition, Origin, Scope, definition_of
from ...source.syntax import dotted_parts, names_in, subscripts_of, unquoted
from ..runtime.modules import live_object
from ..runtime.objects import is_class
from .inventory import Inventory
from .literals import value_of
from .qualifiers import QUALIFIERS
from .spelling import type_spelling
from .type_variables import TypeVariables, Unnumbered, keys_in_all, substituted
from .unions import sorted_union
from .values import Values

_ARITY = {"Generator": 3, "AsyncGenerator": 2}  # trailing arguments default to None
_LONGEST_ALIAS = 4000
_shared_name = functools.cache(Named)

Subscripts = list[ast.expr] | None  # None for a name without brackets


class TypeScope(NamedTuple):
    """A scope, with the type parameters that brackets declare there: each name, and its key."""

    scope: Scope
    parameters: tuple[tuple[str, int], ...] = ()


class Types:
    """Its private methods give a type as a list of alternatives: one, unless it is a union."""

    def __init__(
        self,
        inventory: Inventory,
        values: Values,
        variables: TypeVariables,
    ) -> None:
        self._source = inventory.source
        self._catalogue = inventory.catalogue
        self._hosts = inventory.hosts
        self._values = values
        self._variables = variables
        self._aliases: dict[int, list[Type]] = {}  # by the binding's id
        self._recursive: set[int] = set()  # those of them in which a cycle was cut
        self._cuts = 0  # how often one has been so far
        self._expanding: list[int] = []  # the ids of the aliases being replaced

    def scope_of(self, scope: Scope, binding: Binding | None = None) -> TypeScope:
        """The scope, with the type parameters of its class and of the statement itself."""
        parameters: tuple[tuple[str, int], ...] = ()
        for statement in (scope.cls, binding):
            if statement is not None and type_parameters_of(statement):
                parameters += self._variables.declared_by(statement, scope)
        return TypeScope(scope, parameters)

    def of(self, node: ast.expr, where: TypeScope) -> Type:
        members = self._alternatives(node, where)
        if len(members) > 1:
            members = without_covered(members)
        return sorted_union(members)

    def maker_of(self, call: ast.Call, scope: Scope) -> str | None:
        """`NewType` or `TypeAliasType`, if the call is of one of those."""
        origin = self._source.resolve_node(scope, call.func, typing=True)
        if origin and origin.name in ("NewType", "TypeAliasType") and len(call.args) > 1:
            return origin.name
        return None

    def _each(self, nodes: list[ast.expr], where: TypeScope) -> tuple[Type, ...]:
        return tuple([self.of(node, where) for node in nodes])

    def _alternatives(self, annotation: ast.expr, where: TypeScope) -> list[Type]:
        node = unquoted(annotation)
        if node is None:
            return [ANY]
        if parts := dotted_parts(node):
            return self._named(parts, None, where)
        match node:
            case ast.Subscript(generic) if parts := dotted_parts(generic):
                return self._named(parts, subscripts_of(node), where)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._alternatives(left, where) + self._alternatives(right, where)
        return [self._unnamed(node, where)]

    def _unnamed(self, node: ast.expr, where: TypeScope) -> Type:
        match node:
            case ast.Constant(None) | ast.Call(ast.Name("type"), [ast.Constant(None)]):
                return NONE_TYPE
            case ast.Constant(value) if value is ...:
                return types.ANY_NUMBER
            case ast.Constant(value):
                return types.Computed(value_of(value))
            case ast.List(elements):
                return TypeList(self._each(elements, where))
            case ast.Tuple(elements):
                return TypeTuple(self._each(elements, where))
            case ast.Starred(inner):
                return Named("Unpack", (self.of(inner, where),))
        return types.Computed(self._values.of_node(node, where.scope))

    def _named(self, parts: list[str], subscripts: Subscripts, where: TypeScope) -> list[Type]:
        for name, key in reversed(where.parameters):
            if name == parts[0]:
                return [Unnumbered(key, ".".join(parts[1:]) or None)]
        origin = self._source.resolve(where.scope, parts, typing=True)
        if origin is LOCAL_VARIABLE:
            return self._applied(str(UNKNOWN), subscripts, where)
        if origin.definition or self._source.owns(origin.dotted):
            return self._own(origin, subscripts, where)
        if _is_private_elsewhere(origin):
            return [PrivateClass()]
        return self._applied(type_spelling(origin.dotted), subscripts, where)

    def _own(self, origin: Origin, subscripts: Subscripts, where: TypeScope) -> list[Type]:
        """A name that this package defines."""
        if origin.definition and (key := self._variables.made_by(origin.definition)) is not None:
            return [Unnumbered(key, ".".join(origin.attributes) or None)]
        if path := self._catalogue.path_of_origin(origin):
            return self._applied(".".join([path, *origin.attributes]), subscripts, where)
        definition = definition_of(origin)
        if definition and (expanded := self._alias(definition, subscripts, where)):
            return expanded
        if name := self._hosts.unexported_name(origin):
            return self._applied(name, subscripts, where)
        if origin.name.startswith("_"):
            return [self._private_class(live_object(origin))]
        return self._applied(origin.name, subscripts, where)

    def _private_class(self, cls: type) -> PrivateClass:
        if not is_class(cls) or not self._catalogue.ancestors(cls):
            return PrivateClass()
        nearest = self._catalogue.type_name(self._catalogue.ancestors(cls)[0])
        return PrivateClass((Named(type_spelling(str(nearest))),))

    def _applied(self, name: str, subscripts: Subscripts, where: TypeScope) -> list[Type]:
        if subscripts is None:
            return [ANY if name == "Final" else _shared_name(name)]
        if name in QUALIFIERS and subscripts:
            return self._alternatives(subscripts[0], where)
        if name in ("Literal", "Optional", "Union"):
            return self._union(name, subscripts, where)
        arguments = self._each(subscripts, where) or (TypeTuple(),)
        arguments += (NONE_TYPE,) * (_ARITY.get(name, 0) - len(arguments))
        return [Named(name, arguments)]

    def _union(self, name: str, subscripts: list[ast.expr], where: TypeScope) -> list[Type]:
        alternatives = []
        for node in subscripts:
            if name != "Literal" or isinstance(node, (ast.Subscript, ast.Name)):
                alternatives += self._alternatives(node, where)
            else:
                value = self._values.of_node(node, where.scope)
                alternatives.append(NONE_TYPE if value == NONE else types.LiteralType(value))
        if name == "Optional":
            alternatives.append(NONE_TYPE)
        return alternatives

    def _alias(self, alias: AnyDefinition, subscripts: Subscripts, where: TypeScope) -> list[Type]:
        """What an alias that users can't name stands for. Nothing, if the statement is no alias."""
        node = expression_of(alias.binding)
        if isinstance(node, ast.Call):
            node = node.args[1] if self.maker_of(node, alias.scope) else None
        if node is None:
            return []
        if id(alias.binding) in self._expanding:
            self._cuts += 1
            return [ANY]  # a recursive alias
        if renamed := self._renamed_class(alias, node, subscripts, where):
            return renamed
        alternatives = self._expansion(alias, node)
        if not subscripts:
            return _instantiated(alternatives, {})
        keys = self._alias_parameters(alias, node, alternatives)
        arguments = [self._alternatives(each, where) for each in subscripts]
        return _instantiated(alternatives, dict(zip(keys, arguments, strict=False)))

    def _renamed_class(
        self, alias: AnyDefinition, node: ast.expr, subscripts: Subscripts, where: TypeScope
    ) -> list[Type]:
        """If the alias is just another name for a class, the subscripts are that class's."""
        if not dotted_parts(node):
            return []
        with self._inside(alias) as inside:
            alternatives = self._alternatives(node, inside)
        match alternatives:
            case [Named(name, ())]:
                return self._applied(name, subscripts, where)
            case [PrivateClass(())] if subscripts:
                return [PrivateClass(self._each(subscripts, where))]
        return []

    def _expansion(self, alias: AnyDefinition, node: ast.expr) -> list[Type]:
        if id(alias.binding) in self._aliases:
            self._cuts += id(alias.binding) in self._recursive
            return self._aliases[id(alias.binding)]
        cuts_before = self._cuts
        with self._inside(alias) as inside:
            alternatives = list(dict.fromkeys(self._alternatives(node, inside)))
        alternatives = list(map(_bounded, alternatives))
        if self._cuts == cuts_before:
            self._aliases[id(alias.binding)] = alternatives
        elif not self._expanding:  # inside another alias, it depends on where the cycle is cut
            self._aliases[id(alias.binding)] = alternatives
            self._recursive.add(id(alias.binding))
        return alternatives

    def _alias_parameters(
        self, alias: AnyDefinition, node: ast.expr, alternatives: list[Type]
    ) -> list[int]:
        """The keys of a generic alias's variables: as declared, or else as written, not sorted."""
        if declared := self._variables.declared_by(alias.binding, alias.scope):
            return [key for _, key in declared]
        if not keys_in_all(alternatives):
            return []
        with self._inside(alias) as inside:
            return keys_in_all(self._each(list(names_in(node)), inside))

    @contextlib.contextmanager
    def _inside(self, alias: AnyDefinition) -> Iterator[TypeScope]:
        self._expanding.append(id(alias.binding))
        try:
            yield self.scope_of(alias.scope, alias.binding)
        finally:
            self._expanding.pop()


def _bounded(alternative: Type) -> Type:
    """Each alias within an alias can double the size, so a very long type is kept as a digest."""
    if len(str(alternative)) <= _LONGEST_ALIAS:
        return alternative
    return types.Computed(abridged(verbatim(str(substituted(alternative, {})))))


def _instantiated(alternatives: list[Type], arguments: dict[int, list[Type]]) -> list[Type]:
    """A generic alias's alternatives, given the alternatives of each argument."""
    replacements = {key: sorted_union(argument) for key, argument in arguments.items()}
    instantiated = []
    for alternative in alternatives:
        match alternative:
            case Unnumbered(key, None) if arguments.get(key):
                instantiated += arguments[key]
            case _:
                instantiated.append(substituted(alternative, replacements))
    return instantiated


def _is_private_elsewhere(origin: Origin) -> bool:
    """For a name like `argparse._ActionsContainer`."""
    underscores = len(origin.name) - len(origin.name.lstrip("_"))
    return underscores == 1 and origin.name != "_" and bool(parent_of(origin.dotted))
