"""Parameter lists, and what wrappers and partial application make of them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .expressions import UNKNOWN
from .facts import KEYWORD_ONLY, POSITIONAL, POSITIONAL_ONLY, VAR_KEYWORD, VAR_POSITIONAL, extract

_VARARGS, _VARKEYWORDS = 0x4, 0x8
KINDS = (POSITIONAL_ONLY, POSITIONAL, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD)


class Parameter(NamedTuple):
    name: str
    kind: str
    default: str | None = None
    annotation: str | None = None


class Signature(NamedTuple):
    parameters: Sequence[Parameter]
    returns: str | None = None
    type_parameters: Sequence[str] = ()


def text_signature(text: object) -> Signature | None:
    if type(text) is not str:
        return None
    text = (
        re.sub(r"^\(\$module(, /)?(, )?", "(", text)
        .replace("$", "")
        .replace("<unrepresentable>", "...")
    )
    try:
        (binding,) = extract(f"def f{text}: pass")["functions"].values()
    except (SyntaxError, ValueError):
        return None
    return Signature(
        [Parameter(name, kind, default) for name, kind, _, default in binding["parameters"]]
    )


def defaults_of(function: Any) -> dict[str, Any]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    found = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    return found | (function.__kwdefaults__ or {})


def parameters_of(function: Any) -> list[Parameter]:
    """From the code object: unlike `inspect.signature`, it evaluates no annotation."""
    code, defaults = function.__code__, defaults_of(function)
    named = code.co_argcount + code.co_kwonlyargcount
    kinds = [POSITIONAL_ONLY] * code.co_posonlyargcount
    kinds += [POSITIONAL] * (code.co_argcount - len(kinds)) + [
        KEYWORD_ONLY
    ] * code.co_kwonlyargcount
    found = [
        Parameter(name, kind, UNKNOWN if name in defaults else None)
        for name, kind in zip(code.co_varnames, kinds, strict=False)
    ]
    variadic = iter(code.co_varnames[named:])
    if code.co_flags & _VARARGS:
        found.insert(code.co_argcount, Parameter(next(variadic, "args"), VAR_POSITIONAL))
    if code.co_flags & _VARKEYWORDS:
        found.append(Parameter(next(variadic, "kwargs"), VAR_KEYWORD))
    return found


def by_convention(parameters: list[Parameter]) -> list[Parameter]:
    """`__x` is the older spelling of a positional-only parameter."""
    for index in reversed(range(len(parameters))):
        name, kind, _, _ = parameters[index]
        if name.startswith("__") and kind == POSITIONAL and not name.endswith("__"):
            leading = [each._replace(kind=POSITIONAL_ONLY) for each in parameters[: index + 1]]
            return leading + parameters[index + 1 :]
    return parameters


def filled(real: Signature, written: Signature | None) -> Signature:
    """The real parameters, with the defaults and types that the source gives those names."""
    if written is None:
        return real
    if _outline(real) == _outline(written):
        return written
    by_name = {each.name: each for each in written.parameters}
    parameters = []
    for each in real.parameters:
        twin = by_name.get(each.name) or by_name.get("__" + each.name.partition("__")[2])
        if twin:
            default = each.default and (twin.default or UNKNOWN)
            each = Parameter(twin.name, each.kind, default, twin.annotation)
        parameters.append(each)
    return written._replace(parameters=by_convention(parameters))


def _outline(signature: Signature) -> list[tuple[str, str, bool]]:
    return [(name, kind, not default) for name, kind, default, _ in signature.parameters]


def is_open_ended(signature: Signature | None) -> bool:
    kinds = {each.kind for each in signature.parameters} if signature else None
    return kinds is None or {VAR_POSITIONAL, VAR_KEYWORD} <= kinds


def passes_through(outer: Signature | None, inner: Signature | None) -> bool:
    """`(*args, **kwargs)`, perhaps after the wrapped function's own first parameters."""
    if outer is None:
        return True
    leading = [p.name for p in outer.parameters if p.kind in (POSITIONAL_ONLY, POSITIONAL)]
    wrapped = [p.name for p in inner.parameters] if inner else []
    return is_open_ended(outer) and leading == wrapped[: len(leading)]


def with_keywords_of(inner: Signature | None, outer: Signature | None) -> Signature | None:
    if inner is None or outer is None:
        return inner
    known = {each.name for each in inner.parameters}
    extra = [
        p
        for p in outer.parameters
        if p.kind == KEYWORD_ONLY and p.name[0] != "_" and p.name not in known
    ]
    merged = sorted([*inner.parameters, *extra], key=lambda each: KINDS.index(each.kind))
    return inner._replace(parameters=merged)


def without_first(signature: Signature) -> Signature:
    return applied(signature, 0, 1, {})


def applied(signature: Signature, start: int, count: int, keywords: Mapping[str, str]) -> Signature:
    """What is left to pass once some arguments are given."""
    parameters = []
    by_keyword = False
    for index, each in enumerate(signature.parameters):
        if each.kind in (POSITIONAL_ONLY, POSITIONAL) and start <= index < start + count:
            continue
        if each.name in keywords and each.kind in (POSITIONAL, KEYWORD_ONLY):
            by_keyword = by_keyword or each.kind == POSITIONAL
            each = each._replace(default=keywords[each.name])
        if by_keyword and each.kind == POSITIONAL:
            each = each._replace(kind=KEYWORD_ONLY)
        if not (by_keyword and each.kind == VAR_POSITIONAL):
            parameters.append(each)
    return signature._replace(parameters=parameters)


def dispatching(signature: Signature, count: int) -> Signature:
    """`singledispatch` takes the argument that it dispatches on by position only."""
    parameters = [
        each._replace(kind=POSITIONAL_ONLY) if index < count and each.kind == POSITIONAL else each
        for index, each in enumerate(signature.parameters)
    ]
    return signature._replace(parameters=parameters)
