"""What a call gives, and what comes of awaiting or entering something."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import TYPE_CHECKING

from apicompat.impact.code.flow import reaching
from apicompat.impact.code.syntax import FunctionNode, last_name
from apicompat.impact.inference import containers
from apicompat.impact.inference.meanings import (
    Container,
    Meaning,
    OwnClass,
    OwnFunction,
    class_of,
    instance_of,
    is_class,
    is_plain_object,
    sequence_of,
)
from apicompat.impact.inference.types import of_library_type
from apicompat.impact.library.given import Invocation, is_self
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Function

if TYPE_CHECKING:
    from apicompat.impact.inference.names import Names


def of_call(names: Names, call: ast.Call) -> Meaning:
    callee = names.meaning(call.func)
    if isinstance(callee, LibraryObject) and callee.new is None:
        return None
    if is_class(callee):
        return instance_of(callee)
    if callee is None:
        return _of_standard_call(names, call)
    return _of_invocation(names, call, "called")


def of_awaiting(names: Names, node: ast.expr) -> Meaning:
    if isinstance(node, ast.Call):
        return _of_invocation(names, node, "awaited")
    return None


def of_entering(names: Names, item: ast.withitem) -> Meaning:
    """What `with` binds. An `__enter__` that doesn't say is taken to return `self`."""
    if isinstance(item.context_expr, ast.Call):
        if yielded := _of_invocation(names, item.context_expr, "entered"):
            return yielded
    manager = names.meaning(item.context_expr)
    is_async = isinstance(names.code.parents[item], ast.AsyncWith)
    method = names.member(manager, "__aenter__" if is_async else "__enter__")
    if isinstance(method, OwnFunction):
        return of_own_function(names, method.node)
    if not isinstance(method, LibraryObject) or not isinstance(method.old, Function):
        return None
    result = _of_library_call(names, method, manager, "awaited" if is_async else "called")
    if result is None and method.old.signature and method.old.signature.returns is None:
        return manager
    return result


def _of_invocation(names: Names, call: ast.Call, invocation: Invocation) -> Meaning:
    callee = names.meaning(call.func)
    receiver = None
    if is_plain_object(callee):
        receiver, callee = callee, names.member(callee, "__call__")
    elif isinstance(call.func, ast.Attribute):
        receiver = names.meaning(call.func.value)
    if isinstance(callee, LibraryObject):
        return _of_library_call(names, callee, receiver, invocation)
    if isinstance(callee, OwnFunction):
        is_async = isinstance(callee.node, ast.AsyncFunctionDef)
        if invocation == ("awaited" if is_async else "called"):
            return of_own_function(names, callee.node)
    return None


def _of_library_call(
    names: Names, callee: LibraryObject, receiver: Meaning, invocation: Invocation
) -> Meaning:
    given = names.library.returned(callee, invocation)
    result = of_library_type(names.library, given)
    if isinstance(receiver, OwnClass) and isinstance(result, LibraryObject):
        if is_self(callee.old, given.old) or result.old is callee.old_holder:
            return OwnClass(receiver.node, is_instance=True)  # `self` is of the subclass
    return result


def of_own_function(names: Names, function: FunctionNode) -> Meaning:
    if declared := names.annotated(function.returns):
        return declared
    if yields := names.code.in_scope(function, ast.Yield):
        return sequence_of(names.either([each.value for each in yields if each.value]))
    returns = names.code.in_scope(function, ast.Return)
    return names.either([each.value for each in returns if each.value])


def _of_standard_call(names: Names, call: ast.Call) -> Meaning:
    match call:
        case ast.Call(callee, [annotation, _]) if last_name(callee) == "cast":
            return names.annotated(annotation)
        case ast.Call(callee, [original]) if last_name(callee) == "deepcopy":
            return names.meaning(original)
        case ast.Call(ast.Attribute(receiver, method)):
            container = containers.value_of(names, names.meaning(receiver))
            if isinstance(container, Container):
                return containers.of_method_call(container, method)
        case ast.Call(ast.Name(function)) if not reaching(names.code, function, call):
            return _of_builtin_call(names, function, call)
    return None


def _of_builtin_call(names: Names, function: str, call: ast.Call) -> Meaning:
    match function, call.args:
        case "super", [] if enclosing := names.code.enclosing(call, ast.ClassDef):
            return OwnClass(enclosing, is_instance=True, is_super=True)
        case "super", [named, *_] if isinstance(cls := names.meaning(named), OwnClass):
            return replace(cls, is_instance=True, is_super=True)
        case "type", [instance]:
            return class_of(names.meaning(instance))
    return containers.of_builtin_call(names, function, call.args)
