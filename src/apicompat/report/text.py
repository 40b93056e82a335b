"""The report for a terminal, whose entries and lines the other formats use too."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from apicompat.model.severity import Severity
from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.system.errors import some_of

if TYPE_CHECKING:  # a run with no findings never loads these
    from apicompat.model.api import Signature
    from apicompat.model.findings import Finding

_MOST_SKIPPED = 15  # or they would push the findings off the screen
_COLOURS = {
    Severity.BREAKING: "1;31",
    Severity.ERROR: "1;31",
    Severity.WARNING: "1;33",
    Severity.COMPATIBLE: "32",
}
_LONG_REPORT = 10
_MOST_PATHS = 3
_MOST_HARMED = 12
_WIDEST = 100
_NEIGHBOURS = 2
_ABOUT_ORDER = ("parameter-inserted", "parameter-moved", "parameter-made-keyword-only")
_ABOUT_LINES = ("docs", "impact", "minimums")
# What tells an asynchronous twin from its synchronous one.
_TWIN = re.compile(r"A?[Ss]ync(?=[A-Z])|(?<![^\W_])a?sync(?:io)?[_.]|_a?sync\b")


class Entry(NamedTuple):
    """The same change in many places, as one item of a report."""

    finding: Finding  # the first, which stands for them all
    also: list[str]  # the other paths


def render(outcome: Outcome) -> str:
    lines: list[str] = []
    entries = entries_of(outcome.findings, outcome)
    is_long = len(entries) > _LONG_REPORT
    for severity in Severity:
        group = [each for each in entries if each.finding.severity is severity]
        if group and is_long:
            lines += [_styled(f"== {severity} ==", _COLOURS[severity]), ""]
        for finding, also in group:
            is_brief = is_long and severity is Severity.COMPATIBLE
            lines.append(_heading(finding))
            lines += [f"    {line}" for line in details(finding, also, brief=is_brief)]
            lines.append("")
    lines += closing_lines(outcome)
    # A CI runner would obey this mark anywhere in a line of the log.
    return "\n".join(lines).replace("##[", "##\\[") + "\n"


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


def is_about_api(outcome: Outcome) -> bool:
    """Rather than about lines of docs or of callers, each of which has to be mended."""
    return outcome.command not in _ABOUT_LINES


def closing_lines(outcome: Outcome) -> list[str]:
    accepted = [f"accepted  {each.path}: {each.message}" for each in outcome.accepted]
    skipped = [f"skipped  {path}: {reason}" for path, reason in outcome.skipped.items()]
    if len(skipped) > _MOST_SKIPPED + 1:
        more = len(skipped) - _MOST_SKIPPED
        skipped[_MOST_SKIPPED:] = [f"skipped  {more:,} more, which `--format json` lists"]
    return [visible(line) for line in (*accepted, *skipped, *verdict_lines(outcome))]


def verdict_lines(outcome: Outcome) -> list[str]:
    """What was compared and what came of it, member by member."""
    if _is_plain_success(outcome):
        return list(outcome.summary)
    if not outcome.members:
        return [*side_lines(outcome), *outcome.summary]
    lines = []
    for label, own, _ in outcome.members:
        lines += [f"{label}: {line}" for line in verdict_lines(own)]
    return [*lines, *outcome.summary]


def _is_plain_success(outcome: Outcome) -> bool:
    """Then one line says it all."""
    if outcome.command != "check" or outcome.findings or outcome.accepted or outcome.errors:
        return False
    return len(outcome.summary) == 1 and all(
        _is_plain_success(each.outcome) for each in outcome.members
    )


def side_lines(outcome: Outcome) -> list[str]:
    lines = []
    for member in outcome.members:
        lines += [f"{member.label}: {line}" for line in side_lines(member.outcome)]
    for role, label, version in outcome.sides:
        known = f"version {version.text}, from {version.source}" if version else "version unknown"
        lines.append(f"{role}: {label}; {known}.")
    return lines


def place(finding: Finding) -> str:
    cell = finding.cell and f"cell {finding.cell}"
    return ":".join(str(part) for part in (finding.file, cell, finding.line) if part)


def _heading(finding: Finding) -> str:
    parts = [
        _styled(finding.severity, _COLOURS[finding.severity]),
        _styled(visible(finding.path), "1"),
        visible(place(finding)),
        _styled(f"[{finding.rule}]", "2"),
    ]
    return "  ".join(filter(None, parts))


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"


def in_full(finding: Finding) -> str:
    """For a report that shows each finding apart from its heading."""
    return f"{visible(finding.path)}: " + "\n".join(details(finding))


def details(
    finding: Finding, also: Sequence[str] | None = None, *, brief: bool = False
) -> Iterator[str]:
    """`also` takes the place of the finding's own other paths."""

    yield visible(finding.message)
    if finding.old != finding.new and not brief:
        for label, text in zip(("old", "new"), _focused_sides(finding), strict=True):
            if text:
                yield f"{label}: {visible(text)}"
    if finding.example:
        yield f"this call no longer works:  {visible(finding.example)}"
    if finding.tests:
        yield f"shown by {visible(some_of(finding.tests, 1))}"
    if paths := also or finding.also:
        most = _MOST_PATHS if brief or finding.severity is Severity.COMPATIBLE else _MOST_HARMED
        yield f"also in {visible(some_of(paths, most))}"


def _focused_sides(finding: Finding) -> tuple[str | None, str | None]:
    """The old and the new text if they are short. Else what the message doesn't tell, if any."""
    from apicompat.model.api import places_in  # a check that passes loads no model

    if max(len(finding.old or ""), len(finding.new or "")) <= _WIDEST:
        return finding.old, finding.new
    old, new = finding.old_signature, finding.new_signature
    if old is None or new is None or finding.subject.kind != "parameter":
        return None, None
    names = set(finding.subject.names)
    if finding.rule in _ABOUT_ORDER:
        return _order(old, names | {str(finding.subject.old)}), _order(new, names)
    had, has = places_in(old), places_in(new)
    new_names = set(names)
    if finding.rule == "parameter-renamed":  # more than `_WIDEST` names would not fit in any case
        new_names.update(itertools.islice((name for name in has if name not in had), _WIDEST))
    return _declarations(old, had, names), _declarations(new, has, new_names)


def _declarations(signature: Signature, places: Mapping[str, int], names: set[str]) -> str | None:
    shown = sorted(places[name] for name in names if name in places)
    text = ", ".join(str(signature.parameters[place]) for place in shown)
    return text if 0 < len(text) <= _WIDEST else None


def _order(signature: Signature, names: set[str]) -> str | None:
    """The stretch of the parameters' names in which these stand."""
    parts = [
        each if isinstance(each, str) else each.starred_name for each in signature.with_separators()
    ]
    places = [index for index, part in enumerate(parts) if part in names]
    if not places:
        return None
    start = max(places[0] - _NEIGHBOURS, 0)
    end = places[-1] + _NEIGHBOURS + 1
    before = [f"<{start} more>"] if start else []
    after = [f"<{len(parts) - end} more>"] if end < len(parts) else []
    return f"({', '.join([*before, *parts[start:end], *after])})"
