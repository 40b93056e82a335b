"""The keywords with which a call works again."""

import pytest

from apicompat.impact.fixing.respelling import BY_POSITION, respell
from tests.impact.sources import rebound


@pytest.mark.parametrize(
    ("old", "new", "call", "keywords"),
    [
        ("def f(a, b): ...", "def f(a, *, b): ...", "f(1, 2)", {1: "b"}),
        ("def f(a, b): ...", "def f(b, a): ...", "f(1, 2)", {0: "a", 1: "b"}),
        ("def f(a): ...", "def f(a, /): ...", "f(a=1)", {"a": BY_POSITION}),
        ("def f(colour=1): ...", "def f(color=1): ...", "f(colour=2)", {"colour": "color"}),
        (
            "def f(maxSize=1): ...",
            "def f(max_size=1): ...",
            "f(maxSize=2)",
            {"maxSize": "max_size"},
        ),
        # None of these is certain.
        ("def f(timeout=None): ...", "def f(proxy=None): ...", "f(timeout=2)", {}),
        ("def f(delay=0): ...", "def f(delay_ms=0): ...", "f(delay=2)", {}),
        ("def f(seconds): ...", "def f(hours): ...", "f(seconds=2)", {}),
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
