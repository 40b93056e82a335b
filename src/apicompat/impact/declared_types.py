"""What a type says that a value is: a type of one of the library's members, or an annotation."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from apicompat.impact.index import is_none
from apicompat.impact.library import Library, LibraryObject, LibraryVersion
from apicompat.impact.meanings import (
    Meaning,
    OwnClass,
    class_of,
    instance_of,
    mapping_of,
    one_of,
    row_of,
    sequence_of,
)
from apicompat.model.api import ApiObject, Attribute, Class, Function
from apicompat.model.paths import name_of
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import ANY, ANY_NUMBER, NONE_TYPE, Named, Type, Variable, alternatives
from apicompat.resolve.callables import CallResult, result_of
from apicompat.resolve.type_changes import SELF
from apicompat.resolve.view import View
from apicompat.source.syntax import dotted_parts, last_name, subscripts_of, unquoted

Invocation = Literal["called", "awaited", "entered"]  # `f()`, `await f()` or `with f()`

# What a dotted name means where the annotation stands. It takes the name and not its node,
# because a quoted annotation's nodes are in no scope.
_LookUp = Callable[[list[str]], Meaning]

_SEQUENCES = frozenset(
    "abstractset asyncgenerator asynciterable asynciterator collection deque frozenset generator "
    "iterable iterator keysview list mutablesequence mutableset sequence set valuesview".split()
)
_MAPPINGS = frozenset(
    "defaultdict dict mapping mappingproxytype mutablemapping ordereddict".split()
)
_DEEPEST = 4  # a type alias may hold itself


class _Given(NamedTuple):
    """The type, in each version, of what a member gives."""

    giver: LibraryObject
    old: Type
    new: Type


def value_of(library: Library, meaning: Meaning) -> Meaning:
    """For one of the library's attributes, what it holds."""
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Attribute):
        return _of_type(library, _held(library, meaning))
    return meaning


@functools.lru_cache(maxsize=4096)  # one object for each, whose members the library remembers
def held_instance(library: Library, holder: LibraryObject) -> LibraryObject | None:
    """If an attribute or a callable object is an instance of one of the library's classes."""
    if not isinstance(holder.old, Function | Attribute):
        return None
    return _instance(library, _held(library, holder))


def returned_by(
    library: Library, callee: LibraryObject, invocation: Invocation, receiver: Meaning = None
) -> Meaning:
    old = _returned_type(callee.old, invocation, _inferred_type(library, callee, library.old))
    new = _returned_type(callee.new, invocation, _inferred_type(library, callee, library.new))
    given = _given_by(callee, old, new)
    result = _of_type(library, given)
    if isinstance(receiver, OwnClass) and isinstance(result, LibraryObject):
        if _is_self(callee.old, given.old) or result.old is callee.old_holder:
            return OwnClass(receiver.node, is_instance=True)  # `self` is of the subclass
    return result


def passed_to(library: Library, method: LibraryObject, parameter: str) -> Meaning:
    """By the library, to an override of this method."""
    old = _parameter_type(method.old, parameter)
    new = _parameter_type(method.new, parameter)
    return _of_type(library, _given_by(method, old, new))


def _held(library: Library, holder: LibraryObject) -> _Given:
    old = _held_type(holder.old, _inferred_type(library, holder, library.old))
    new = _held_type(holder.new, _inferred_type(library, holder, library.new))
    return _given_by(holder, old, new)


def _inferred_type(library: Library, member: LibraryObject, version: LibraryVersion) -> Type:
    """What the source of a member without an annotation shows that it gives."""
    home = library.home_of(member, version)
    return version.insides(home).results.get(home, ANY)


def _held_type(member: ApiObject | None, inferred: Type) -> Type:
    """The type of an attribute, or of a callable object. `inferred` is what its source shows."""
    if isinstance(member, Attribute) and member.annotation:
        return member.annotation
    if isinstance(member, Attribute | Function) and member.mtype:
        return Named(member.mtype)
    if isinstance(member, Attribute):
        return inferred
    return ANY


def _returned_type(function: ApiObject | None, invocation: Invocation, inferred: Type) -> Type:
    """`Any`, unless this is the way in which the function is meant to be invoked."""
    if not isinstance(function, Function):
        return ANY
    declared = _declared_result(function) or inferred
    if function.is_context_manager:
        if invocation == "entered" and isinstance(declared, Named) and declared.arguments:
            return declared.arguments[0]
        return ANY
    is_coroutine = result_of(function) is CallResult.COROUTINE
    if invocation != ("awaited" if is_coroutine else "called"):
        return ANY
    return declared


def _declared_result(function: Function) -> Type | None:
    """The return type, if all overloads agree on one."""
    results = {form.returns for form in function.overloads or function.forms}
    if len(results) > 1:
        return ANY
    return next(iter(results), None)


def _parameter_type(function: ApiObject | None, name: str) -> Type:
    if isinstance(function, Function) and function.signature:
        for parameter in function.signature.parameters:
            if parameter.name == name and not parameter.is_variadic:
                return parameter.annotation or ANY
    return ANY


def _given_by(giver: LibraryObject, old: Type, new: Type) -> _Given:
    """A library that has gained annotations is taken to have given the same before."""
    if old == ANY:
        old = new
    holder = giver.holder
    # An inherited member's variables are its own class's, and goldens don't say what fills those.
    if holder and isinstance(holder.old, Class) and giver.name in holder.old.members:
        old = _filled_in(old, [each for each, _ in holder.type_arguments])
        new = _filled_in(new, [each for _, each in holder.type_arguments])
    return _Given(giver, old, new)


def _filled_in(annotation: Type, arguments: list[Type]) -> Type:
    if not arguments:
        return annotation
    values: dict[Tree, Tree] = {}
    for number, argument in enumerate(arguments, 1):
        values[Variable(number, of_class=True)] = argument
    filled: Type = transformed(annotation, lambda node: values.get(node, node))
    return filled


def _of_type(library: Library, given: _Given, depth: int = 0) -> Meaning:
    if instance := _instance(library, given):
        return instance
    old = _plain_type(library.old.view, given.old)
    new = _plain_type(library.new.view, given.new)
    if not isinstance(old, Named) or not isinstance(new, Named) or depth > _DEEPEST:
        return None
    arguments = []
    for before, after in zip(old.arguments, new.arguments, strict=False):
        arguments.append(_of_type(library, _Given(given.giver, before, after), depth + 1))
    if not arguments:
        return None
    return _generic(name_of(old.name), arguments, ends_in_dots=old.arguments[-1] == ANY_NUMBER)


def _instance(library: Library, given: _Given) -> LibraryObject | None:
    """If what is given is an instance of one of the library's classes."""
    giver = given.giver
    if giver.holder and giver.access != "module" and _is_self(giver.old, given.old):
        return replace(giver.holder, is_instance=True)
    old_class = _named_class(library.old.view, given.old)
    new_class = _named_class(library.new.view, given.new)
    # A result that is now of an unknown class may well have all that the old one had.
    if old_class is None or new_class is None:
        return None
    instance = LibraryObject(old_class.path, old_class, new_class, is_instance=True)
    old, new = _without_none(given.old), _without_none(given.new)
    if not isinstance(old, Named) or not isinstance(new, Named):
        return instance
    return replace(instance, type_arguments=tuple(zip(old.arguments, new.arguments, strict=False)))


def _named_class(view: View, annotation: Type) -> Class | None:
    """The library's class in `Box`, `Box[int]` or `Box | None`."""
    only = _plain_type(view, annotation)
    if isinstance(only, Named):
        return view.api.classes.get(only.name)
    return None


def _plain_type(view: View, annotation: Type) -> Type:
    """Without `| None`, and for a type alias what it stands for."""
    only = _without_none(annotation)
    if isinstance(only, Named) and only.name not in view.api.classes:
        return _without_none(view.aliased_type(only.name) or only)
    return only


def _is_self(member: ApiObject, given: Type) -> bool:
    """`-> Self`, or `(self: T) -> T`."""
    given = _without_none(given)
    if given == SELF:
        return True
    if not isinstance(member, Function) or member.method_kind == "static":
        return False
    if member.signature is None or not member.signature.parameters:
        return False
    receiver = member.signature.parameters[0]
    return receiver.annotation in (given, Named("type", (given,)))


def _without_none(annotation: Type) -> Type:
    others = [each for each in alternatives(annotation) if each != NONE_TYPE]
    if len(others) == 1:
        return others[0]
    return annotation


def _generic(name: str, arguments: Sequence[Meaning], *, ends_in_dots: bool) -> Meaning:
    """One of the standard containers, under its own name or under that which `typing` has."""
    name = name.lower()
    if name in _MAPPINGS and len(arguments) == 2:
        return mapping_of(*arguments)
    if name in _SEQUENCES or (name == "tuple" and ends_in_dots):
        return sequence_of(arguments[0])
    if name == "tuple":
        return row_of(arguments)
    if name == "type":
        return class_of(arguments[0])
    return None


# Callers' annotations


def of_annotation(library: Library, node: ast.expr, look_up: _LookUp) -> Meaning:
    """What a variable with this annotation holds."""
    match unquoted(node):
        case ast.BinOp(left, ast.BitOr(), right):
            return _of_union(library, [left, right], look_up)
        case ast.Subscript() as subscript:
            return _of_subscript(library, subscript, look_up)
        case ast.expr() as name if parts := dotted_parts(name):
            return instance_of(look_up(parts))
    return None


def _of_subscript(library: Library, node: ast.Subscript, look_up: _LookUp) -> Meaning:
    arguments = subscripts_of(node) or [node.slice]  # `tuple[()]` has none
    meanings = (of_annotation(library, each, look_up) for each in arguments)
    instance = of_annotation(library, node.value, look_up)
    if isinstance(instance, LibraryObject):
        return replace(instance, type_arguments=tuple(map(_as_types, meanings)))
    if instance:
        return instance
    form = last_name(node.value)
    if form in ("Optional", "Union"):
        return _of_union(library, arguments, look_up)
    if form in ("Annotated", "ClassVar", "Final"):
        return next(meanings)
    ends_in_dots = isinstance(arguments[-1], ast.Constant) and arguments[-1].value is ...
    return _generic(form, list(meanings), ends_in_dots=ends_in_dots)


def _of_union(library: Library, nodes: list[ast.expr], look_up: _LookUp) -> Meaning:
    others = [each for each in nodes if not is_none(each)]
    return one_of(library, [of_annotation(library, each, look_up) for each in others])


def _as_types(meaning: Meaning) -> tuple[Type, Type]:
    """In each version."""
    match meaning:
        case LibraryObject(old=Class(old), new=Class(new), is_instance=True):
            return Named(old), Named(new)
    return ANY, ANY
