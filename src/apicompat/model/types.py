"""Annotations, each in one spelling."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from .trees import Tree, listed
from .values import Value


class Type(Tree):
    """Any annotation."""


@dataclass(frozen=True, eq=False)
class Named(Type):
    """A class, a public alias or one of typing's forms: `int`, `pkg.Box[str]`, `Any`, `None`."""

    name: str
    arguments: tuple[Type, ...] = ()

    def spell(self) -> str:
        return _subscripted(self.name, self.arguments)


@dataclass(frozen=True, eq=False)
class PrivateClass(Type):
    """A class whose name starts with an underscore, so that renaming it changes no golden."""

    bases: tuple[Type, ...] = ()  # the nearest public one, if it has any

    def spell(self) -> str:
        return _subscripted("_Private", self.bases)


@dataclass(frozen=True, eq=False)
class NewType(Type):
    """What the name made by `typing.NewType` stands for."""

    base: Type

    def spell(self) -> str:
        return f"NewType[{self.base}]"


@dataclass(frozen=True, eq=False)
class LiteralType(Type):
    """One value. `Literal[1, 2]` is a union of two of these."""

    value: Value

    def spell(self) -> str:
        return f"Literal[{self.value}]"


@dataclass(frozen=True, eq=False)
class Union(Type):
    members: tuple[Type, ...]

    def spell(self) -> str:
        parts: list[str] = []
        for kind, members in itertools.groupby(self.members, type):
            if kind is LiteralType:
                values = (each.value for each in members if isinstance(each, LiteralType))
                parts.append(f"Literal[{listed(values)}]")
            else:
                parts += map(str, members)
        return " | ".join(parts)


@dataclass(frozen=True, eq=False)
class Variable(Type):
    """A type variable, known by its place: a class's are T1, T2 and any other's U1, U2."""

    number: int
    of_class: bool = False
    attribute: str | None = None  # a ParamSpec's `args` or `kwargs`

    def spell(self) -> str:
        name = f"{'T' if self.of_class else 'U'}{self.number}"
        return f"{name}.{self.attribute}" if self.attribute else name


@dataclass(frozen=True, eq=False)
class TypeList(Type):
    """What a `Callable` takes."""

    items: tuple[Type, ...] = ()

    def spell(self) -> str:
        return f"[{listed(self.items)}]"


@dataclass(frozen=True, eq=False)
class TypeTuple(Type):
    """A type variable's constraints, or the `()` of `tuple[()]`."""

    items: tuple[Type, ...] = ()

    def spell(self) -> str:
        return f"({listed(self.items)})"


@dataclass(frozen=True, eq=False)
class AnyNumber(Type):
    """The dots of `tuple[int, ...]` and `Callable[..., int]`."""

    def spell(self) -> str:
        return "..."


@dataclass(frozen=True, eq=False)
class Computed(Type):
    """An annotation that is no type to a type checker, such as `conint(gt=0)`."""

    value: Value

    def spell(self) -> str:
        return str(self.value)


# The variance of a TypeVar, or the stars of a TypeVarTuple or a ParamSpec.
TypeParameterPrefix = Literal["", "+", "-", "*", "**"]


@dataclass(frozen=True, eq=False)
class TypeParameter(Tree):
    """The declaration of a type variable."""

    variable: Variable
    prefix: TypeParameterPrefix = ""
    bound: Type | None = None  # a `TypeTuple` holds constraints
    default: Type | None = None

    def spell(self) -> str:
        text = f"{self.prefix}{self.variable}"
        if self.bound is not None:
            text += f": {self.bound}"
        if self.default is not None:
            text += f" = {self.default}"
        return text


ANY = Named("Any")
NEVER = Named("Never")
NONE_TYPE = Named("None")
ANY_NUMBER = AnyNumber()


def alternatives(annotation: Type) -> tuple[Type, ...]:
    """A union's members, or else the one type."""
    return annotation.members if isinstance(annotation, Union) else (annotation,)


def union_of(types: Iterable[Type]) -> Type:
    """Flat, in the order given."""
    members = tuple(member for each in types for member in alternatives(each))
    if len(members) > 1:
        return Union(members)
    return members[0] if members else NEVER


def sorted_union(alternatives: Iterable[Type], order: Callable[[Type], str] = str) -> Type:
    """Without repeats, the literals together, and `None` last."""
    literals: list[LiteralType] = []
    members: list[Type] = []
    for alternative in dict.fromkeys(alternatives):
        if isinstance(alternative, LiteralType):
            literals.append(alternative)
        else:
            members.append(alternative)
    if literals:
        members.append(union_of(sorted(literals, key=lambda literal: str(literal.value))))
    return union_of(sorted(members, key=lambda member: (member == NONE_TYPE, order(member))))


def without_covered(members: Sequence[Type]) -> list[Type]:
    """`dict[str, Any]` adds nothing to a union that has `dict[Any, Any]`."""
    widest = {}
    for each in members:
        if isinstance(each, Named) and set(each.arguments) == {ANY} and each.name != "tuple":
            widest[each.name] = each
    return [
        each
        for each in members
        if not isinstance(each, Named) or widest.get(each.name, each) == each
    ]


def _subscripted(name: str, arguments: tuple[Type, ...]) -> str:
    return f"{name}[{listed(arguments)}]" if arguments else name
