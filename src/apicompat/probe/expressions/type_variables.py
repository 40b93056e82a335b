"""Type variables, from their declaration until their place in a signature gives them a number."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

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
from ...source.facts import Binding, call_of, type_parameters_of
from ...source.scopes import AnyDefinition, Scope
from ...source.syntax import keywords_of, parse_optional
from ..package import Package, remembered

_STARS: dict[str, TypeParameterPrefix] = {"TypeVar": "", "ParamSpec": "**", "TypeVarTuple": "*"}
_SIGNS: dict[str, TypeParameterPrefix] = {"covariant": "+", "contravariant": "-"}

_BLANK = Named("")


@dataclass(frozen=True, eq=False)
class Unnumbered(Type):
    """A use of a type variable. `substituted` replaces it, so that none leaves the probe."""

    key: int  # tells the package's variables apart
    attribute: str | None = None  # a ParamSpec's `args` or `kwargs`

    def spell(self) -> str:
        return f"<{self.key}>.{self.attribute}" if self.attribute else f"<{self.key}>"


class WrittenVariable(NamedTuple):
    """A type variable as the source declares it."""

    prefix: TypeParameterPrefix
    bound: ast.expr | None
    default: ast.expr | None
    scope: Scope


class _Variables(NamedTuple):
    """All that have been met so far."""

    written: list[WrittenVariable]  # a variable's key is its index
    keys: dict[tuple[int, str], int]  # by the binding's id, and the name


def written_variable(package: Package, key: int) -> WrittenVariable:
    return _variables(package).written[key]


def variable_made_by(package: Package, definition: AnyDefinition) -> int | None:
    """The key for a statement like `T = TypeVar("T")`; None for any other."""
    identity = (id(definition.binding), "")
    if (key := _variables(package).keys.get(identity)) is not None:
        return key
    call = call_of(definition.binding)
    if call is None:
        return None
    maker = package.source.resolve_node(definition.scope, call.func, typing=True)
    if maker is None or maker.name not in _STARS:
        return None
    return _key_for(package, identity, _read_call(call, _STARS[maker.name], definition.scope))


def variables_declared_by(
    package: Package, binding: Binding, scope: Scope
) -> tuple[tuple[str, int], ...]:
    """The name and the key of each parameter in the brackets of `def f[T]` or the like."""
    declared = []
    for name, stars, bound, default in type_parameters_of(binding):
        written = WrittenVariable(stars, parse_optional(bound), parse_optional(default), scope)
        declared.append((name, _key_for(package, (id(binding), name), written)))
    return tuple(declared)


def _key_for(package: Package, identity: tuple[int, str], written: WrittenVariable) -> int:
    variables = _variables(package)
    if identity not in variables.keys:
        variables.keys[identity] = len(variables.written)
        variables.written.append(written)
    return variables.keys[identity]


@remembered
def _variables(package: Package) -> _Variables:
    return _Variables([], {})


def _read_call(call: ast.Call, prefix: TypeParameterPrefix, scope: Scope) -> WrittenVariable:
    options = keywords_of(call)
    for option, sign in _SIGNS.items():
        match options.get(option):
            case ast.Constant(True):
                prefix = sign
    bound = options.get("bound")
    if constraints := call.args[1:]:
        bound = ast.Tuple(constraints)
    return WrittenVariable(prefix, bound, options.get("default"), scope)


@functools.cache
def keys_in(annotation: Type) -> tuple[int, ...]:
    """The variables that it uses, each once, in the order in which they are printed."""
    keys = [node.key for node in nodes_of(annotation) if isinstance(node, Unnumbered)]
    return tuple(dict.fromkeys(keys))


def keys_in_all(annotations: Iterable[Type]) -> list[int]:
    keys: list[int] = []
    for annotation in annotations:
        keys += keys_in(annotation)
    return list(dict.fromkeys(keys))


def substituted(annotation: Type, replacements: Mapping[int, Type]) -> Type:
    """With each variable replaced: by `Any`, if nothing is given for it."""
    keys = keys_in(annotation)
    if not keys:
        return annotation
    return _substituted(annotation, tuple([replacements.get(key, ANY) for key in keys]))


@functools.cache
def _substituted(annotation: Type, replacements: tuple[Type, ...]) -> Type:
    by_key = dict(zip(keys_in(annotation), replacements, strict=True))

    def change(node: Tree) -> Tree:
        if isinstance(node, Unnumbered):
            return _with_attribute(by_key[node.key], node.attribute)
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
        return Unnumbered(replacement.key, attribute)
    return Named(f"{replacement}.{attribute}")


def union_in_order(alternatives: list[Type]) -> Type:
    """One order for a union's members, whatever order the source has them in."""
    if len(alternatives) == 1:
        return alternatives[0]
    return sorted_union(alternatives, _order)


def _order(member: Type) -> str:
    """Type variables have no say, since their numbers follow from this order."""
    return str(substituted(member, dict.fromkeys(keys_in(member), _BLANK)))
