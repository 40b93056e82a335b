"""Looking at live objects, and at the modules that are imported so far, without running them.

`isinstance`, `getattr` and `inspect`'s predicates all call into proxies and metaclasses, and the
predicates differ between Python versions. These helpers go by `type()`, `vars()` and the MRO.
"""

from __future__ import annotations

import functools
import os
import re
import sys
import types
import typing
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ParamSpec, TypeVar

from ..model.identity import address
from ..source.scopes import Origin
from .inputs.watching import depend_on_body

MISSING: Any = object()
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")

# `type`'s own descriptors, which no metaclass can override.
bases: Callable[[type], tuple[type, ...]] = type.__dict__["__bases__"].__get__
class_dict: Callable[[type], Mapping[str, Any]] = type.__dict__["__dict__"].__get__
_MRO = type.__dict__["__mro__"].__get__
_QUALNAME = type.__dict__["__qualname__"].__get__
_MODULE = type.__dict__["__module__"].__get__

NATIVE_ROUTINES = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
    types.WrapperDescriptorType,
    types.MethodWrapperType,
)
ROUTINES = (
    *NATIVE_ROUTINES,
    types.MethodType,
    functools.partial,
    functools.partialmethod,
    functools.singledispatchmethod,
)
PLAIN_DATA = frozenset(
    {bool, bytes, dict, float, frozenset, int, list, set, str, tuple, type(None)}
)
_CYTHON_FUNCTIONS = ("cython_function_or_method", "fused_cython_function")
CONSTRUCTORS = ("__init__", "__new__")

_STANDARD_CATEGORIES = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
DEPRECATION_NAME = re.compile("^(?!No[nt]).*(Deprecat|RemovedIn)")
_REMEMBERED: list[dict[Any, Any] | list[object]] = []


def by_identity(function: Callable[_Arguments, _Answer]) -> Callable[_Arguments, _Answer]:
    """Like `functools.cache`, but a metaclass may redefine hashing and equality."""
    answers: dict[tuple[int, ...], _Answer] = {}
    kept_alive: list[object] = []  # so that no id is reused
    _REMEMBERED.extend([answers, kept_alive])

    def remembered(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Answer:
        key = tuple(map(address, arguments))
        answer = answers.get(key, MISSING)
        if answer is MISSING:
            kept_alive.append(arguments)
            answer = answers[key] = function(*arguments, **keywords)
        return answer

    return remembered


def forget_answers() -> None:
    """Those that `by_identity` has, so that the next stage can use their memory."""
    for each in _REMEMBERED:
        each.clear()


def mro(cls: type) -> tuple[type, ...]:
    return _MRO(cls) or (cls,)


def qualname(cls: type) -> str:
    return str(_QUALNAME(cls))


def module_of(cls: type) -> str:
    try:
        name = _MODULE(cls)
    except AttributeError:
        return ""
    return name if type(name) is str else ""


def full_name(cls: type) -> str:
    return f"{module_of(cls)}.{qualname(cls)}"


def module_name(module: object) -> str:
    return str(instance_dict(module).get("__name__"))


def home_of(function: object) -> str:
    """The module whose code the function is, whatever its `__module__` says."""
    return str(attempt(function, "__globals__", {}).get("__name__"))


def is_a(value: object, kinds: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), kinds)


def is_class(value: object) -> bool:
    return issubclass(type(value), type) and value is not typing.Any  # a class from 3.11 on


def is_module(value: object) -> bool:
    return issubclass(type(value), types.ModuleType)


def is_function(value: object) -> bool:
    """A Python function, or Cython's imitation of one."""
    return type(value) is types.FunctionType or type(value).__name__ in _CYTHON_FUNCTIONS


def is_lazy_import(value: object) -> bool:
    """What `lazy import` leaves in a module until the name is first used."""
    return type(value) is getattr(types, "LazyImportType", None)


def is_wrapper(value: object) -> bool:
    return "__wrapped__" in instance_dict(value)


def is_public(name: object) -> bool:
    return type(name) is str and name.isidentifier() and name[0] != "_"


def identifiers_in(names: Iterable[object]) -> list[str]:
    return [name for name in list(names) if type(name) is str and name.isidentifier()]


def top_level(module: str) -> str:
    return module.partition(".")[0]


def is_stdlib(module: str) -> bool:
    return top_level(module) in sys.stdlib_module_names


def inherits(cls: type, package: str, name: str) -> bool:
    """Whether a base has this name, in this top-level package."""
    if name not in map(_QUALNAME, mro(cls)):  # the usual answer, found quickly
        return False
    for base in mro(cls):
        if qualname(base) == name and top_level(module_of(base)) == package:
            return True
    return False


def class_attribute(cls: type, name: str) -> Any:
    """None if neither the class nor a base has it."""
    for base in mro(cls):
        names = class_dict(base)
        if name in names:
            return names[name]
    return None


def definer_of(cls: type, name: str) -> type | None:
    """The class or the nearest base whose body has the name."""
    return next((base for base in mro(cls) if name in class_dict(base)), None)


def instance_dict(value: Any) -> Mapping[str, Any]:
    cls = type(value)
    if cls is types.FunctionType or cls is types.ModuleType:
        own: Mapping[str, Any] = value.__dict__
        return own
    if issubclass(cls, type):
        return class_dict(value)
    slot = class_attribute(cls, "__dict__")
    if not is_a(slot, (types.GetSetDescriptorType, types.MemberDescriptorType)):
        return {}
    try:
        names = slot.__get__(value)
    except Exception:
        return {}
    return names if is_a(names, dict) else {}


def module_dict(module: Any) -> Mapping[str, Any]:
    """Like `instance_dict`. A proxy in `sys.modules` has the names of the module that it holds."""
    names = instance_dict(module)
    if type(module) is types.ModuleType or class_attribute(type(module), "__getattr__") is None:
        return names
    for held in list(names.values()):
        if type(held) is types.ModuleType and sys.modules.get(module_name(held)) is module:
            return ChainMap(vars(held), dict(names))
    return names


def inner_function(value: Any) -> Any:
    """What a static or class method holds; any other value itself."""
    if type(value) is staticmethod or type(value) is classmethod:
        return value.__func__
    return value


def attempt(value: object, name: str, default: Any = None) -> Any:
    """`getattr` for the few places where running the object is the only way to ask."""
    try:
        return getattr(value, name)
    except Exception:
        return default


def abstract_names(cls: type) -> frozenset[str]:
    """What a subclass must still supply."""
    names = class_dict(cls).get("__abstractmethods__")
    return names if type(names) is frozenset else frozenset()


def is_abstract(value: Any) -> bool:
    if type(value) in PLAIN_DATA or is_class(value):
        return False
    if is_a(value, (property, classmethod, staticmethod)):
        return attempt(value, "__isabstractmethod__") is True
    return instance_dict(value).get("__isabstractmethod__") is True


def offered(cls: type) -> set[str]:
    """The names that instances of a foreign class have, as far as its code shows."""
    names: set[str] = set()
    for base in mro(cls)[:-1]:  # what `object` offers is no substitute for anything
        members = class_dict(base)
        names.update(name for name in members if type(name) is str)
        initializer = members.get("__init__")
        if type(initializer) is types.FunctionType:
            depend_on_body(initializer)
            names.update(initializer.__code__.co_names)
    return names - abstract_names(cls)


def loaded_modules() -> dict[str, Any]:
    """A copy of `sys.modules`, which may hold any key and may change as it is read."""
    return {name: module for name, module in list(sys.modules.items()) if type(name) is str}


def loaded(dotted: str) -> Any:
    """The object of this name if it is already imported, else MISSING."""
    parts = dotted.split(".")
    for count in range(len(parts), 0, -1):
        value = sys.modules.get(".".join(parts[:count]))
        if value is not None:
            for part in parts[count:]:
                value = module_dict(value).get(part, MISSING)
            return value
    return MISSING


def live_object(origin: Origin | None) -> Any:
    """What a name in the source stands for at run time, or MISSING."""
    if origin is None:
        return MISSING
    return loaded(origin.full_name)


def file_of(module: object) -> str | None:
    file = module_dict(module).get("__file__")
    return file if type(file) is str else None


def files_of_class(cls: type) -> list[str]:
    """Those that define it and its bases."""
    modules = [sys.modules.get(module_of(base)) for base in mro(cls)]
    return list(filter(None, map(file_of, modules)))


def folders_of(module: object) -> list[str]:
    if not is_module(module):
        return []
    folders = module_dict(module).get("__path__", ())
    try:
        # A string is a variable that only shares the name, and its "/" would be the whole disk.
        return [] if isinstance(folders, str) else [os.fspath(folder) for folder in folders]
    except Exception:
        return []


def is_deprecation_category(cls: type) -> bool:
    """A package's own often derives from `UserWarning`, so that it is shown by default."""
    if issubclass(cls, _STANDARD_CATEGORIES):
        return True
    return any(DEPRECATION_NAME.search(base.__name__) for base in mro(cls))
