"""The type of what one of the library's members gives when it is read or called."""

from __future__ import annotations

from typing import Literal, NamedTuple

from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import ApiObject, Attribute, Class, Function
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import ANY, NONE_TYPE, Named, Type, Variable, alternatives
from apicompat.resolve.expansion import SELF
from apicompat.resolve.view import View

Invocation = Literal["called", "awaited", "entered"]  # `f()`, `await f()` or `with f()`


class Given(NamedTuple):
    """A type in each version."""

    giver: LibraryObject
    old: Type
    new: Type


def given_by(giver: LibraryObject, old: Type, new: Type) -> Given:
    """A library that has gained annotations is taken to have given the same before."""
    if old == ANY:
        old = new
    holder = giver.holder
    # An inherited member's variables are its own class's, and goldens don't say what fills those.
    if holder and isinstance(holder.old, Class) and giver.name in holder.old.members:
        old = _filled_in(old, [each for each, _ in holder.type_arguments])
        new = _filled_in(new, [each for _, each in holder.type_arguments])
    return Given(giver, old, new)


def _filled_in(annotation: Type, arguments: list[Type]) -> Type:
    if not arguments:
        return annotation
    values: dict[Tree, Tree] = {}
    for number, argument in enumerate(arguments, 1):
        values[Variable(number, of_class=True)] = argument
    filled: Type = transformed(annotation, lambda node: values.get(node, node))
    return filled


def type_arguments(given: Given) -> tuple[tuple[Type, Type], ...]:
    """The `Pen` of `Bag[Pen]`, in both versions."""
    old, new = _without_none(given.old), _without_none(given.new)
    if not isinstance(old, Named) or not isinstance(new, Named):
        return ()
    return tuple(zip(old.arguments, new.arguments, strict=False))


def held_type(member: ApiObject | None, inferred: Type) -> Type:
    """The type of an attribute, or of a callable object. `inferred` is what its source shows."""
    if isinstance(member, Attribute) and member.annotation:
        return member.annotation
    if isinstance(member, Attribute | Function) and member.mtype:
        return Named(member.mtype)
    if isinstance(member, Attribute):
        return inferred
    return ANY


def returned_type(function: ApiObject | None, invocation: Invocation, inferred: Type) -> Type:
    """`Any`, unless this is the way in which the function is meant to be invoked."""
    if not isinstance(function, Function):
        return ANY
    declared = _declared_result(function) or inferred
    if function.is_context_manager:
        if invocation == "entered" and isinstance(declared, Named) and declared.arguments:
            return declared.arguments[0]
        return ANY
    is_coroutine = function.is_async and not function.is_generator
    if invocation != ("awaited" if is_coroutine else "called"):
        return ANY
    return declared


def parameter_type(function: ApiObject | None, name: str) -> Type:
    if isinstance(function, Function) and function.signature:
        for parameter in function.signature.parameters:
            if parameter.name == name and not parameter.is_variadic:
                return parameter.annotation or ANY
    return ANY


def _declared_result(function: Function) -> Type | None:
    """The return type, if all overloads agree on one."""
    results = {form.returns for form in function.overloads or function.forms}
    if len(results) > 1:
        return ANY
    return next(iter(results), None)


def named_class(view: View, annotation: Type) -> Class | None:
    """The library's class in `Box`, `Box[int]` or `Box | None`."""
    only = plain_type(view, annotation)
    if isinstance(only, Named):
        return view.api.classes.get(only.name)
    return None


def plain_type(view: View, annotation: Type) -> Type:
    """Without `| None`, and for a type alias what it stands for."""
    only = _without_none(annotation)
    if isinstance(only, Named) and only.name not in view.api.classes:
        return _without_none(view.aliased_type(only.name) or only)
    return only


def is_self(member: ApiObject, given: Type) -> bool:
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
