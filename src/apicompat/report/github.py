"""Annotations for GitHub Actions, and the job summary."""

from __future__ import annotations

from apicompat.model.findings import Finding, Severity
from apicompat.report import markdown, visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import closing_lines, in_full

_LEVELS = {
    Severity.BREAKING: "error",
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.COMPATIBLE: "notice",
}
_LONGEST_SUMMARY = 900_000  # GitHub drops a step's summary of over 1 MiB


def render(outcome: Outcome) -> str:
    # The prefix keeps a line from opening with `::`, whatever a user's text holds.
    closing = (f"apicompat: {line}".replace("##[", "##\\[") for line in closing_lines(outcome))
    return "\n".join([*map(_annotation, outcome.findings), *closing]) + "\n"


def job_summary(outcome: Outcome) -> str:
    text = f"## apicompat {outcome.command}\n\n{markdown.render(outcome)}"
    return cut_to(_LONGEST_SUMMARY, text)


def cut_to(size: int, report: str) -> str:
    """At most about that many bytes of a Markdown report. The verdict after its lists is kept."""
    data = report.encode(errors="backslashreplace")
    if len(data) <= size:
        return data.decode()
    end_of_lists = data.find(b"\n\n", data.rfind(b"\n- ") + 1) + 1
    lists, verdict = data[:end_of_lists], data[end_of_lists:]
    if len(verdict) > size // 2:  # a large workspace's, which is summed up at the end
        ending = verdict[-size // 4 :].partition(b"\n")[2]
        verdict = _first_lines(size // 4, verdict) + ending
    return (_first_lines(size - len(verdict), lists) + verdict).decode()


def _first_lines(size: int, data: bytes) -> bytes:
    if len(data) <= size:
        return data
    return data[:size].rpartition(b"\n")[0] + b"\n\nThe rest is in the job's log.\n\n"


def _annotation(finding: Finding) -> str:
    properties = {
        "file": finding.file,
        "line": finding.line,
        "title": f"{finding.severity}: {finding.path} [{finding.rule}]",
    }
    listed = ",".join(
        f"{key}={_escaped(visible(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{_LEVELS[finding.severity]} {listed}::{_escaped(in_full(finding))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
