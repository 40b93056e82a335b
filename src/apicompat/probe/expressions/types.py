"""An annotation as a type, in one spelling. It is built from the source and never evaluated.

Type variables come out as `Unnumbered`: `annotations.py` gives them their numbers.
"""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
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
from ..hosts.variants import unexported_name
from ..objects import is_class, live_object
from ..package import Package, remembered
from .constants import value_of
from .type_variables import (
    Unnumbered,
    keys_in_all,
    substituted,
    union_in_order,
    variable_made_by,
    variables_declared_by,
)
from .values import public_spelling, value_of_node

_ARITY = {"Generator": 3, "AsyncGenerator": 2}  # trailing arguments default to None
_LONGEST_ALIAS = 4000
_shared_name = functools.cache(Named)

Subscripts = list[ast.expr] | None  # None for a name without brackets
# The forms of `typing` that say something about a name rather than about its type.
INIT_VAR = "dataclasses.InitVar"
QUALIFIERS = frozenset(
    {"Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required", INIT_VAR}
)

_RESPELLED = {
    "AbstractSet": "Set",
    "AsyncContextManager": "contextlib.AbstractAsyncContextManager",
    "ChainMap": "collections.ChainMap",
    "ContextManager": "contextlib.AbstractContextManager",
    "Counter": "collections.Counter",
    "DefaultDict": "collections.defaultdict",
    "Deque": "collections.deque",
    "Dict": "dict",
    "FrozenSet": "frozenset",
    "List": "list",
    "Match": "re.Match",
    "NoReturn": "Never",
    "OrderedDict": "collections.OrderedDict",
    "Pattern": "re.Pattern",
    "Set": "set",
    "Text": "str",
    "Tuple": "tuple",
    "Type": "type",
}


class TypeScope(NamedTuple):
    """A scope, with the type parameters that brackets declare there: each name, and its key."""

    scope: Scope
    parameters: tuple[tuple[str, int], ...] = ()


@dataclass
class _Aliases:
    """The state of replacing private aliases, each known by its binding's id."""

    expanded: dict[int, list[Type]]
    recursive: set[int]  # those of them in which a cycle was cut
    expanding: list[int]
    cuts: int = 0  # how often a cycle has been cut so far


def type_scope(package: Package, scope: Scope, binding: Binding | None = None) -> TypeScope:
    """The scope, with the type parameters of its class and of the statement itself."""
    parameters: tuple[tuple[str, int], ...] = ()
    for statement in (scope.cls, binding):
        if statement is not None and type_parameters_of(statement):
            parameters += variables_declared_by(package, statement, scope)
    return TypeScope(scope, parameters)


def unnumbered_type(package: Package, node: ast.expr, where: TypeScope) -> Type:
    members = _alternatives(package, node, where)
    if len(members) > 1:
        members = without_covered(members)
    return union_in_order(members)


def alias_maker(package: Package, call: ast.Call, scope: Scope) -> str | None:
    """`NewType` or `TypeAliasType`, if the call is of one of those."""
    origin = package.source.resolve_node(scope, call.func, typing=True)
    if origin and origin.name in ("NewType", "TypeAliasType") and len(call.args) > 1:
        return origin.name
    return None


def _each(package: Package, nodes: list[ast.expr], where: TypeScope) -> tuple[Type, ...]:
    return tuple([unnumbered_type(package, node, where) for node in nodes])


def _alternatives(package: Package, annotation: ast.expr, where: TypeScope) -> list[Type]:
    """One, unless the type is a union."""
    node = unquoted(annotation)
    if node is None:
        return [ANY]
    if parts := dotted_parts(node):
        return _named(package, parts, None, where)
    match node:
        case ast.Subscript(generic) if parts := dotted_parts(generic):
            return _named(package, parts, subscripts_of(node), where)
        case ast.BinOp(left, ast.BitOr(), right):
            return _alternatives(package, left, where) + _alternatives(package, right, where)
    return [_unnamed(package, node, where)]


def _unnamed(package: Package, node: ast.expr, where: TypeScope) -> Type:
    match node:
        case ast.Constant(None) | ast.Call(ast.Name("type"), [ast.Constant(None)]):
            return NONE_TYPE
        case ast.Constant(value) if value is ...:
            return types.ANY_NUMBER
        case ast.Constant(value):
            return types.Computed(value_of(value))
        case ast.List(elements):
            return TypeList(_each(package, elements, where))
        case ast.Tuple(elements):
            return TypeTuple(_each(package, elements, where))
        case ast.Starred(inner):
            return Named("Unpack", (unnumbered_type(package, inner, where),))
    return types.Computed(value_of_node(package, node, where.scope))


def _named(
    package: Package, parts: list[str], subscripts: Subscripts, where: TypeScope
) -> list[Type]:
    for name, key in reversed(where.parameters):
        if name == parts[0]:
            return [Unnumbered(key, ".".join(parts[1:]) or None)]
    origin = package.source.resolve(where.scope, parts, typing=True)
    if origin is LOCAL_VARIABLE:
        return _applied(package, str(UNKNOWN), subscripts, where)
    if origin.definition or package.source.owns(origin.dotted):
        return _own(package, origin, subscripts, where)
    if _is_private_elsewhere(origin):
        return [PrivateClass()]
    return _applied(package, type_spelling(origin.dotted), subscripts, where)


def _own(package: Package, origin: Origin, subscripts: Subscripts, where: TypeScope) -> list[Type]:
    """A name that this package defines."""
    if origin.definition and (key := variable_made_by(package, origin.definition)) is not None:
        return [Unnumbered(key, ".".join(origin.attributes) or None)]
    if path := package.catalogue.path_of_origin(origin):
        return _applied(package, ".".join([path, *origin.attributes]), subscripts, where)
    definition = definition_of(origin)
    if definition and (expanded := _alias(package, definition, subscripts, where)):
        return expanded
    if name := unexported_name(package.hosts, origin):
        return _applied(package, name, subscripts, where)
    if origin.name.startswith("_"):
        return [_private_class(package, live_object(origin))]
    return _applied(package, origin.name, subscripts, where)


def _private_class(package: Package, cls: type) -> PrivateClass:
    if not is_class(cls) or not package.catalogue.ancestors(cls):
        return PrivateClass()
    nearest = package.catalogue.type_name(package.catalogue.ancestors(cls)[0])
    return PrivateClass((Named(type_spelling(str(nearest))),))


def _applied(package: Package, name: str, subscripts: Subscripts, where: TypeScope) -> list[Type]:
    if subscripts is None:
        return [ANY if name == "Final" else _shared_name(name)]
    if name in QUALIFIERS and subscripts:
        return _alternatives(package, subscripts[0], where)
    if name in ("Literal", "Optional", "Union"):
        return _union(package, name, subscripts, where)
    arguments = _each(package, subscripts, where) or (TypeTuple(),)
    arguments += (NONE_TYPE,) * (_ARITY.get(name, 0) - len(arguments))
    return [Named(name, arguments)]


def _union(package: Package, name: str, subscripts: list[ast.expr], where: TypeScope) -> list[Type]:
    alternatives = []
    for node in subscripts:
        if name != "Literal" or isinstance(node, (ast.Subscript, ast.Name)):
            alternatives += _alternatives(package, node, where)
        else:
            value = value_of_node(package, node, where.scope)
            alternatives.append(NONE_TYPE if value == NONE else types.LiteralType(value))
    if name == "Optional":
        alternatives.append(NONE_TYPE)
    return alternatives


def _alias(
    package: Package, alias: AnyDefinition, subscripts: Subscripts, where: TypeScope
) -> list[Type]:
    """What an alias that users can't name stands for. Nothing, if the statement is no alias."""
    node = expression_of(alias.binding)
    if isinstance(node, ast.Call):
        node = node.args[1] if alias_maker(package, node, alias.scope) else None
    if node is None:
        return []
    aliases = _aliases(package)
    if id(alias.binding) in aliases.expanding:
        aliases.cuts += 1
        return [ANY]  # a recursive alias
    if renamed := _renamed_class(package, alias, node, subscripts, where):
        return renamed
    alternatives = _expansion(package, alias, node)
    if not subscripts:
        return _instantiated(alternatives, {})
    keys = _alias_parameters(package, alias, node, alternatives)
    arguments = [_alternatives(package, each, where) for each in subscripts]
    return _instantiated(alternatives, dict(zip(keys, arguments, strict=False)))


def _renamed_class(
    package: Package, alias: AnyDefinition, node: ast.expr, subscripts: Subscripts, where: TypeScope
) -> list[Type]:
    """If the alias is just another name for a class, the subscripts are that class's."""
    if not dotted_parts(node):
        return []
    with _inside(package, alias) as inside:
        alternatives = _alternatives(package, node, inside)
    match alternatives:
        case [Named(name, ())]:
            return _applied(package, name, subscripts, where)
        case [PrivateClass(())] if subscripts:
            return [PrivateClass(_each(package, subscripts, where))]
    return []


def _expansion(package: Package, alias: AnyDefinition, node: ast.expr) -> list[Type]:
    aliases = _aliases(package)
    if id(alias.binding) in aliases.expanded:
        aliases.cuts += id(alias.binding) in aliases.recursive
        return aliases.expanded[id(alias.binding)]
    cuts_before = aliases.cuts
    with _inside(package, alias) as inside:
        alternatives = list(dict.fromkeys(_alternatives(package, node, inside)))
    alternatives = list(map(_bounded, alternatives))
    if aliases.cuts == cuts_before:
        aliases.expanded[id(alias.binding)] = alternatives
    elif not aliases.expanding:  # inside another alias, it depends on where the cycle is cut
        aliases.expanded[id(alias.binding)] = alternatives
        aliases.recursive.add(id(alias.binding))
    return alternatives


def _alias_parameters(
    package: Package, alias: AnyDefinition, node: ast.expr, alternatives: list[Type]
) -> list[int]:
    """The keys of a generic alias's variables: as declared, or else as written, not sorted."""
    if declared := variables_declared_by(package, alias.binding, alias.scope):
        return [key for _, key in declared]
    if not keys_in_all(alternatives):
        return []
    with _inside(package, alias) as inside:
        return keys_in_all(_each(package, list(names_in(node)), inside))


@contextlib.contextmanager
def _inside(package: Package, alias: AnyDefinition) -> Iterator[TypeScope]:
    aliases = _aliases(package)
    aliases.expanding.append(id(alias.binding))
    try:
        yield type_scope(package, alias.scope, alias.binding)
    finally:
        aliases.expanding.pop()


@remembered
def _aliases(package: Package) -> _Aliases:
    return _Aliases({}, set(), [])


def _bounded(alternative: Type) -> Type:
    """Each alias within an alias can double the size, so a very long type is kept as a digest."""
    if len(str(alternative)) <= _LONGEST_ALIAS:
        return alternative
    return types.Computed(abridged(verbatim(str(substituted(alternative, {})))))


def _instantiated(alternatives: list[Type], arguments: dict[int, list[Type]]) -> list[Type]:
    """A generic alias's alternatives, given the alternatives of each argument."""
    replacements = {key: union_in_order(argument) for key, argument in arguments.items()}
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


def type_spelling(dotted: str) -> str:
    """One name for a type that has several: `list` for `typing.List`."""
    module, _, name = dotted.rpartition(".")
    if module in ("typing", "typing_extensions"):
        return _RESPELLED.get(name, name)
    if module in ("collections.abc", "builtins"):
        return name
    if dotted == "types.NoneType":
        return "None"
    return public_spelling(dotted)
