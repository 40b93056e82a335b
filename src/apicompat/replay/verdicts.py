"""What to make of each test that passes on the old code and fails on the new."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apicompat.model.findings import BREAKING, Finding, Subject, is_about_types, paths_of
from apicompat.model.paths import is_private, name_of, parent_of
from apicompat.replay.comparison import (
    CONSTRUCTORS,
    Change,
    Excuse,
    Versions,
    compare_traces,
    first_internal,
)
from apicompat.replay.records import Failure, Result, file_of, is_a_doctest
from apicompat.replay.rules import RESULT_CHANGED
from apicompat.replay.wording import IsSpelled, class_name, sentence
from apicompat.resolve.view import View

_EXPECTING_WARNINGS = {"warns", "assertWarns", "deprecated_call"}
_OF_THE_VERSION = re.compile(r"_*(version|VERSION)(_info|_tuple|_INFO)?_*")


class Suspect(NamedTuple):
    """The runs of one test. Each but the first has a trace."""

    first: Result  # on the new code, in the whole suite
    old: Result
    new: Result | None  # with its file
    again: Result | None  # on the old code, without the tests before it that fail on the new
    has_passed_later: bool
    follows_a_failure: bool


@dataclass(frozen=True)
class Context:
    old: View
    versions: Versions
    reported: Sequence[Finding]  # what the rules say that is not compatible
    internal_names: Callable[[str], set[str]]  # for a file of tests
    is_spelled: IsSpelled


Verdict = Change | Excuse | None  # None for a failure that is unexplained


def judge_all(suspects: Sequence[Suspect], context: Context) -> dict[str, Verdict]:
    """A fixture that many tests share fails once, and pytest fails the others with that error."""
    verdicts = {}
    by_failure: dict[tuple[str, str], Verdict] = {}
    for suspect in suspects:
        verdict = _judge(suspect, context)
        if (failure := suspect.first.failure) and failure.is_in_setup:
            key = failure.exception, failure.place
            verdict = by_failure[key] = by_failure.get(key) or verdict
        verdicts[suspect.first.id] = verdict
    return verdicts


def _judge(suspect: Suspect, context: Context) -> Verdict:
    first, old, new, again = suspect[:4]
    if suspect.has_passed_later or (new and new.outcome == "passed"):
        return "flaky"
    if not (new and new.failure and new.trace and old.trace and first.failure and again):
        return None
    excuse = _excuse_for(first.failure, context)
    if new.failure[:2] != first.failure[:2]:  # it fails in another way without the other files
        return excuse
    if again.outcome != "passed":
        return excuse or ("order" if suspect.follows_a_failure else "flaky")
    internal = context.internal_names(file_of(first.id))
    limit = first_internal(old.trace, internal)
    found = compare_traces(old.trace, again.trace, new.trace, limit, context.versions)
    is_plain_failure = not excuse and new.failure.exception in ("AssertionError", "Failed")
    if change := found.change or (found.unnamed if is_plain_failure else None):
        return "reported" if _is_reported(change, new.failure, context) else change
    is_cut_short = limit is not None and limit < len(new.trace.calls)
    if is_cut_short or first_internal(new.trace, internal) is not None:
        return excuse or "internal"
    if new.failure.exception == "NameError":  # its import was left out
        return "reported"
    return excuse or found.excuse or ("version" if "__version__" in new.trace.words else None)


def _excuse_for(failure: Failure, context: Context) -> Excuse | None:
    """By the exception and the line alone, as where a call is refused before it starts."""
    about = _names_in(failure)
    if failure.exception == "Warning" or not _EXPECTING_WARNINGS.isdisjoint(failure.words):
        return "warnings"
    if any(map(_OF_THE_VERSION.fullmatch, failure.words)) and not about:
        return "version"
    for finding in context.reported:
        names = {name_of(each) for each in paths_of(finding)}
        if not is_about_types(finding) and names & (about or {*failure.words}):
            if finding.severity is BREAKING or about or finding.subject.kind == "value":
                return "reported"
    is_of_a_module = any(name.partition(".")[0] in context.old.packages for name in failure.names)
    if any(map(is_private, about)) or (is_of_a_module and failure.exception != "TypeError"):
        return "internal"
    return None


def _names_in(failure: Failure) -> set[str]:
    """The one that is missing, or the function and the parameters of a call that is refused."""
    if failure.exception == "TypeError":
        return {part for name in failure.names for part in name.split(".")}
    missing = failure.names[-1:] if failure.exception == "AttributeError" else failure.names[:1]
    return set(map(name_of, missing))


def _is_reported(change: Change, failure: Failure, context: Context) -> bool:
    """Only where the rules tell of this very change: a function may have two."""
    paths = {change.path, _home_of(change.path, context.old)}
    now = {each.name: each.before for each in change.new.arguments}
    defaults = [each for each in change.old.arguments if each.passed == "default"]
    changed = {each.name for each in defaults if now.get(each.name) != each.before}
    about = _names_in(failure)
    for finding in context.reported:
        if paths.isdisjoint(paths_of(finding)):
            continue
        kind, names = finding.subject.kind, set(finding.subject.names)
        if change.rule is RESULT_CHANGED:
            if kind == "result" or (kind == "default" and names & changed):
                return True
        elif finding.severity is BREAKING and failure.exception == "TypeError":
            if about & {*names, *map(name_of, paths)}:
                return True
    return False


def _home_of(path: str, old: View) -> str:
    """The path at which the goldens have it, and so the rules."""
    if name_of(path) in CONSTRUCTORS:
        path = parent_of(path)
    target = old.resolve(path)
    if target:
        return target.path
    owner = old.resolve(parent_of(path))
    return f"{owner.path}.{name_of(path)}" if owner else path


def findings_of(changes: Mapping[str, Change], context: Context) -> list[Finding]:
    """One for each function and kind of change, told by the test that gives the plainest words.

    The subject lists the tests, so that accepting one break accepts no later one of the function.
    """
    groups: dict[tuple[str, str, str | None, str | None], list[str]] = {}
    for test, change in changes.items():
        is_raising = change.rule is not RESULT_CHANGED
        old, new = (
            class_name(each.result) if is_raising and each.ending == "raised" else None
            for each in (change.old, change.new)
        )
        key = _home_of(change.path, context.old), change.rule.id, old, new
        groups.setdefault(key, []).append(test)
    findings = []
    for (path, _, old, new), tests in groups.items():
        sentences = {each: sentence(changes[each], context.is_spelled) for each in tests[:20]}
        best = min(sentences, key=lambda each: _vagueness(sentences[each].text))
        text, code = sentences[best]
        names = tuple(sorted({shown_id(each.partition("[")[0], context) for each in tests}))
        finding = changes[best].rule.finding(path, text, Subject("call", names, old, new))
        shown = [shown_id(each, context) for each in dict.fromkeys([best, *tests])]
        findings.append(dataclasses.replace(finding, tests=tuple(shown), code=code))
    return findings


def _vagueness(text: str) -> tuple[int, int]:
    return len(re.findall(r"<[\w.]+>| of length |\.\.\.", text)), len(text) // 80


def shown_id(test: str, context: Context) -> str:
    """A parameter's id may be a secret too."""
    if is_a_doctest(test):
        return (
            f"the examples in {test.rpartition('::')[2].removeprefix('test-').removesuffix('.txt')}"
        )
    name, _, parameters = test.partition("[")
    if "::" in name and not context.is_spelled(name.rpartition("::")[2]):  # it is generated
        return name.rpartition("::")[0]
    pieces = parameters.removesuffix("]").split("-")
    is_harmless = all(re.fullmatch(r"\d{0,3}|True|False|None", each) for each in pieces)
    return test if is_harmless or context.is_spelled("-".join(pieces)) else name
