"""What kind of object a call gives, which decides how callers use it."""

from __future__ import annotations

import enum

from apicompat.model.api import Function
from apicompat.model.types import ANY, Named, Type
from apicompat.resolve.answers import Answer
from apicompat.resolve.hierarchy import is_subclass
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
    returns = _return_type(plain)
    if isinstance(returns, Named) and _gives_the_same(view, returns.name, special, old):
        return True
    if plain.compiled and special == CallResult.GENERATOR:
        return None  # older versions of Cython don't mark a generator
    if not plain.forms or (returns in (None, ANY) and special in _CONTEXT_MANAGERS):
        return None
    return False


def delivered_type(function: Function) -> Type | None:
    """What callers get when they await, iterate or enter the result. None if it isn't declared."""
    returns = _return_type(function)
    if result_of(function) == CallResult.COROUTINE:
        return returns
    if not isinstance(returns, Named) or not returns.arguments:
        return None
    return returns.arguments[-1 if returns.name == "Coroutine" else 0]


def _return_type(function: Function) -> Type | None:
    return function.signature.returns if function.signature else None


def _gives_the_same(view: View, returned: str, special: CallResult, old: Function) -> bool:
    """Whether the class that the plain side returns shows that callers get what they got."""
    if any(is_subclass(view, returned, each) for each in _PROMISED_BY[special]):
        return result_of(old) != CallResult.PLAIN or returned in _PROMISED_BY[special]
    # Callers who were only promised an iterable can't count on `next`.
    promised = _return_type(old)
    if isinstance(promised, Named) and promised.name == _ITERABLE.get(special):
        return bool(is_subclass(view, returned, promised.name))
    return False
