"""The signature that a live object gives of itself. It has no types, and no run-time default."""

from __future__ import annotations

import ast
import functools
import inspect
import re
from typing import Any

from ...model.api import Parameter, ParameterKind, Signature
from ...model.values import UNKNOWN, Reference, Value, verbatim
from ...source.extraction import extract
from ...source.syntax import dotted_parts, parse
from ..expressions.constants import value_of
from ..members.parameters import KINDS, shared_parameter

_MODULE_PARAMETER = re.compile(r"^\(\$module(, /)?(, )?")
_VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


def defaults_of(function: Any) -> dict[str, Any]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    return defaults | (function.__kwdefaults__ or {})


def parameters_of(function: Any) -> tuple[Parameter, ...]:
    return code_signature(function).parameters


def code_signature(function: Any) -> Signature:
    """From the code object: unlike `inspect.signature`, it evaluates no annotation."""
    code = function.__code__
    variadic = code.co_flags & _VARIADIC
    count = code.co_argcount + code.co_kwonlyargcount + variadic.bit_count()
    optional: tuple[str, ...] = ()
    if function.__defaults__ or function.__kwdefaults__:
        optional = tuple(defaults_of(function))
    counts = code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount
    return _signature(code.co_varnames[:count], counts, variadic, optional)


@functools.cache
def _signature(
    names: tuple[str, ...], counts: tuple[int, int, int], variadic: int, optional: tuple[str, ...]
) -> Signature:
    """A code object names its positional parameters, its keyword-only ones, then the starred."""
    positional_only, positional, keyword_only = counts
    defaults = dict.fromkeys(optional, UNKNOWN)

    def of_kind(kind: ParameterKind, *some: str) -> list[Parameter]:
        return [shared_parameter(name, kind, defaults.get(name), None) for name in some]

    starred = iter(names[positional + keyword_only :])  # Cython's may leave them out
    parameters = of_kind("positional_only", *names[:positional_only])
    parameters += of_kind("positional", *names[positional_only:positional])
    if variadic & inspect.CO_VARARGS:
        parameters += of_kind("var_positional", next(starred, "args"))
    parameters += of_kind("keyword_only", *names[positional : positional + keyword_only])
    if variadic & inspect.CO_VARKEYWORDS:
        parameters += of_kind("var_keyword", next(starred, "kwargs"))
    return Signature(tuple(parameters))


def stated_signature(stated: inspect.Signature) -> Signature:
    """From an object's `__signature__`."""
    parameters = []
    for each in stated.parameters.values():
        default = None if each.default is each.empty else UNKNOWN
        parameters.append(Parameter(each.name, KINDS[each.kind], default))
    return Signature(tuple(parameters))


def text_signature(text: object) -> Signature | None:
    """From the `__text_signature__` of compiled code, such as `($self, /, size=-1)`."""
    if type(text) is not str:
        return None
    text = _MODULE_PARAMETER.sub("(", text).replace("$", "").replace("<unrepresentable>", "...")
    try:
        (function,) = extract(f"def f{text}: pass").functions.values()
    except (SyntaxError, ValueError):
        return None
    parameters = []
    for each in function.parameters:
        parameters.append(Parameter(each.name, each.kind, _as_written(each.default)))
    return Signature(tuple(parameters))


def _as_written(default: str | None) -> Value | None:
    """There is no source in which to look its names up."""
    if default is None:
        return None
    node = parse(default)
    if dotted_parts(node):
        return Reference(default)
    try:
        value = value_of(ast.literal_eval(node))
    except (ValueError, TypeError):
        return verbatim(default)
    return value if str(value) == default else verbatim(default)
