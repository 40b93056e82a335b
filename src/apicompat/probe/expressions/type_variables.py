"""Type variables, from their declaration until their place in a signature gives them a number."""

from __future__ import annotations

import ast
import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ...model.trees import Tree, nodes_of, transformed
from ...model.types import (
    ANY,
    Named,
    Type,
    TypeParameterPrefix,
    Union,
    Variable,
    sorted_union,
    union_of,
)
from ...source.facts import call_of, type_parameters_of
from ...source.names import Source
from ...source.scopes import AnyDefinition, Scope, body_of, defines_class
from ...source.syntax import keywords_of, parse_optional

_STARS: dict[str, TypeParameterPrefix] = {"TypeVar": "", "ParamSpec": "**", "TypeVarTuple": "*"}
_SIGNS: dict[str, TypeParameterPrefix] = {"covariant": "+", "contravariant": "-"}

_BLANK = Named("")


@dataclass(frozen=True, eq=False)
class TypeVariable:
    """As the source declares it. There is one object for each declaration."""

    name: str
    prefix: TypeParameterPrefix
    bound: ast.expr | None
    default: ast.expr | None
    scope: Scope
    serial: int = field(default_factory=itertools.count().__next__)


@dataclass(frozen=True, eq=False)
class Unnumbered(Type):
    """A use of a type variable. `substituted` replaces it, so that none leaves the probe."""

    variable: TypeVariable
    attribute: str | None = None  # a ParamSpec's `args` or `kwargs`

    def spell(self) -> str:
        name = f"<{self.variable.serial}>"
        return f"{name}.{self.attribute}" if self.attribute else name


@functools.cache
def variable_made_by(source: Source, definition: AnyDefinition) -> TypeVariable | None:
    """For a statement like `T = TypeVar("T")`; None for any other."""
    call = call_of(definition.binding)
    if call is None:
        return None
    maker = source.resolve_node(definition.scope, call.func, typing=True)
    if maker is None or maker.name not in _STARS:
        return None
    options = keywords_of(call)
    prefix = _STARS[maker.name]
    for option, sign in _SIGNS.items():
        match options.get(option):
            case ast.Constant(True):
                prefix = sign
    constraints = call.args[1:]
    bound = ast.Tuple(constraints) if constraints else options.get("bound")
    name = definition.binding.name
    return TypeVariable(name, prefix, bound, options.get("default"), definition.scope)


@functools.cache
def variables_declared_by(definition: AnyDefinition) -> tuple[TypeVariable, ...]:
    """Those in the brackets of `def f[T]` or the like."""
    scope = body_of(definition) if defines_class(definition) else definition.scope
    return tuple(
        TypeVariable(name, stars, parse_optional(bound), parse_optional(default), scope)
        for name, stars, bound, default in type_parameters_of(definition.binding)
    )


@functools.cache
def variables_in(annotation: Type) -> tuple[TypeVariable, ...]:
    """Each once, in the order in which they are printed."""
    variables = [node.variable for node in nodes_of(annotation) if isinstance(node, Unnumbered)]
    return tuple(dict.fromkeys(variables))


def variables_in_all(annotations: Iterable[Type]) -> list[TypeVariable]:
    return list(dict.fromkeys(itertools.chain.from_iterable(map(variables_in, annotations))))


def substituted(annotation: Type, replacements: Mapping[TypeVariable, Type]) -> Type:
    """With each variable replaced: by `Any`, if nothing is given for it."""
    variables = variables_in(annotation)
    if not variables:
        return annotation
    return _substituted(annotation, tuple([replacements.get(each, ANY) for each in variables]))


@functools.cache
def _substituted(annotation: Type, replacements: tuple[Type, ...]) -> Type:
    by_variable = dict(zip(variables_in(annotation), replacements, strict=True))

    def change(node: Tree) -> Tree:
        if isinstance(node, Unnumbered):
            return _with_attribute(by_variable[node.variable], node.attribute)
        if isinstance(node, Union):
            return union_of(node.members)  # a member may have become a union
        return node

    result: Type = transformed(annotation, change)
    return result


def _with_attribute(replacement: Type, attribute: str | None) -> Type:
    if attribute is None:
        return replacement
    if isinstance(replacement, Variable):
        return Variable(replacement.number, replacement.of_class, attribute)
    if isinstance(replacement, Unnumbered):
        return Unnumbered(replacement.variable, attribute)
    return Named(f"{replacement}.{attribute}")


def union_in_order(alternatives: list[Type]) -> Type:
    """One order for a union's members, whatever order the source has them in."""
    if len(alternatives) == 1:
        return alternatives[0]
    return sorted_union(alternatives, _order)


def _order(member: Type) -> str:
    """Type variables have no say, since their numbers follow from this order."""
    return str(substituted(member, dict.fromkeys(variables_in(member), _BLANK)))
