"""What a change of signature does to one call, and the keywords with which it works again."""

import pytest

from apicompat.impact.checks.arguments import find_break, find_doubts, respell
from apicompat.impact.fixes import BY_POSITION
from apicompat.model.api import Api
from apicompat.model.findings import Subject
from apicompat.resolve.versions import Versions
from tests.impact.sources import rebound

OLD = "def f(a, b=1): ..."


@pytest.mark.parametrize(
    ("new", "call", "subject"),
    [
        ("def f(a): ...", "f(1, b=2)", Subject("unknown keyword", ("b",))),
        ("def f(a): ...", "f(1, 2)", Subject("positional arguments", old="2", new="1")),
        ("def f(a, b): ...", "f(1)", Subject("missing argument", ("b",))),
        ("def f(b, a=0): ...", "f(1, b=2)", Subject("repeated argument", ("b",))),
        ("def f(b, a): ...", "f(1, 2)", Subject("argument", old="a", new="b")),
    ],
)
def test_each_break_has_its_own_subject(new, call, subject):
    assert find_break("m.f", rebound(OLD, new, call)).subject == subject


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("def f(*args): ...", "def f(name, *args): ...", False),
        ("def f(a, *args): ...", "def f(a, first=None, /, *args): ...", False),
        ("def f(*args): ...", "def f(level=0, *args): ...", True),
        ("def f(a, *args): ...", "def f(a, context, *args): ...", True),
    ],
)
def test_a_parameter_in_front_of_args_may_only_name_the_first(old, new, breaks):
    assert bool(find_break("m.f", rebound(old, new, "f(1, 2)"))) is breaks


@pytest.mark.parametrize("call", ["f(1, z=2)", "f()", "f(1, a=1)", "f(a=1, **{'a': 1}, b=2)"])
def test_a_call_that_always_failed_is_no_break(call):
    assert find_break("m.f", rebound(OLD, "def f(a, c=2): ...", call)) is None


@pytest.mark.parametrize(
    ("new", "call", "subjects"),
    [
        ("def f(a, b=2): ...", "f(1)", [Subject("default", ("b",), "1", "2")]),
        ("def f(a, b=2): ...", "f(1, 3)", []),
        ("def f(a, proxy=1): ...", "f(1, 3)", [Subject("argument", old="b", new="proxy")]),
        ("def f(a, **k): ...", "f(1, b=2)", [Subject("parameter", ("b",), new="**k")]),
        ("def f(a): ...", "f(1, **options)", [Subject("**kwargs", ("b",))]),
        ("def f(a, *, b=1): ...", "f(*values)", [Subject("*args", ("b",))]),
        ("def f(a, *, b=1): ...", "f(**options)", []),
    ],
)
def test_doubts(new, call, subjects):
    doubts = find_doubts(Versions(Api(), Api()), "m.f", rebound(OLD, new, call))
    assert [each.subject for each in doubts] == subjects


def test_a_call_gets_one_warning_for_all_the_defaults_that_it_relies_on():
    call = rebound("def f(a=1, b=1, c=2, d=None): ...", "def f(a=0, b=0, c=3, d=UNSET): ...", "f()")
    (finding,) = find_doubts(Versions(Api(), Api()), "m.f", call)
    assert finding.message == (
        "this call relies on the default of 'a' and 'b', which changed from 1 to 0; "
        "and of 'c', which changed from 2 to 3"
    )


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
