"""A function, a method or a callable object as the model's `Function`."""

from __future__ import annotations

import abc
import functools
import types
from typing import Any

from ...model.api import Function, MethodKind, Parameter, Signature
from ...source.bodies import PLAIN_BODY, Body
from ...source.facts import is_decorated
from ...source.scopes import AnyDefinition, defines_function, has_decorator, is_variable
from ..objects import (
    CONSTRUCTORS,
    PLAIN_DATA,
    ROUTINES,
    attempt,
    class_attribute,
    class_dict,
    inner_function,
    instance_dict,
    is_a,
    is_abstract,
    is_function,
    is_public,
    is_wrapper,
    mro,
)
from ..package import Package
from .described import Described
from .parameters import forwarded_in
from .shapes import Shape, declared_shape, shape_of, with_stub
from .signatures import text_signature

# Whether one of these is written with `yield` makes no difference to its callers.
_ITERATOR_MAKERS = ("__iter__", "__aiter__", "__await__", "__reversed__")


def describe_function(
    package: Package,
    name: str,
    value: Any,
    definition: AnyDefinition | None,
    stub: AnyDefinition | None,
    owner: type | None = None,
) -> Described:
    """`definition` binds the name, in a module or in the body of the class `owner`."""
    shape = _shape(package, value, definition, stub)
    routine = inner_function(value)
    mtype = None
    if _is_callable_object(routine):
        mtype = package.type_name(type(routine))
    elif shape.definition and not defines_function(definition):
        definition = shape.definition  # rather than the assignment that names it here
    if name in CONSTRUCTORS and definition is None and owner is not None:
        shape = _with_compiled_constructor(package, shape, owner)
    is_cython = is_function(routine) and not is_a(routine, types.FunctionType)
    body = _body(definition, shape)
    function = Function(
        name,
        shape.signature,
        shape.overloads,
        method_kind=_method_kind(name, value, owner),
        is_async=shape.is_async,
        is_generator=shape.is_generator and (owner is None or name not in _ITERATOR_MAKERS),
        is_context_manager=shape.is_context_manager,
        is_abstract=is_a(owner, abc.ABCMeta) and is_abstract(value),
        mtype=mtype,
        attributes=public_attributes(package, routine),
        deprecated=shape.deprecated,
        unstable=has_decorator(definition, package.unstable_decorators),
        forwarded=_forwarded(shape),
        deprecated_args=_deprecated_parameters(shape),
        compiled=is_cython and not shape.definition,
        names_from_stub=shape.is_from_stub,
    )
    return Described(
        function, value, definition, shape.has_written_signature, body, shape.is_restated
    )


def _shape(
    package: Package, value: Any, definition: AnyDefinition | None, stub: AnyDefinition | None
) -> Shape:
    shape = shape_of(package, value, definition if is_variable(definition) else None)
    if defines_function(stub):
        return with_stub(package, shape, stub)
    if defines_function(definition) and is_decorated(definition.siblings[-1], "overload"):
        return declared_shape(package, definition)  # it has no implementation
    return shape


def _body(definition: AnyDefinition | None, shape: Shape) -> Body:
    """Of the function's own `def`, and not of an overload or of a decorator's wrapper."""
    running = shape.definition
    if not defines_function(definition):
        return running.binding.body if running else PLAIN_BODY
    if running and any(each is running.binding for each in definition.siblings):
        return running.binding.body  # of several, the one that was run
    return definition.binding.body


def _with_compiled_constructor(package: Package, shape: Shape, owner: type) -> Shape:
    """A compiled class keeps its constructor's signature on itself."""
    if shape.signature or shape.overloads or package.statements.find(owner):
        return shape
    signature = text_signature(attempt(owner, "__text_signature__"))
    if signature is None:
        return shape
    receiver = Parameter("self", "positional_only")
    return shape._replace(signature=Signature((receiver, *signature.parameters)))


def _forwarded(shape: Shape) -> tuple[Parameter, ...] | None:
    if shape.met is None or shape.signature is None:
        return None
    return forwarded_in(shape.met, shape.signature)


def _deprecated_parameters(shape: Shape) -> tuple[str, ...]:
    if not shape.deprecated_parameters:
        return ()
    signature = shape.met or shape.signature or Signature()
    names = [each.name for each in signature.parameters]
    return tuple(filter(shape.deprecated_parameters.__contains__, names))


def _method_kind(name: str, value: object, owner: type | None) -> MethodKind:
    if owner is None or name == "__new__":  # which is always static
        return "instance"
    return _method_kind_of(value)


def is_routine(package: Package, value: Any, definition: AnyDefinition | None) -> bool:
    """Whether it is described as a function. `definition` gave the value its name."""
    cls = type(value)
    if cls is types.FunctionType:
        return True
    if cls in PLAIN_DATA:
        return False
    if is_function(value) or is_a(value, ROUTINES):
        return True
    if cls in (staticmethod, classmethod):
        return not is_a(value.__func__, property)
    if is_wrapper(value) or defines_function(definition):
        return callable(value)
    return package.owns(cls) and is_function(class_attribute(cls, "__call__"))


def _is_callable_object(routine: Any) -> bool:
    """An instance of a class with `__call__`, which stands for no other function."""
    return not (is_function(routine) or is_a(routine, ROUTINES) or is_wrapper(routine))


def _method_kind_of(value: Any) -> MethodKind:
    """How a callable in a class's body takes its first argument."""
    cls = type(value)
    if cls is types.FunctionType:
        return "instance"
    if cls in (functools.singledispatchmethod, functools.partialmethod):
        return _method_kind_of(value.func)
    if cls in (classmethod, types.ClassMethodDescriptorType):
        return "class"
    if cls in (staticmethod, types.MethodType, functools.partial) or not is_descriptor(value):
        return "static"
    return "instance"


def is_descriptor(value: object) -> bool:
    return class_attribute(type(value), "__get__") is not None


def public_attributes(package: Package, value: object) -> tuple[str, ...]:
    """The public names on a function, or on an instance of a private class."""
    cls = type(value)
    if cls is types.FunctionType and not value.__dict__:  # as nearly every function is
        return ()
    names: set[str] = set()
    if is_function(value) or is_wrapper(value):
        names.update(instance_dict(value))
    if not package.has_golden(cls):
        for base in mro(cls):
            if package.owns(base) or base.__name__ == "_lru_cache_wrapper":
                names.update(class_dict(base))
                if definition := package.statements.find(base):
                    names.update(definition.binding.instance_attributes)
    return tuple(sorted(filter(is_public, names)))
