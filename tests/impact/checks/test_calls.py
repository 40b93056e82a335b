"""Which arguments a call passes."""

import pytest

from apicompat.impact.checks.arguments import Arguments
from apicompat.impact.checks.calls import arguments_of, unpacks_a_literal
from tests.impact.sources import call_in


@pytest.mark.parametrize(
    ("call", "arguments", "has_literal"),
    [
        ("f(1, b=2)", Arguments(1, ("b",)), False),
        ("f(1, *rest, 2)", Arguments(1, has_args=True), False),
        ("f(*[1, 2], 3)", Arguments(3), True),
        ("f(*[1, *rest])", Arguments(0, has_args=True), True),
        ("f(**{'a': 1}, **dict(b=2))", Arguments(0, ("a", "b")), True),
        ("f(**{key: 1})", Arguments(0, has_kwargs=True), False),
    ],
)
def test_arguments(call, arguments, has_literal):
    node = call_in(call)
    assert arguments_of(node) == arguments
    assert unpacks_a_literal(node) is has_literal
