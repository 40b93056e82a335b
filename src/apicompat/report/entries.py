"""The same change in many places, as one entry of a report."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from apicompat.outcome import Outcome
from apicompat.system.errors import some_of

if TYPE_CHECKING:  # a run with no findings never loads it
    from apicompat.model.findings import Finding

# What tells an asynchronous twin from its synchronous one.
_TWIN = re.compile(r"A?[Ss]ync(?=[A-Z])|(?<![^\W_])a?sync(?:io)?[_.]|_a?sync\b")
_ABOUT_LINES = ("docs", "impact")


class Entry(NamedTuple):
    finding: Finding  # the first, which stands for them all
    also: list[str]  # the other paths

    def others(self, most: int) -> str:
        return some_of(self.also, most)


def is_about_api(outcome: Outcome) -> bool:
    """Rather than about lines of docs or of callers, each of which has to be mended."""
    return outcome.command not in _ABOUT_LINES


def entries_of(findings: Iterable[Finding], outcome: Outcome) -> list[Entry]:
    if not is_about_api(outcome):
        return [Entry(each, list(each.also)) for each in findings]
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        key = each.severity, each.rule, _TWIN.sub("", each.message), outcome.reasons.get(each)
        is_about_a_file = each.rule == "goldens-unsettled"
        groups.setdefault(each if is_about_a_file else key, []).append(each)
    return list(map(_entry, groups.values()))


def _entry(group: list[Finding]) -> Entry:
    first, *others = sorted(group, key=_prominence)
    paths = [each.path for each in others]
    paths += [path for each in group for path in each.also]
    return Entry(first, [path for path in dict.fromkeys(paths) if path != first.path])


def _prominence(finding: Finding) -> tuple[int, bool, str]:
    return finding.path.count("."), "async" in finding.path.lower(), finding.path
