"""The type of what one of the library's members gives when it is read or called."""

from __future__ import annotations

from typing import Literal

from apicompat.model.api import ApiObject, Attribute, Class, Function
from apicompat.model.types import ANY, NONE_TYPE, Named, Type, alternatives
from apicompat.resolve.expansion import SELF
from apicompat.resolve.view import View

Invocation = Literal["called", "awaited", "entered"]  # `f()`, `await f()` or `with f()`


def held_type(member: ApiObject | None) -> Type:
    """The type of an attribute, or of a callable object."""
    if isinstance(member, Attribute) and member.annotation:
        return member.annotation
    if isinstance(member, Attribute | Function) and member.mtype:
        return Named(member.mtype)
    return ANY


def returned_type(function: ApiObject | None, invocation: Invocation) -> Type:
    """`Any`, unless this is the way in which the function is meant to be invoked."""
    if not isinstance(function, Function):
        return ANY
    declared = _declared_result(function)
    if function.is_context_manager:
        if invocation == "entered" and isinstance(declared, Named) and declared.arguments:
            return declared.arguments[0]
        return ANY
    expected = "awaited" if function.is_async else "called"
    if invocation != expected:
        return ANY
    return declared


def _declared_result(function: Function) -> Type:
    """The return type, if all overloads agree on one."""
    results = {form.returns for form in function.overloads or function.forms}
    if len(results) != 1:
        return ANY
    return results.pop() or ANY


def named_class(view: View, annotation: Type) -> Class | None:
    """The library's class in `Box`, `Box[int]` or `Box | None`."""
    only = _without_none(annotation)
    if isinstance(only, Named):
        return view.api.classes.get(only.name)
    return None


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
