"""The keywords with which a call works again."""

import pytest

from apicompat.impact.respelling import BY_POSITION, respell
from tests.impact.sources import rebound


@pytest.mark.parametrize(
    ("old", "new", "call", "keywords"),
    [
        ("def f(a, b): ...", "def f(a, *, b): ...", "f(1, 2)", {1: "b"}),
        ("def f(a, b): ...", "def f(b, a): ...", "f(1, 2)", {0: "a", 1: "b"}),
        ("def f(a): ...", "def f(a, /): ...", "f(a=1)", {"a": BY_POSITION}),
        ("def f(colour=1): ...", "def f(color=1): ...", "f(colour=2)", {"colour": "color"}),
        # None of these is certain.
        ("def f(safe=1): ...", "def f(unsafe=1): ...", "f(safe=2)", {}),
        ("def f(a, b): ...", "def f(b, a): ...", "f(1, *rest)", {}),
        ("def f(a): ...", "def f(*, a, b): ...", "f(1)", {}),
    ],
)
def test_respelling(old, new, call, keywords):
    assert respell(rebound(old, new, call)) == keywords


def test_the_configuration_can_vouch_for_a_rename():
    call = rebound("def f(low=1): ...", "def f(*, high=2): ...", "f(low=0)", low="high")
    assert respell(call) == {"low": "high"}
