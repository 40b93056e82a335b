"""Which objects are described as functions, and how they are called."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable
from typing import Any

from ...model.api import MethodKind
from ...source.scopes import AnyDefinition, defines_function
from .objects import PLAIN_DATA, ROUTINES, class_attribute, is_a, is_function, is_wrapper


def is_routine(value: Any, definition: AnyDefinition | None, owns: Callable[[type], bool]) -> bool:
    """`definition` is the statement that gave the value its name."""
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
    return owns(cls) and is_function(class_attribute(cls, "__call__"))


def is_callable_object(routine: Any) -> bool:
    """An instance of a class with `__call__`, which stands for no other function."""
    return not (is_function(routine) or is_a(routine, ROUTINES) or is_wrapper(routine))


def method_kind_of(value: Any) -> MethodKind:
    """How a callable in a class's body takes its first argument."""
    cls = type(value)
    if cls is types.FunctionType:
        return "instance"
    if cls in (functools.singledispatchmethod, functools.partialmethod):
        return method_kind_of(value.func)
    if cls in (classmethod, types.ClassMethodDescriptorType):
        return "class"
    if cls in (staticmethod, types.MethodType, functools.partial) or not is_descriptor(value):
        return "static"
    return "instance"


def is_descriptor(value: object) -> bool:
    return class_attribute(type(value), "__get__") is not None
