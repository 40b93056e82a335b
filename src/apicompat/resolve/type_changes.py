"""An old type against a new one, with aliases and variables replaced by what they stand for."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from apicompat.model.api import Class
from apicompat.model.mentions import names_in
from apicompat.model.trees import Tree, nodes_of, transformed
from apicompat.model.types import (
    ANY,
    NEVER,
    Named,
    NewType,
    PrivateClass,
    Type,
    TypeList,
    TypeParameter,
    TypeTuple,
    Union,
    Variable,
    alternatives,
    union_of,
)
from apicompat.resolve.hierarchy import Answer
from apicompat.resolve.subtyping import Subtyping
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View

Bounds = Mapping[Type, Type]  # what each type variable, and `Self`, stands for at most
SELF = Named("Self")
_ANY_STR = Named("AnyStr")
_DEEPEST_ALIAS = 5


@dataclass(frozen=True)
class TypeJudge:
    """Judges types that stand in one place, where type variables have these bounds."""

    versions: Versions
    subtyping: Subtyping
    old_bounds: Bounds = field(default_factory=dict)
    new_bounds: Bounds = field(default_factory=dict)
    was_generic: bool = False  # of the class that the types stand in

    def in_classes(self, old: Class, new: Class) -> TypeJudge:
        return dataclasses.replace(
            self,
            old_bounds={SELF: Named(old.path)},
            new_bounds={SELF: Named(new.path), **_what_it_held(old, new)},
            was_generic=bool(old.type_parameters),
        )

    def with_variables(
        self, old: Iterable[TypeParameter], new: Iterable[TypeParameter]
    ) -> TypeJudge:
        return dataclasses.replace(
            self,
            old_bounds={**self.old_bounds, **_bounds_of(old)},
            new_bounds={**self.new_bounds, **_bounds_of(new)},
        )

    def with_arguments(self, arguments: Iterable[tuple[Type | None, Type | None]]) -> TypeJudge:
        """For the result of an old call: each argument's old type fills the variable that takes it.

        So `(f: Callable) -> Callable` may become `(f: T) -> T`.
        """
        given: dict[Type, list[Type]] = {}
        for old, new in arguments:
            for each in alternatives(new) if new else ():
                if isinstance(each, Variable) and not each.of_class:
                    given.setdefault(each, []).append(old or ANY)
        known = {variable: types for variable, types in given.items() if ANY not in types}
        bounds = {variable: self._old(union_of(types)) for variable, types in known.items()}
        return dataclasses.replace(self, new_bounds={**self.new_bounds, **bounds})

    def accepts(self, old: Type | None, new: Type | None) -> Answer:
        """Whether the new type takes every value of the old."""
        if old is None or new is None:
            return True
        if _swaps_variables(old, new):
            return None
        old = self._with_aliases_as_now(old, new)
        fits = self._fits(self._old(old), self._new(new))
        # The instance decides what its class's variables are, so an argument can't count on them.
        gained = _class_variables(new) - _class_variables(old)
        if fits and gained and self.was_generic:
            return self.subtyping.fits(self._old(old), self._new(_without(gained, new)))
        return fits

    def promises(self, old: Type | None, new: Type | None) -> Answer:
        """Whether every value of the new type is one of the old."""
        if old is None or new is None or self.versions.same(old, new):
            return True
        if _swaps_variables(old, new):
            return None
        old = self._with_aliases_as_now(old, new)
        fits = self._fits(self._new(new), self._old(old))
        if not fits and not self.was_generic and (held := _class_variables(new)):
            # A class that has become generic gives back what it was given, as it always did.
            if self.subtyping.fits(self._old(old), self._new(new)):
                return self._fits(self._new(_without(held, new)), self._old(old))
        # A variable promised more than its bound: the very type that the caller had chosen.
        if fits and (lost := self._lost_variables(old, new)):
            return self.subtyping.fits(self._new(new), self._old(_without(lost, old)))
        return fits

    def _fits(self, given: Type, expected: Type) -> Answer:
        """A class that can't be seen is only added to a union because it is something else."""
        fits = self.subtyping.fits(given, expected)
        if fits is None and set(alternatives(expected)) < set(alternatives(given)):
            return False
        return fits

    def _with_aliases_as_now(self, old: Type, new: Type) -> Type:
        """A change of an alias that both name is told once, at the alias."""
        shared = set(filter(self.versions.new.aliased_type, {*names_in(old)} & {*names_in(new)}))
        if not shared:
            return old

        def as_now(node: Tree) -> Tree:
            if isinstance(node, Named) and node.name in shared and not node.arguments:
                return self._new(node)
            return node

        result: Type = transformed(old, as_now)
        return result

    def _lost_variables(self, old: Type, new: Type) -> set[Tree]:
        remaining = _variables(new)
        is_renumbered = self.old_bounds.keys() != self.new_bounds.keys()
        if SELF in remaining or (is_renumbered and remaining):
            return set()
        return _variables(old) - remaining

    def has_new_bound(self, annotation: Type) -> bool:
        """Whether a type variable in it stands for something else than it did."""
        return any(
            not self.versions.same(self.old_bounds.get(node), self.new_bounds.get(node))
            for node in nodes_of(annotation)
            if isinstance(node, Variable)
        )

    def _old(self, annotation: Type) -> Type:
        return self.versions.translate(expand(annotation, self.versions.old, self.old_bounds))

    def _new(self, annotation: Type) -> Type:
        return expand(annotation, self.versions.new, self.new_bounds)


def _what_it_held(old: Class, new: Class) -> Bounds:
    """To users of a class that was not generic, each new variable is its default or its bound."""
    if old.type_parameters:
        return {}
    return {each.variable: each.default or bound_of(each) for each in new.type_parameters}


def _variables(annotation: Type) -> set[Tree]:
    return {node for node in nodes_of(annotation) if isinstance(node, Variable) or node == SELF}


def _class_variables(annotation: Type) -> set[Tree]:
    return {node for node in nodes_of(annotation) if isinstance(node, Variable) and node.of_class}


def _without(variables: set[Tree], annotation: Type) -> Type:
    """With a type that has no values in each one's place."""
    result: Type = transformed(annotation, lambda node: NEVER if node in variables else node)
    return result


def _swaps_variables(old: Type, new: Type) -> bool:
    """One of the class's type variables stands where another did."""
    return old != new and transformed(old, _unnumbered) == transformed(new, _unnumbered)


def _unnumbered(node: Tree) -> Tree:
    if isinstance(node, Variable) and node.of_class:
        return dataclasses.replace(node, number=0)
    return node


def bound_of(parameter: TypeParameter) -> Type:
    if isinstance(parameter.bound, TypeTuple):
        return union_of(parameter.bound.items or [ANY])
    return parameter.bound or ANY


def _bounds_of(parameters: Iterable[TypeParameter]) -> dict[Type, Type]:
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
