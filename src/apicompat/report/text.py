"""The report for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from apicompat.model.severity import Severity
from apicompat.outcome import Outcome
from apicompat.report.entries import entries_of
from apicompat.report.escaping import visible
from apicompat.system.errors import some_of

if TYPE_CHECKING:  # a run with no findings never loads it
    from apicompat.model.findings import Finding

_COLOURS = {
    Severity.BREAKING: "1;31",
    Severity.ERROR: "1;31",
    Severity.WARNING: "1;33",
    Severity.COMPATIBLE: "32",
}
_LONG_REPORT = 10
_MOST_PATHS = 3
_MOST_HARMED = 12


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


def closing_lines(outcome: Outcome) -> list[str]:
    accepted = [f"accepted  {each.path}: {each.message}" for each in outcome.accepted]
    skipped = [f"skipped  {path}: {reason}" for path, reason in outcome.skipped.items()]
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
    return ":".join(str(part) for part in (finding.file, finding.line) if part)


def _heading(finding: Finding) -> str:
    parts = [
        _styled(finding.severity, _COLOURS[finding.severity]),
        _styled(visible(finding.path), "1"),
        visible(place(finding)),
        _styled(f"[{finding.rule}]", "2"),
    ]
    return "  ".join(filter(None, parts))


def details(
    finding: Finding, also: Sequence[str] | None = None, *, brief: bool = False
) -> Iterator[str]:
    """`also` takes the place of the finding's own other paths."""
    from apicompat.report.signatures import focused_sides  # a check that passes loads no model

    yield visible(finding.message)
    if finding.old != finding.new and not brief:
        for label, text in zip(("old", "new"), focused_sides(finding), strict=True):
            if text:
                yield f"{label}: {visible(text)}"
    if finding.example:
        yield f"this call no longer works:  {visible(finding.example)}"
    if paths := also or finding.also:
        most = _MOST_PATHS if brief or finding.severity is Severity.COMPATIBLE else _MOST_HARMED
        yield f"also in {visible(some_of(paths, most))}"


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"
