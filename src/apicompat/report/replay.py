"""What a replay has compared, and what has given no finding."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from apicompat.report.outcome import counted
from apicompat.system.errors import some_of

if TYPE_CHECKING:  # most runs of the gate replay nothing
    from apicompat.release.behaviour import Replayed

_MOST_UNEXPLAINED = 10
# Why tests give no finding. Each follows "that", in the plural.
_EXCUSES = {
    "old": "fail on the old code too",
    "unmatched": "ran on one side only",
    "internal": "use private names or patch internals",
    "version": "assert the version",
    "flaky": "are flaky",
    "order": "need an earlier test which now fails",
    "warnings": "depend on warnings",
    "exceptions": "check an exception's wording or exact class",
    "reported": "fail on a break which `diff` reports, and so may hide another",
}


def replay_lines(replayed: Replayed | None) -> list[str]:
    if replayed is None:
        return []
    failures = replayed.unexplained.items()
    lines = [f"Unexplained: {how}, in {some_of(tests, 1)}." for how, tests in failures]
    if len(lines) > _MOST_UNEXPLAINED:
        more = counted(len(lines) - _MOST_UNEXPLAINED, "more failure")
        lines[_MOST_UNEXPLAINED:] = [f"Unexplained: {more}, which `--format json` lists."]
    compared = counted(replayed.compared, "test" if replayed.has_tests else "doctest")
    lines.append(
        f"Compared {compared}{'' if replayed.has_tests else ', and found no other tests'}."
    )
    counts = {words: replayed.excused[key] for key, words in _EXCUSES.items()}
    if excuses := [f"{count:,} that {words}" for words, count in counts.items() if count]:
        lines.append(f"These tests were not compared: {'; '.join(excuses)}.")
    if replayed.lacking:
        from apicompat.release.behaviour import lacking_advice

        lines.append(f"Some {lacking_advice(replayed.lacking)}.")
    return lines


def replay_fields(replayed: Replayed | None) -> dict[str, Any]:
    """For the JSON report."""
    if replayed is None:
        return {}
    counts = {key: replayed.excused[key] for key in _EXCUSES}
    unexplained = [
        {"test": test, "failure": how}
        for how, tests in replayed.unexplained.items()
        for test in tests
    ]
    return {"tests": {"compared": replayed.compared, **counts}, "unexplained": unexplained}
