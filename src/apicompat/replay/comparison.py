"""Finding the call that explains why a test passes on the old code and fails on the new."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Literal, NamedTuple

from apicompat.model.findings import Rule
from apicompat.model.paths import is_private, name_of
from apicompat.replay.records import UNNAMED, Call, Trace
from apicompat.replay.rules import NOW_RAISES, RAISES_DIFFERENTLY, RESULT_CHANGED
from apicompat.replay.values import Value

RESULT, PRINTED = "<result>", "<printed>"  # the parts of a call other than its arguments
ORDER = "__order__"  # of a mapping's keys. It is weighed as an attribute that no test names
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_MOST_DIFFERENCES = 200  # in one call

# An index, an attribute's name or a key. The first step is a part of the call.
Step = int | str | Value
Versions = Sequence[tuple[str, str]]  # the old and the new number, from each place that has one
CallKey = tuple[str, str, int]
# Why a test that now fails gives no finding.
Excuse = Literal["internal", "version", "flaky", "order", "warnings", "exceptions", "reported"]


class Difference(NamedTuple):
    steps: tuple[Step, ...]
    old: Value
    new: Value

    @property
    def attributes(self) -> list[str]:
        return [each for each in self.steps[1:] if isinstance(each, str) and each.isidentifier()]


class Change(NamedTuple):
    rule: Rule
    path: str
    old: Call
    new: Call
    earlier: Sequence[Call]  # the old calls that have ended before it
    difference: Difference | None = None  # None if the two end in different ways


class Comparison(NamedTuple):
    change: Change | None = None
    excuse: Excuse | None = None  # for the last difference that is no change of behaviour
    unnamed: Change | None = None  # in an attribute that the test never names


def first_internal(trace: Trace, internal: Set[str]) -> int | None:
    """How many calls came before the test touched a private name or patched something."""
    counts = [count for word, count in trace.words.items() if word in internal]
    counts += [index for index, call in enumerate(trace.calls) if call.is_private]
    counts += [] if trace.patched_at is None else [trace.patched_at]
    return min(counts, default=None)


def compare_traces(
    old: Trace, again: Trace | None, new: Trace, limit: int | None, versions: Versions
) -> Comparison:
    """The first call whose arguments are equal and whose outcome differs, among `limit` calls.

    A difference in an attribute that the test never names counts only if nothing plainer explains
    the failure. One in a private attribute only tells which function has made what differs later.
    """
    unnamed: Change | None = None
    excuse: Excuse | None = None
    maker = ""
    for change in _changes(old, again, new, limit, versions):
        if not isinstance(change, Change):
            excuse = change or excuse
        elif change.difference is None:
            # The package may offer helpers for tests, which check an exception's wording.
            is_a_check = excuse == "exceptions" and change.new.result.type == "AssertionError"
            return Comparison(None, excuse) if is_a_check else Comparison(change)
        elif any(map(is_private, change.difference.attributes)):
            maker = maker or _maker(change)
        elif not all(each in old.words for each in change.difference.attributes):
            unnamed = unnamed if unnamed and _maker(unnamed) else change
        elif not _only_looks(change.old):
            return Comparison(change)
        elif unnamed and _maker(unnamed):
            return Comparison(unnamed)
        else:
            return Comparison(change._replace(path=maker or change.path))
    return Comparison(None, excuse, None if excuse else unnamed)


def _changes(
    old: Trace, again: Trace | None, new: Trace, limit: int | None, versions: Versions
) -> Iterator[Change | Excuse | None]:
    """Or an excuse. What differs between `old` and `again`, a second run of it, is left out."""
    before, repeated = _by_key(old), _by_key(again) if again else {}
    for key, (_, now) in _by_key(new).items():
        index, was = before.get(key, (0, None))
        if was is None or (limit is not None and index >= limit):
            continue
        noise = _noise(was, repeated[key][1]) if key in repeated else []
        if not _has_same_arguments(was, now, noise, old, new):
            continue
        change = Change(RESULT_CHANGED, was.path, was, now, old.calls[:index])
        if "raised" in (was.ending, now.ending):
            rule, excuse = _judge_ending(was, now, old, new)
            yield change._replace(rule=rule) if rule else excuse
        else:
            differences, excuse = _real_differences(was, now, noise, old, new, versions)
            yield excuse
            yield from (change._replace(difference=each) for each in differences)


def _by_key(trace: Trace) -> dict[CallKey, tuple[int, Call]]:
    """The public calls, by their number among those of the same name: one side may have more."""
    counts: Counter[tuple[str, str]] = Counter()
    calls = {}
    for index, call in enumerate(trace.calls):
        if call.path:
            counts[call.path, call.of_result] += 1
            calls[call.path, call.of_result, counts[call.path, call.of_result]] = index, call
    return calls


def _maker(change: Change) -> str:
    """The function whose result it is about. What a constructor stores is seldom the cause."""
    is_a_result = change.difference and change.difference.steps[0] == RESULT
    is_a_maker = name_of(change.path) not in CONSTRUCTORS and not _only_looks(change.old)
    return change.path if is_a_result and is_a_maker else ""


def _only_looks(call: Call) -> bool:
    """Such as `str(tree)` or `a == b`, which show what an earlier call has made."""
    given = [each for each in call.arguments if each.passed != "default"]
    return call.form != "function" and (len(given) == 1 or name_of(call.path) == "__eq__")


def _judge_ending(
    was: Call, now: Call, old: Trace, new: Trace
) -> tuple[Rule | None, Excuse | None]:
    """A rule, or else an excuse, if either of the two has raised."""
    raised = [each.result for each in (was, now) if each.ending == "raised"]
    if any(each.kind == "unknown" for each in raised):
        return None, None
    if now.ending != "raised":
        is_a_warning = "Warning" in old.ancestors[was.result.type]
        return (None, "warnings") if is_a_warning else (RESULT_CHANGED, None)
    if "Warning" in new.ancestors[now.result.type]:
        return None, "warnings"
    if was.ending != "raised":
        return NOW_RAISES, None
    if _passes_for(now.result, was.result, old, new):
        return None, "exceptions"
    return RAISES_DIFFERENTLY, None


def _passes_for(now: Value, was: Value, old: Trace, new: Trace) -> bool:
    """Whether `isinstance` with the nearest class that users could name still says yes."""
    if was.type == now.type or not was.type or not now.type:
        return bool(was.type == now.type)
    nearest = next(each for each in old.ancestors[was.type] if not each.startswith(UNNAMED))
    return nearest in new.ancestors[now.type] and (nearest != "object" or now.kind == "object")


def _noise(was: Call, again: Call) -> list[Difference]:
    in_arguments = _between(_inputs(was), _inputs(again), None)
    return in_arguments + _between(_outcome(was), _outcome(again), None)


def _has_same_arguments(
    was: Call, now: Call, noise: Sequence[Difference], old: Trace, new: Trace
) -> bool:
    """An object's state doesn't count, since it may differ in ways that this call never meets."""
    inputs = _inputs(was)
    defaults = {each.name for each in now.arguments if each.passed == "default"}
    for each in was.arguments:
        if each.passed == "default" and each.name in defaults:
            del inputs[each.name]
    differences = _between(inputs, _inputs(now), (old, new))
    return all(each.attributes or _is_among(each, noise) for each in differences)


def _real_differences(
    was: Call,
    now: Call,
    noise: Sequence[Difference],
    old: Trace,
    new: Trace,
    versions: Versions,
) -> tuple[list[Difference], Excuse | None]:
    """And an excuse, if one has been left out that may have failed the test."""
    if was.ending != now.ending:
        is_one_generator = "returned" not in (was.ending, now.ending)
        return [Difference((RESULT,), was.result, now.result)] if is_one_generator else [], None
    receiver = old.ancestors.get(was.arguments[0].before.type, ()) if was.arguments else ()
    if name_of(was.of_result or was.path) in ("__str__", "__repr__") and "Exception" in receiver:
        return [], "exceptions" if was.result != now.result else None
    already = _between(_inputs(was), _inputs(now), (old, new))
    differences = []
    excuse: Excuse | None = None
    for each in _between(_outcome(was), _outcome(now), (old, new)):
        if _is_among(each, noise) or _is_among(each, already):
            continue
        if not _is_the_version(each, was.path, versions):
            differences.append(each)
        elif each.steps[0] in (RESULT, PRINTED):
            excuse = "version"
    return differences, excuse


def _is_the_version(difference: Difference, path: str, versions: Versions) -> bool:
    old, new = difference.old.text, difference.new.text
    is_named = any("version" in each.lower() for each in (name_of(path), *difference.attributes))
    for before, after in versions:
        if before and before != after and old.replace(before, after) == new != old:
            return True
        if is_named and old in before.split(".") and new in after.split("."):
            return True
    return False


def _inputs(call: Call) -> dict[str, Value]:
    return {each.name: each.before for each in call.arguments}


def _outcome(call: Call) -> dict[str, Value]:
    arguments = {each.name: each.after for each in call.arguments if each.passed != "default"}
    return {RESULT: call.result, PRINTED: call.printed, **arguments}


def _is_among(difference: Difference, others: Sequence[Difference]) -> bool:
    """Whether one of them lies at it, inside it or around it."""
    pairs = (zip(difference.steps, each.steps, strict=False) for each in others)
    return any(all(mine == theirs for mine, theirs in steps) for steps in pairs)


def _between(
    old: Mapping[str, Value], new: Mapping[str, Value], traces: tuple[Trace, Trace] | None
) -> list[Difference]:
    """Given both traces, a subclass may stand for its base."""
    differences: list[Difference] = []
    for part in (each for each in old if each in new):
        found = _differences(Difference((part,), old[part], new[part]), traces)
        differences += itertools.islice(found, _MOST_DIFFERENCES)
    return differences


def _differences(pair: Difference, traces: tuple[Trace, Trace] | None) -> Iterator[Difference]:
    """An attribute that only one has is a change of shape, and so for the rules to tell."""
    steps, old, new = pair
    if old == new or "unknown" in (old.kind, new.kind):
        return
    is_same_class = _passes_for(new, old, *traces) if traces else old.type == new.type
    is_a_callable = old.type == "function"
    if old.kind != new.kind or not is_same_class or (old.text != new.text and not is_a_callable):
        yield pair
        return
    before, after = _parts(old), _parts(new)
    if len(old.items) != len(new.items) or before.keys() != after.keys():
        yield pair
        return
    if old.kind == "mapping" and list(before) != list(after):
        keys = (Value("sequence", "list", items=each.items[::2]) for each in (old, new))
        yield Difference((*steps, ORDER), *keys)
    for label, (step, value) in before.items():
        yield from _differences(Difference((*steps, step), value, after[label][1]), traces)
    attributes = dict(new.attributes)
    for name, value in old.attributes:
        if name in attributes:
            yield from _differences(Difference((*steps, name), value, attributes[name]), traces)


def _parts(value: Value) -> dict[object, tuple[Step, Value]]:
    """Its items, each under a label that is the same for its counterpart."""
    if value.kind == "sequence":
        return {index: (index, each) for index, each in enumerate(value.items)}
    if value.kind == "set":
        return {_label(each): (each, each) for each in value.items if each.kind != "object"}
    pairs = zip(value.items[::2], value.items[1::2], strict=True)
    return {_label(key): (key, each) for key, each in pairs if key.kind != "object"}


def _label(key: Value) -> object:
    return key.kind, key.text, tuple(map(_label, key.items))
