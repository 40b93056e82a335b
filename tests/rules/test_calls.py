"""The verdict on a change of parameters, against real calls of real functions."""

import ast
import inspect
import itertools
import random

from apicompat.model.api import Api, Function, Module, Parameter, Signature
from apicompat.model.findings import Severity
from apicompat.probe.members.signatures import parameters_of
from apicompat.sides.verdicts import compare

PAIRS = 1500


def random_function(chance, prefix):
    """Positional-only parameters are known by place, so they get names that the sides don't share."""
    names = chance.sample("abcd", chance.randint(0, 4))
    only, ordinary = sorted(chance.randint(0, len(names)) for _ in range(2))
    required = chance.randint(0, ordinary)
    if prefix:
        names[:only] = [prefix + name for name in names[:only]]
    parameters = [
        Parameter(
            name, "positional_only" if i < only else "positional", None if i < required else "0"
        )
        for i, name in enumerate(names[:ordinary])
    ]
    parameters += [Parameter("args", "var_positional")] * chance.randint(0, 1)
    parameters += [
        Parameter(name, "keyword_only", chance.choice([None, "0"])) for name in names[ordinary:]
    ]
    parameters += [Parameter("kwargs", "var_keyword")] * chance.randint(0, 1)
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


def random_pairs():
    chance = random.Random(0)
    while True:
        old = random_function(chance, "old_")
        if [each.name for each in parameters_of(old)] != ["args", "kwargs"]:  # which tells nothing
            yield old, random_function(chance, "")


def test_breaking_exactly_when_a_real_call_breaks():
    for old, new in itertools.islice(random_pairs(), PAIRS):
        check_verdict(old, new)


def check_verdict(old, new):
    parameters = parameters_of(old)
    change = f"{inspect.signature(old)} became {inspect.signature(new)}"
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
    assert bool(findings) == any(breaks(old, new, *call) for call in calls), change
    for finding in filter(lambda each: each.example, findings):
        call = ast.parse(finding.example, mode="eval").body
        assert breaks(
            old, new, [each.id for each in call.args], [each.arg for each in call.keywords]
        ), (change, finding)
