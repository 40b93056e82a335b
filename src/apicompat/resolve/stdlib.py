"""The standard library's classes, which goldens name but don't describe."""

from __future__ import annotations

import functools
import importlib
import sys
import types
import warnings

from apicompat.model.api import ForeignClass, Parameter
from apicompat.probe.objects import offered

# A name in a golden is data. These modules act when imported, or hold no base class.
_NEVER = frozenset(
    "antigravity ensurepip idlelib pydoc_data site test this turtle turtledemo venv".split()
)


@functools.cache
def stdlib_class(name: str) -> type | None:
    parts = name.split(".")
    if len(parts) == 1:
        homes = [["builtins", name], ["collections", "abc", name], ["typing", name]]
        return next(filter(None, (stdlib_class(".".join(each)) for each in homes)), None)
    if parts[0] not in sys.stdlib_module_names or parts[0] in _NEVER:
        return None
    if not all(
        part.isidentifier() and part[0] != "_" and part not in ("test", "tests") for part in parts
    ):
        return None
    module = ".".join(parts[:-1])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found = (
                vars(importlib.import_module(module)).get(parts[-1])
                if _is_stdlib(parts[0])
                else None
            )
    except Exception:
        return None
    return found if isinstance(found, type) else None


def _is_stdlib(top: str) -> bool:
    """Not a file of the same name in the current folder, which `python -m` puts on the path."""
    import importlib.util
    import sysconfig

    spec = importlib.util.find_spec(top)
    home = sysconfig.get_path("stdlib", vars={"base": sys.base_prefix})
    return spec is not None and (
        not spec.has_location or str(spec.origin).startswith((home, sys.base_prefix))
    )


@functools.cache
def describe(name: str) -> ForeignClass | None:
    cls = stdlib_class(name)
    return None if cls is None else ForeignClass((), frozenset(offered(cls)))


def is_subclass(name: str, base: str) -> bool | None:
    """None unless both are the standard library's."""
    cls, other = stdlib_class(name), stdlib_class(base)
    if cls is None or other is None:
        return None
    try:
        return issubclass(cls, other)
    except TypeError:
        return other in cls.__mro__


def positional_parameters(base: str, name: str) -> tuple[Parameter, ...] | None:
    """What a standard class's method takes by position, after `self`; None if that is unknown."""
    import inspect

    method = inspect.getattr_static(stdlib_class(base), name, None)
    if not isinstance(method, types.FunctionType | types.MethodDescriptorType):
        return None
    try:
        parameters = list(inspect.signature(method).parameters.values())
    except ValueError:
        return None
    if not parameters or any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return None
    return tuple(
        Parameter(each.name, "positional_only", None if each.default is each.empty else "...")
        for each in parameters[1:]
        if each.kind < each.VAR_POSITIONAL
    )
