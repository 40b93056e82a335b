"""A function, a method or a callable object as the model's `Function`."""

from __future__ import annotations

import abc
from collections.abc import Collection
from types import FunctionType
from typing import Any

from ...model.api import Function, MethodKind, Parameter, Signature
from ...source.facts import is_decorated
from ...source.scopes import AnyDefinition, defines_function, has_decorator
from ...source.statements import Assignment
from ..runtime.callables import is_callable_object, method_kind_of
from ..runtime.catalogue import Catalogue
from ..runtime.dunders import CONSTRUCTORS
from ..runtime.instances import public_attributes
from ..runtime.objects import attempt, inner_function, is_a, is_abstract, is_function
from ..runtime.statements import ClassStatements
from .described import Described
from .live_signatures import text_signature
from .parameters import forwarded_in
from .shapes import Shape, Shapes

# Whether one of these is written with `yield` makes no difference to its callers.
_ITERATOR_MAKERS = ("__iter__", "__aiter__", "__await__", "__reversed__")


class Functions:
    def __init__(
        self,
        catalogue: Catalogue,
        statements: ClassStatements,
        shapes: Shapes,
        unstable_decorators: Collection[str],
    ) -> None:
        self._catalogue = catalogue
        self._statements = statements
        self._shapes = shapes
        self._unstable_decorators = unstable_decorators

    def describe(
        self,
        name: str,
        value: Any,
        definition: AnyDefinition | None,
        stub: AnyDefinition | None,
        owner: type | None = None,
    ) -> Described:
        """`definition` binds the name, in a module or in the body of the class `owner`."""
        shape = self._shape(value, definition, stub)
        routine = inner_function(value)
        mtype = None
        if is_callable_object(routine):
            mtype = self._catalogue.type_name(type(routine))
        elif shape.definition and not defines_function(definition):
            definition = shape.definition  # rather than the assignment that names it here
        if name in CONSTRUCTORS and definition is None and owner is not None:
            shape = self._with_compiled_constructor(shape, owner)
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
            attributes=public_attributes(routine, self._catalogue, self._statements),
            deprecated=shape.deprecated,
            unstable=has_decorator(definition, self._unstable_decorators),
            forwarded=_forwarded(shape),
            deprecated_args=_deprecated_parameters(shape),
            compiled=is_function(routine)
            and not is_a(routine, FunctionType)
            and not shape.definition,
            names_from_stub=shape.is_from_stub,
        )
        return Described(function, value, definition, shape.has_written_signature)

    def _shape(
        self, value: Any, definition: AnyDefinition | None, stub: AnyDefinition | None
    ) -> Shape:
        shape = self._shapes.of(value, _if_assignment(definition))
        if defines_function(stub):
            return self._shapes.with_stub(shape, stub)
        if defines_function(definition) and is_decorated(definition.siblings[-1], "overload"):
            return self._shapes.declared(definition)  # it has no implementation
        return shape

    def _with_compiled_constructor(self, shape: Shape, owner: type) -> Shape:
        """A compiled class keeps its constructor's signature on itself."""
        if shape.signature or shape.overloads or self._statements.find(owner):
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
    return method_kind_of(value)


def _if_assignment(definition: AnyDefinition | None) -> AnyDefinition | None:
    if definition and isinstance(definition.binding, Assignment):
        if not definition.binding.is_temporary:
            return definition
    return None
