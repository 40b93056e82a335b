"""Types with their aliases and variables replaced by what those stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from apicompat.model.types import (
    ANY,
    Named,
    NewType,
    PrivateClass,
    Type,
    TypeList,
    TypeParameter,
    TypeTuple,
    Union,
    Variable,
    union_of,
)
from apicompat.resolve.view import View

Bounds = Mapping[Type, Type]  # what each type variable, and `Self`, stands for at most

SELF = Named("Self")
_ANY_STR = Named("AnyStr")
_DEEPEST_ALIAS = 5


def bound_of(parameter: TypeParameter) -> Type:
    if isinstance(parameter.bound, TypeTuple):
        return union_of(parameter.bound.items or [ANY])
    return parameter.bound or ANY


def bounds_of(parameters: Iterable[TypeParameter]) -> dict[Type, Type]:
    return {each.variable: bound_of(each) for each in parameters}


def expand(annotation: Type, view: View, bounds: Bounds, inside: tuple[object, ...] = ()) -> Type:
    """`inside` holds the aliases and variables under way, since either may refer to itself."""

    def expand_all(types: Iterable[Type]) -> tuple[Type, ...]:
        return tuple(expand(each, view, bounds, inside) for each in types)

    if annotation in inside or len(inside) > _DEEPEST_ALIAS:
        return ANY
    if annotation in bounds:
        return expand(bounds[annotation], view, bounds, (*inside, annotation))
    match annotation:
        case Variable():
            return ANY
        case Union(members):
            return union_of(expand_all(members))
        case TypeList(items):
            return TypeList(expand_all(items))
        case PrivateClass(bases):
            return PrivateClass(expand_all(bases))
        case Named(name, arguments):
            return _expand_name(Named(name, expand_all(arguments)), view, inside)
    return annotation


def _expand_name(named: Named, view: View, inside: tuple[object, ...]) -> Type:
    if named == _ANY_STR:
        return Union((Named("bytes"), Named("str")))
    aliased = view.aliased_type(named.name)
    if aliased is None or isinstance(aliased, NewType):
        return named
    if named.name in inside:
        return ANY
    given: Bounds = {Variable(number): each for number, each in enumerate(named.arguments, 1)}
    return expand(aliased, view, given, (*inside, named.name))
