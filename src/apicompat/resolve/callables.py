"""What a call of a function gives, and which constructors a call of a class goes through."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Attribute, Class, Function, Parameter, Signature
from apicompat.model.types import ANY, Named, Type
from apicompat.resolve import stdlib
from apicompat.resolve.binding import CONSTRUCTORS, METACLASS_CALL, is_bare
from apicompat.resolve.hierarchy import Answer, is_subclass
from apicompat.resolve.view import View


class CallResult(enum.StrEnum):
    PLAIN = "a plain value"
    COROUTINE = "a coroutine"
    GENERATOR = "a generator"
    ASYNC_GENERATOR = "an async generator"
    CONTEXT_MANAGER = "a context manager"
    ASYNC_CONTEXT_MANAGER = "an async context manager"


# The return types with which a plain function gives each of the others.
_PROMISED_BY = {
    CallResult.COROUTINE: ("Coroutine", "Awaitable"),
    CallResult.GENERATOR: ("Iterator", "Generator"),
    CallResult.ASYNC_GENERATOR: ("AsyncIterator", "AsyncGenerator"),
    CallResult.CONTEXT_MANAGER: ("contextlib.AbstractContextManager",),
    CallResult.ASYNC_CONTEXT_MANAGER: ("contextlib.AbstractAsyncContextManager",),
}
# The method through which callers use each.
METHOD_FOR_RESULT = {
    CallResult.GENERATOR: "__iter__",
    CallResult.ASYNC_GENERATOR: "__aiter__",
    CallResult.CONTEXT_MANAGER: "__enter__",
    CallResult.ASYNC_CONTEXT_MANAGER: "__aenter__",
}
_ITERABLE = {CallResult.GENERATOR: "Iterable", CallResult.ASYNC_GENERATOR: "AsyncIterable"}
_CONTEXT_MANAGERS = (CallResult.CONTEXT_MANAGER, CallResult.ASYNC_CONTEXT_MANAGER)


def result_of(function: Function) -> CallResult:
    if function.is_context_manager:
        return CallResult.ASYNC_CONTEXT_MANAGER if function.is_async else CallResult.CONTEXT_MANAGER
    if function.is_generator:
        return CallResult.ASYNC_GENERATOR if function.is_async else CallResult.GENERATOR
    return CallResult.COROUTINE if function.is_async else CallResult.PLAIN


def keeps_result(view: View, old: Function, new: Function) -> Answer:
    """Whether callers can use the result of a call as they did. `view` is of the new API."""
    before = result_of(old)
    after = result_of(new)
    if before == after:
        return True
    if CallResult.PLAIN not in (before, after):
        return False
    plain, special = (old, after) if before == CallResult.PLAIN else (new, before)
    returns = return_type(plain)
    if isinstance(returns, Named) and _gives_the_same(view, returns.name, special, old):
        return True
    if plain.compiled and special == CallResult.GENERATOR:
        return plain is old or None  # older versions of Cython don't mark a generator
    if not plain.forms or (returns in (None, ANY) and special in _CONTEXT_MANAGERS):
        return None
    return False


def delivered_type(function: Function) -> Type | None:
    """What callers get when they await, iterate or enter the result. None if it isn't declared."""
    returns = return_type(function)
    if result_of(function) == CallResult.COROUTINE:
        return returns
    if not isinstance(returns, Named) or not returns.arguments:
        return None
    return returns.arguments[-1 if returns.name == "Coroutine" else 0]


def return_type(function: Function) -> Type | None:
    return function.signature.returns if function.signature else None


def _gives_the_same(view: View, returned: str, special: CallResult, old: Function) -> bool:
    """Whether the class that the plain side returns shows that callers get what they got."""
    if any(is_subclass(view, returned, each) for each in _PROMISED_BY[special]):
        return result_of(old) != CallResult.PLAIN or returned in _PROMISED_BY[special]
    # Callers who were only promised an iterable can't count on `next`.
    promised = return_type(old)
    if isinstance(promised, Named) and promised.name == _ITERABLE.get(special):
        return bool(is_subclass(view, returned, promised.name))
    return False


class Constructor(NamedTuple):
    owner: str | None  # None for one that no class of this package defines
    function: Function


def constructors_of(view: View, cls: Class) -> list[Constructor]:
    """At least one. Those that tell nothing are left out, if another tells more."""
    defined = {}
    for name in CONSTRUCTORS:
        inherited = view.members(cls).get(name)
        if inherited and isinstance(inherited.member, Function):
            defined[name] = Constructor(inherited.owner, inherited.member)
    if METACLASS_CALL in defined:
        return [defined[METACLASS_CALL]]
    if not defined:
        return [Constructor(None, Function("__init__", _implicit_signature(view, cls)))]
    telling = [each for each in defined.values() if not _tells_nothing(each.function)]
    return telling or list(defined.values())[:1]


def _tells_nothing(constructor: Function) -> bool:
    """It has no signature, or one that takes any call."""
    signature = constructor.met_signature
    if signature is None:
        return not constructor.overloads
    return is_bare(signature.parameters[1:])


def _implicit_signature(view: View, cls: Class) -> Signature | None:
    if cls.form == "enum" or cls.path in view.api.hints.partial_ancestry:
        return None
    bases = view.foreign_bases(cls)
    if all(map(_has_no_constructor, bases)):
        return Signature((Parameter("self"),))
    if any(stdlib.is_subclass(base, "BaseException") for base in bases):
        return Signature((Parameter("self"), Parameter("args", "var_positional")))
    return None


def _has_no_constructor(base: str) -> bool:
    cls = stdlib.find(base)
    return cls is not None and cls.members.keys().isdisjoint(CONSTRUCTORS)


def keys_of(field: Attribute, view: View) -> tuple[str, ...]:
    """Those under which a model takes the field. Format 1 left out the constructor's keyword."""
    if view.api.format == 1 or field.kind != "field":
        return field.wire_names
    return field.wire_names or (field.name,)


def keywords_of(constructor: Function) -> list[str]:
    return [each.name for form in constructor.forms for each in form.parameters[1:]]


def with_keywords_of(old: Function, new: Function, cls: Class, view: View) -> Function:
    """The new constructor of a model, under the old one's keywords where it takes those too."""
    if new.signature is None or cls.form == "msgspec":
        return new
    renames = dict(_other_keywords(keywords_of(old), keywords_of(new), cls, view))
    parameters = [
        dataclasses.replace(each, name=renames.get(each.name, each.name))
        for each in new.signature.parameters
    ]
    signature = dataclasses.replace(new.signature, parameters=tuple(parameters))
    return dataclasses.replace(new, signature=signature)


def _other_keywords(
    before: list[str], after: list[str], cls: Class, view: View
) -> Iterator[tuple[str, str]]:
    gone, come = set(before) - set(after), set(after) - set(before)
    for _, field in view.members(cls).values():
        if isinstance(field, Attribute) and field.wire_names:
            was = [key for key in field.wire_names if key in gone]
            now = [key for key in field.wire_names if key in come]
            yield from zip(now, was, strict=False)
