"""Looking at objects without running them.

`isinstance`, `getattr` and `inspect`'s predicates all call into proxies and metaclasses, and the
predicates differ between Python versions. These helpers go by `type()`, `vars()` and the MRO.
"""

from __future__ import annotations

import sys
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

MISSING: Any = object()
T = TypeVar("T")

_MRO = type.__dict__["__mro__"].__get__
_VARS = type.__dict__["__dict__"].__get__
_BASES = type.__dict__["__bases__"].__get__
_QUALNAME = type.__dict__["__qualname__"].__get__
_MODULE = type.__dict__["__module__"].__get__

NATIVE_ROUTINES = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
    types.WrapperDescriptorType,
    types.MethodWrapperType,
)


def per_class(compute: Callable[[Any, type], T]) -> Callable[[Any, type], T]:
    """Remember a method's answers by identity: a metaclass may redefine hashing and equality."""
    known: dict[tuple[int, int], tuple[T, object]] = {}

    def remembered(self: object, cls: type) -> T:
        key = id(self), id(cls)
        if key not in known:
            known[key] = compute(self, cls), (self, cls)  # kept alive, so that no id is reused
        return known[key][0]

    return remembered


def mro(cls: type) -> tuple[type, ...]:
    return _MRO(cls) or (cls,)


def bases(cls: type) -> tuple[type, ...]:
    return _BASES(cls)  # type: ignore[no-any-return]


def class_dict(cls: type) -> Mapping[str, Any]:
    return _VARS(cls)  # type: ignore[no-any-return]


def qualname(cls: type) -> str:
    return str(_QUALNAME(cls))


def module_of(cls: type) -> str:
    try:
        name = _MODULE(cls)
    except AttributeError:
        return ""
    return name if type(name) is str else ""


def is_a(value: object, kinds: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), kinds)


def is_class(value: object) -> bool:
    return issubclass(type(value), type) and value is not typing.Any  # a class from 3.11 on


def is_module(value: object) -> bool:
    return is_a(value, types.ModuleType)


def is_function(value: object) -> bool:
    """A Python function, or Cython's imitation of one."""
    return type(value) is types.FunctionType or type(value).__name__ in (
        "cython_function_or_method",
        "fused_cython_function",
    )


def is_public(name: object) -> bool:
    return type(name) is str and name.isidentifier() and name[0] != "_"


def is_stdlib(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def inherits(cls: type, module: str, name: str) -> bool:
    """Whether a base has this name, in this top-level package."""
    ancestry = mro(cls)
    return name in map(_QUALNAME, ancestry) and any(
        qualname(base) == name and module_of(base).partition(".")[0] == module for base in ancestry
    )


def class_attribute(cls: type, name: str, default: Any = None) -> Any:
    for base in mro(cls):
        if name in (names := _VARS(base)):
            return names[name]
    return default


def instance_dict(value: object) -> Mapping[str, Any]:
    if type(value) is types.FunctionType or type(value) is types.ModuleType:
        return value.__dict__
    if is_a(value, type):
        return _VARS(value)  # type: ignore[no-any-return]
    slot = class_attribute(type(value), "__dict__")
    if not is_a(slot, (types.GetSetDescriptorType, types.MemberDescriptorType)):
        return {}
    try:
        names = slot.__get__(value)
    except Exception:
        return {}
    return names if is_a(names, dict) else {}


def attempt(value: object, name: str, default: Any = None) -> Any:
    """`getattr` for the few places where running the object is the only way to ask."""
    try:
        return getattr(value, name)
    except Exception:
        return default


def loaded_modules() -> dict[str, Any]:
    """A copy of `sys.modules`, which may hold any key and may change as it is read."""
    return {name: module for name, module in list(sys.modules.items()) if type(name) is str}


def loaded(dotted: str) -> Any:
    """The object of this name if it is already imported, else MISSING."""
    parts = dotted.split(".")
    for cut in range(len(parts), 0, -1):
        value = sys.modules.get(".".join(parts[:cut]))
        if value is not None:
            for part in parts[cut:]:
                value = instance_dict(value).get(part, MISSING)
            return value
    return MISSING


def offered(cls: type) -> set[str]:
    """The names that instances of a foreign class have, as far as its code shows."""
    names: set[str] = set()
    for base in mro(cls)[:-1]:  # what `object` offers is no substitute for anything
        members = class_dict(base)
        names.update(name for name in members if type(name) is str)
        if type(initializer := members.get("__init__")) is types.FunctionType:
            names.update(initializer.__code__.co_names)
    abstract = class_dict(cls).get("__abstractmethods__")
    return names - (abstract if type(abstract) is frozenset else set())
