"""What code does with a value."""

import pytest

from apicompat.impact.checks.uses import OtherUsage, needs_class, special_method, usage_of
from apicompat.resolve.callables import CallResult
from tests.impact.sources import last_named


@pytest.mark.parametrize(
    ("source", "usage", "method"),
    [
        ("x", OtherUsage.DISCARDED, None),
        ("kept = x", OtherUsage.UNKNOWN, None),
        ("asyncio.run(x)", CallResult.COROUTINE, None),
        ("sorted(x)", CallResult.GENERATOR, "__iter__"),
        ("zip(a, x)", CallResult.GENERATOR, "__iter__"),
        ("', '.join(x)", CallResult.GENERATOR, "__iter__"),
        ("os.path.join(x, 'name')", OtherUsage.UNKNOWN, None),
        ("min(x, a)", OtherUsage.UNKNOWN, None),
        ("sum(a, x)", OtherUsage.UNKNOWN, None),
        ("async for each in x: ...", CallResult.ASYNC_GENERATOR, "__aiter__"),
        ("with x: ...", CallResult.CONTEXT_MANAGER, "__enter__"),
        ("async with x: ...", CallResult.ASYNC_CONTEXT_MANAGER, "__aenter__"),
        ("len(x)", CallResult.PLAIN, "__len__"),
        ("x[0]", CallResult.PLAIN, "__getitem__"),
        ("x[0] = 1", CallResult.PLAIN, None),
    ],
)
def test_usage(source, usage, method):
    code, node = last_named(source, "x")
    assert usage_of(code, node) is usage
    assert special_method(code, node) == method


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class C(x): ...", True),
        ("class C(metaclass=x): ...", False),
        ("isinstance(a, (int, x))", True),
        ("isinstance(x, int)", False),
    ],
)
def test_where_a_class_is_needed(source, expected):
    code, node = last_named(source, "x")
    assert needs_class(code, node) is expected
