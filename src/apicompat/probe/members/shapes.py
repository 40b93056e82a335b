"""How callers meet a callable, through wrappers, partials and bound methods."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from ...model.api import Signature
from ...source.bodies import PLAIN_BODY
from ...source.definitions import caller_in
from ...source.facts import FunctionStatement
from ...source.scopes import AnyDefinition, Definition, FunctionDefinition
from ..exports.homes import function_statement
from ..objects import (
    NATIVE_ROUTINES,
    attempt,
    class_attribute,
    home_of,
    instance_dict,
    is_a,
    is_class,
    is_function,
    is_stdlib,
    is_wrapper,
    module_of,
)
from ..package import Package
from . import parameters
from .calls import always_warns, closure_of, met_signature, names_of, warns_of_deprecation
from .signatures import (
    code_signature,
    declared_signature,
    function_signature,
    given_keywords,
    text_signature,
    written_signature,
)

_MOST_WRAPPERS = 100
_DEPTH_OF_A_CALLEE = 10  # so that a function which forwards to itself ends soon
_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_GENERATOR = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
# From 3.13 on, Python gives one of these to a C function that takes no argument, or just one.
_TEXTS_FROM_FLAGS = (
    *("()", "($self, /)", "($type, /)"),
    *("(object, /)", "($self, object, /)", "($type, object, /)"),
)


class Shape(NamedTuple):
    """What is known of a callable. Without a signature or an overload it is opaque."""

    signature: Signature | None = None
    overloads: tuple[Signature, ...] = ()
    is_async: bool = False
    is_generator: bool = False
    is_context_manager: bool = False
    deprecated: bool = False
    definition: FunctionDefinition | None = None  # of the innermost function
    met: Signature | None = None  # with what `*args` and `**kwargs` are known to take
    deprecated_parameters: frozenset[str] = frozenset()
    is_from_stub: bool = False  # the names of its parameters are
    is_restated: bool = False  # format 2 has it in another way

    @property
    def is_awaited(self) -> bool:
        """Whether callers await its result, rather than loop over it or enter it."""
        return self.is_async and not self.is_generator and not self.is_context_manager

    @property
    def has_written_signature(self) -> bool:
        return self.signature is not None and self.definition is not None

    def changed(self, change: Callable[[Signature], Signature]) -> Shape:
        """With the same change made to each of its signatures."""
        return self._replace(
            signature=self.signature and change(self.signature),
            overloads=tuple(map(change, self.overloads)),
            met=self.met and change(self.met),
        )


OPAQUE = Shape()


def shape_of(
    package: Package, value: Any, made_by: AnyDefinition | None = None, depth: int = 0
) -> Shape:
    """`made_by` is the assignment that made the callable, if one did."""
    if depth > _MOST_WRAPPERS:
        return OPAQUE
    depth += 1
    if is_function(value):
        return _function(package, value, made_by, depth)
    if type(value) in (staticmethod, classmethod):
        return shape_of(package, value.__func__, made_by, depth)
    if type(value) is types.MethodType:
        return _bound(package, value.__func__, depth)
    if is_a(value, (functools.partial, functools.partialmethod)):
        return _partial(package, value, made_by, depth)
    if type(value) is functools.singledispatchmethod:
        return _dispatching_method(package, value.func, depth)
    if is_class(value):
        return _bound(package, class_attribute(value, "__init__"), depth)
    if is_a(value, NATIVE_ROUTINES):
        return _native(package, value)
    return _object(package, value, depth)


def declared_shape(package: Package, definition: FunctionDefinition) -> Shape:
    """A function as its `def` alone describes it: in a stub, or with nothing but overloads."""
    function = definition.binding
    overloads = []
    for sibling in definition.siblings:
        if isinstance(sibling, FunctionStatement) and "overload" in sibling.decorators:
            overloads.append(_overload(package, Definition(definition.file, sibling)))
    if overloads:
        return Shape(None, tuple(overloads), function.is_async, definition=definition)
    return Shape(
        written_signature(package, definition),
        is_async=function.is_async,
        deprecated="deprecated" in function.decorators,
        definition=definition,
    )


def _overload(package: Package, definition: FunctionDefinition) -> Signature:
    signature = written_signature(package, definition)
    if not {"deprecated", "_deprecated"}.isdisjoint(definition.binding.decorators):
        return dataclasses.replace(signature, deprecated=True)
    return signature


def with_stub(package: Package, shape: Shape, stub: FunctionDefinition) -> Shape:
    """Types come from the stub; so do the parameters, unless there is Python code to ask."""
    declared = declared_shape(package, stub)
    deprecated = shape.deprecated or declared.deprecated
    if shape.definition is None:
        is_unconfirmed = _keyword_names(declared.signature) != _keyword_names(shape.signature)
        is_from_stub = is_unconfirmed or bool(declared.overloads)
        return declared._replace(deprecated=deprecated, is_from_stub=is_from_stub)
    signature = shape.signature
    if signature and declared.signature:
        signature = parameters.with_types_of(declared.signature, signature)
    overloads = declared.overloads or shape.overloads
    return shape._replace(signature=signature, overloads=overloads, deprecated=deprecated)


def _function(package: Package, function: Any, made_by: AnyDefinition | None, depth: int) -> Shape:
    home = home_of(function)
    if not package.source.owns(home) and not is_wrapper(function):
        if is_stdlib(home) or package.foreign_name(function):
            return OPAQUE  # it changes with Python or with a dependency, not with this package
    shape = _own_shape(package, function, home, made_by)
    shape = _with_facts_of_body(package, shape, function, made_by, depth)
    if type(function) is types.FunctionType and not function.__dict__:
        return shape
    shape = _through_wrapper(package, function, shape, depth)
    if home == "functools" and "dispatch" in instance_dict(function):
        return shape.changed(lambda each: parameters.dispatching(each, 1))
    return shape


def _own_shape(package: Package, function: Any, home: str, made_by: AnyDefinition | None) -> Shape:
    """Of the function's own code, whatever that may wrap."""
    code = function.__code__
    definition = function_statement(package.source, code, home)
    overloads = []
    if definition is None:
        signature = code_signature(function)
    else:
        signature = function_signature(package, function, definition, made_by)
        for overload in definition.binding.overloads:
            overloads.append(_overload(package, Definition(definition.file, overload)))
    return Shape(
        signature,
        tuple(overloads),
        is_async=bool(code.co_flags & _ASYNC),
        is_generator=bool(code.co_flags & _GENERATOR),
        is_context_manager=home == "contextlib" and code.co_name == "helper",
        definition=definition,
    )


def _with_facts_of_body(
    package: Package, shape: Shape, function: Any, made_by: AnyDefinition | None, depth: int
) -> Shape:
    definition = shape.definition
    body = definition.binding.body if definition else PLAIN_BODY
    if definition is None or shape.signature is None or not (body.warnings or body.variadics):
        return shape
    closure, caller = closure_of(function), caller_in(definition, made_by)
    retired = set()
    for call in body.warnings:
        if call.if_passed and warns_of_deprecation(package, call, caller):
            retired.update(names_of(call.if_passed, closure))

    def signature_of(callee: Any) -> Signature | None:
        if is_wrapper(function):
            return None  # the wrapped function's own shape is worked out anyway
        inner = shape_of(package, callee, None, depth + _DEPTH_OF_A_CALLEE)
        return inner.met or inner.signature

    return shape._replace(
        deprecated=always_warns(package, body.warnings, caller),
        met=met_signature(package, shape.signature, definition, caller, closure, signature_of),
        deprecated_parameters=frozenset(retired),
    )


def _through_wrapper(package: Package, wrapper: Any, outer: Shape, depth: int) -> Shape:
    names = instance_dict(wrapper)
    shape = outer
    if "__wrapped__" in names:
        shape = _wrapping(outer, shape_of(package, names["__wrapped__"], None, depth))
    if "__deprecated__" in names:
        shape = shape._replace(deprecated=True)
    declared = declared_signature(wrapper)
    written = outer.signature
    if declared and (written is None or any(each.is_variadic for each in written.parameters)):
        signature = parameters.filled(declared, shape.signature)
        if signature != shape.signature:
            is_restated = not parameters.is_open_ended(written)
            shape = shape._replace(signature=signature, met=None, is_restated=is_restated)
    return shape


def _bound(package: Package, method: Any, depth: int) -> Shape:
    return shape_of(package, method, None, depth).changed(parameters.without_first)


def _partial(package: Package, partial: Any, made_by: AnyDefinition | None, depth: int) -> Shape:
    keywords = given_keywords(package, partial.keywords, made_by)
    start = int(is_a(partial, functools.partialmethod))  # which leaves `self` alone

    def applied(signature: Signature) -> Signature:
        signature = parameters.without_positional(signature, start, len(partial.args))
        return parameters.with_keywords_given(signature, keywords)

    return shape_of(package, partial.func, None, depth).changed(applied)


def _dispatching_method(package: Package, method: Any, depth: int) -> Shape:
    count = 1 if type(method) is staticmethod else 2
    shape = shape_of(package, method, None, depth)
    return shape.changed(lambda each: parameters.dispatching(each, count))


def _native(package: Package, routine: Any) -> Shape:
    owner = attempt(routine, "__objclass__") or attempt(routine, "__self__")
    home = module_of(owner) if is_class(owner) else str(attempt(routine, "__module__"))
    is_slot = is_a(routine, (types.WrapperDescriptorType, types.MethodWrapperType))
    if is_slot or routine.__name__ == "__new__" or not package.source.owns(home):
        return OPAQUE  # CPython's own texts come and go between versions
    text = attempt(routine, "__text_signature__")
    if sys.version_info >= (3, 13) and text in _TEXTS_FROM_FLAGS and not _states_its_text(routine):
        return Shape(is_restated=True)  # as on the Pythons that make up no text
    return Shape(text_signature(text))


def _states_its_text(routine: Any) -> bool:
    """Whether its docstring in C starts with a signature. `__doc__` has that part cut off."""
    import ctypes

    def pointer_at(address: int, index: int) -> int:
        offset = index * ctypes.sizeof(ctypes.c_void_p)
        return ctypes.c_void_p.from_address(address + offset).value or 0

    # The `PyMethodDef` is the first field of a `PyCFunctionObject`, and the fourth of a descriptor.
    place = 0 if is_a(routine, types.BuiltinFunctionType) else 3
    docstring = pointer_at(pointer_at(id(routine) + object.__basicsize__, place), 3)
    return bool(docstring) and b")\n--\n\n" in ctypes.string_at(docstring)


def _object(package: Package, value: Any, depth: int) -> Shape:
    call = class_attribute(type(value), "__call__")
    if call is None and not is_wrapper(value):
        return OPAQUE
    outer = OPAQUE
    if is_function(call) and package.source.owns(module_of(type(value))):
        outer = _bound(package, call, depth)
    return _through_wrapper(package, value, outer, depth)


def _wrapping(outer: Shape, inner: Shape) -> Shape:
    """The shape of a wrapper, given that of its own code and that of what it wraps."""
    signature, overloads = _wrapped_signatures(outer, inner)
    result = outer if _makes_own_result(outer) else inner
    is_context_manager = outer.is_context_manager or inner.is_context_manager
    return Shape(
        signature,
        overloads,
        is_async=result.is_async,
        is_generator=result.is_generator and not is_context_manager,
        is_context_manager=is_context_manager,
        deprecated=outer.deprecated or inner.deprecated,
        definition=inner.definition or outer.definition,
        met=_met_through(outer, inner, signature),
        deprecated_parameters=outer.deprecated_parameters | inner.deprecated_parameters,
    )


def _met_through(outer: Shape, inner: Shape, signature: Signature | None) -> Signature | None:
    """A wrapper may serve keywords, or take by position, what the wrapped function doesn't."""
    if signature is None or not parameters.passes_through(outer.signature, inner.signature):
        return outer.met if outer.definition else inner.met
    if outer.met is None:
        return inner.met
    met = parameters.with_keywords(inner.met or signature, outer.met.parameters)
    use = outer.definition.binding.body.variadics if outer.definition else None
    if use and use.repacks_args and any(each.kind == "keyword_only" for each in met.parameters):
        met = parameters.with_args(met)
    return met if inner.met or met != signature else None


def _keyword_names(signature: Signature | None) -> set[str]:
    if signature is None:
        return set()
    names = {each.name for each in signature.parameters if each.is_keyword}
    return names - {"self", "cls"}


def _wrapped_signatures(
    outer: Shape, inner: Shape
) -> tuple[Signature | None, tuple[Signature, ...]]:
    if parameters.passes_through(outer.signature, inner.signature):
        signature = inner.signature
        if signature and outer.signature:
            signature = parameters.with_keywords(signature, outer.signature.parameters)
        return signature, inner.overloads
    if outer.signature and outer.definition is None:  # generated to match what it wraps
        return parameters.filled(outer.signature, inner.signature), inner.overloads
    return outer.signature, outer.overloads


def _makes_own_result(wrapper: Shape) -> bool:
    if wrapper.is_async or wrapper.is_generator:
        return True
    return wrapper.definition is not None and wrapper.definition.binding.body.converts_result
