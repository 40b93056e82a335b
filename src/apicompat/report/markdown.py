"""A list ready for a changelog or a pull request."""

from __future__ import annotations

import re

from apicompat.model.findings import Finding, Severity
from apicompat.outcome import Outcome
from apicompat.report.escaping import visible
from apicompat.report.text import others, place, verdict_lines

_TITLES = {
    Severity.BREAKING: "Breaking changes",
    Severity.ERROR: "Errors",
    Severity.WARNING: "Warnings",
    Severity.COMPATIBLE: "Compatible changes",
}
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Markup, and what GitHub would turn into a link, a mention or an emoji.
_ACTIVE = re.compile(r"[\\`*\[\]<>&|~$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def render(outcome: Outcome) -> str:
    blocks = []
    for severity, title in _TITLES.items():
        if items := [
            _item(each, outcome) for each in outcome.findings if each.severity is severity
        ]:
            blocks += [f"### {title}", "\n".join(items)]
    if outcome.accepted:
        blocks += [
            "### Accepted breaks",
            "\n".join(_item(each, outcome) for each in outcome.accepted),
        ]
    if outcome.skipped:
        blocks += [
            "### Skipped",
            "\n".join(f"- {code(path)}: {prose(why)}" for path, why in outcome.skipped.items()),
        ]
    blocks += map(_sentence, [*outcome.errors, *verdict_lines(outcome)])
    return "\n\n".join(blocks) + "\n"


def _item(finding: Finding, outcome: Outcome) -> str:
    text = f"- {code(finding.path)}: {prose(finding.message)}"
    if finding.also:
        text += f" (also {code(others(finding))})"
    if finding.file and outcome.command != "diff":  # a changelog has no use for line numbers
        text += f" ({code(place(finding))})"
    if finding.example:
        text += f"\n  - no longer works: {code(finding.example)}"
    return text


def _sentence(text: str) -> str:
    parts = text.split("`")
    return "".join(code(part) if index % 2 else prose(part) for index, part in enumerate(parts))


def prose(text: str) -> str:
    return _ACTIVE.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), visible(text))


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{visible(text)}{padding}{fence}"
