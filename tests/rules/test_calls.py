"""The verdict on a change of parameters, against real calls of real functions."""

import ast
import itertools

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from apicompat.model.api import Api, Function, Module, Parameter, Signature
from apicompat.model.findings import Severity
from apicompat.probe.describe.live_signatures import parameters_of
from apicompat.verdicts import compare


@st.composite
def functions(draw, prefix):
    """Positional-only parameters are known by place, so they get names that the sides don't share."""
    names = draw(st.lists(st.sampled_from("abcd"), unique=True, max_size=4))
    only, ordinary = sorted(draw(st.tuples(*[st.integers(0, len(names))] * 2)))
    required = draw(st.integers(0, ordinary))
    if prefix:
        names[:only] = [prefix + name for name in names[:only]]
    parameters = [
        Parameter(
            name, "positional_only" if i < only else "positional", None if i < required else "0"
        )
        for i, name in enumerate(names[:ordinary])
    ]
    parameters += [Parameter("args", "var_positional")] * draw(st.booleans())
    parameters += [
        Parameter(name, "keyword_only", draw(st.sampled_from([None, "0"])))
        for name in names[ordinary:]
    ]
    parameters += [Parameter("kwargs", "var_keyword")] * draw(st.booleans())
    scope = {}
    exec(f"def f{Signature(tuple(parameters))}: return locals()", scope)
    return scope["f"]


def api(function):
    signature = Signature(parameters_of(function))
    return Api({"m": Module("m", {"f": Function("f", signature)})})


def landing(function, positional, keywords):
    """The parameter that each argument reaches, or None if the call fails."""
    try:
        received = function(*positional, **{name: name for name in keywords})
    except TypeError:
        return None
    places = {value: name for name, value in received.items() if isinstance(value, str)}
    return (
        places
        | dict.fromkeys(received.get("args", ()), "*")
        | dict.fromkeys(received.get("kwargs", ()), "*")
    )


def breaks(old, new, positional, keywords):
    before, after = landing(old, positional, keywords), landing(new, positional, keywords)
    if before is None or after is None:
        return before is not None
    old_names, new_names = ({each.name for each in parameters_of(f)} for f in (old, new))
    for argument, was in before.items():
        now = after[argument]
        is_swallowed = now == "*" and was not in new_names
        is_unnamed = was.startswith("old_") and now not in old_names
        if was != now and not is_swallowed and not is_unnamed:
            return True
    return False


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(functions("old_"), functions(""))
def test_breaking_exactly_when_a_real_call_breaks(old, new):
    parameters = parameters_of(old)
    assume([each.name for each in parameters] != ["args", "kwargs"])
    findings = [each for each in compare(api(old), api(new)) if each.severity is Severity.BREAKING]
    slots = [each.name for each in parameters if each.kind.startswith("positional")] + [
        f"extra{i}" for i in range(5)
    ]
    words = [each.name for each in parameters if each.kind in ("positional", "keyword_only")] + [
        "extra"
    ]
    calls = (
        (slots[:count], keywords)
        for count in range(len(slots) + 1)
        for size in range(len(words) + 1)
        for keywords in itertools.combinations(words, size)
    )
    assert bool(findings) == any(breaks(old, new, *call) for call in calls)
    for finding in filter(lambda each: each.example, findings):
        call = ast.parse(finding.example, mode="eval").body
        assert breaks(
            old, new, [each.id for each in call.args], [each.arg for each in call.keywords]
        ), finding
