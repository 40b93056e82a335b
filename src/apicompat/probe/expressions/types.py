"""An annotation as a type, in one spelling. It is built from the source and never evaluated.

Type variables come out as `Unnumbered`: `annotations.py` gives them their numbers.
"""

from __future__ import annotations

import ast
import functools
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
from ...source.names import Source
from ...source.scopes import LOCAL_VARIABLE, AnyDefinition, Definition, Origin, Scope, definition_of
from ...source.syntax import dotted_parts, names_in, subscripts_of, unquoted
from ..hosts.variants import unexported_name
from ..objects import is_class, live_object
from ..package import Package
from .constants import value_of
from .type_variables import (
    TypeVariable,
    Unnumbered,
    substituted,
    union_in_order,
    variable_made_by,
    variables_declared_by,
    variables_in_all,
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
    """Where an annotation stands."""

    scope: Scope
    variables: tuple[TypeVariable, ...] = ()  # those that brackets declare there
    aliases: tuple[AnyDefinition, ...] = ()  # those whose replacement has led there


@dataclass
class _Aliases:
    """What private aliases have been replaced by so far."""

    expanded: dict[AnyDefinition, list[Type]]
    recursive: set[AnyDefinition]  # those of them in which a cycle was cut
    cuts: int = 0  # how often a cycle has been cut


def type_scope(scope: Scope, binding: Binding | None = None) -> TypeScope:
    """The scope, with the type parameters of its class and of the statement itself."""
    variables: tuple[TypeVariable, ...] = ()
    for statement in (scope.cls, binding):
        if statement is not None and type_parameters_of(statement):
            variables += variables_declared_by(Definition(scope.file, statement))
    return TypeScope(scope, variables)


def unnumbered_type(package: Package, node: ast.expr, where: TypeScope) -> Type:
    members = _alternatives(package, node, where)
    if len(members) > 1:
        members = without_covered(members)
    return union_in_order(members)


def aliased_node(source: Source, alias: AnyDefinition) -> tuple[ast.expr | None, str | None]:
    """What the statement makes an alias of, if anything; and whichever of two makers it calls."""
    node = expression_of(alias.binding)
    if not isinstance(node, ast.Call):
        return node, None
    origin = source.resolve_node(alias.scope, node.func, typing=True)
    if origin and origin.name in ("NewType", "TypeAliasType") and len(node.args) > 1:
        return node.args[1], origin.name
    return None, None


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
    for variable in reversed(where.variables):
        if variable.name == parts[0]:
            return [Unnumbered(variable, ".".join(parts[1:]) or None)]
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
    if origin.definition and (variable := variable_made_by(package.source, origin.definition)):
        return [Unnumbered(variable, ".".join(origin.attributes) or None)]
    if path := package.path_of_origin(origin):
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
    if not is_class(cls) or not package.ancestors(cls):
        return PrivateClass()
    nearest = package.type_name(package.ancestors(cls)[0])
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
    node, _ = aliased_node(package.source, alias)
    if node is None:
        return []
    if alias in where.aliases:
        _aliases(package).cuts += 1
        return [ANY]  # a recursive alias
    inside = type_scope(alias.scope, alias.binding)._replace(aliases=(*where.aliases, alias))
    # If it is just another name for a class, the subscripts are that class's.
    match dotted_parts(node) and _alternatives(package, node, inside):
        case [Named(name, ())]:
            return _applied(package, name, subscripts, where)
        case [PrivateClass(())] if subscripts:
            return [PrivateClass(_each(package, subscripts, where))]
    alternatives = _expansion(package, node, inside)
    if not subscripts:
        return _instantiated(alternatives, {})
    variables = list(variables_declared_by(alias))
    if not variables and variables_in_all(alternatives):  # as they are written, not sorted
        variables = variables_in_all(_each(package, list(names_in(node)), inside))
    arguments = [_alternatives(package, each, where) for each in subscripts]
    return _instantiated(alternatives, dict(zip(variables, arguments, strict=False)))


def _expansion(package: Package, node: ast.expr, inside: TypeScope) -> list[Type]:
    *outer, alias = inside.aliases
    aliases = _aliases(package)
    if alias in aliases.expanded:
        aliases.cuts += alias in aliases.recursive
        return aliases.expanded[alias]
    cuts_before = aliases.cuts
    alternatives = list(map(_bounded, dict.fromkeys(_alternatives(package, node, inside))))
    if aliases.cuts == cuts_before:
        aliases.expanded[alias] = alternatives
    elif not outer:  # inside another alias, it depends on where the cycle is cut
        aliases.expanded[alias] = alternatives
        aliases.recursive.add(alias)
    return alternatives


@functools.cache
def _aliases(package: Package) -> _Aliases:
    return _Aliases({}, set())


def _bounded(alternative: Type) -> Type:
    """Each alias within an alias can double the size, so a very long type is kept as a digest."""
    if len(str(alternative)) <= _LONGEST_ALIAS:
        return alternative
    return types.Computed(abridged(verbatim(str(substituted(alternative, {})))))


def _instantiated(
    alternatives: list[Type], arguments: dict[TypeVariable, list[Type]]
) -> list[Type]:
    """A generic alias's alternatives, given the alternatives of each argument."""
    replacements = {variable: union_in_order(given) for variable, given in arguments.items()}
    instantiated = []
    for alternative in alternatives:
        match alternative:
            case Unnumbered(variable, None) if arguments.get(variable):
                instantiated += arguments[variable]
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
