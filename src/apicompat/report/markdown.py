"""A changelog, or the text of a comment on a pull request."""

from __future__ import annotations

import re

from apicompat.model.findings import Finding, Severity, is_addition
from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import Entry, entries_of, is_about_api, place, verdict_lines
from apicompat.system.errors import some_of

_TITLES = {
    Severity.BREAKING: "Breaking changes",
    Severity.ERROR: "Errors",
    Severity.WARNING: "Warnings",
    Severity.COMPATIBLE: "Compatible changes",
}
_CHANGELOG = ("Removed", "Changed", "Deprecated", "Added")
_MARKS = {Severity.BREAKING: "**Breaking:** ", Severity.WARNING: "*Warning:* "}
_OTHER_REMOVALS = ("name-left-all", "name-unexported", "condition-narrowed", "member-undecided")
_MOST_PATHS = 20
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Markup, and what GitHub would turn into a link, a mention or an emoji.
_ACTIVE = re.compile(r"[\\`*\[\]<>&|~$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def render(outcome: Outcome) -> str:
    sections: dict[str, list[str]] = {title: [] for title in (*_CHANGELOG, *_TITLES.values())}
    for entry in entries_of([*outcome.accepted, *outcome.findings], outcome):
        finding = entry.finding
        title = _changelog_section(finding) if is_about_api(outcome) else _TITLES[finding.severity]
        sections[title].append(_item(entry, outcome))
    sections["Skipped"] = [f"- {code(path)}: {prose(why)}" for path, why in outcome.skipped.items()]
    blocks = []
    for title, items in sections.items():
        if items:
            blocks += [f"### {title}", "\n".join(items)]
    blocks += map(_sentence, [*outcome.errors, *verdict_lines(outcome)])
    return "\n\n".join(blocks) + "\n"


def _changelog_section(finding: Finding) -> str:
    if finding.rule == "deprecation-added":
        return "Deprecated"
    if finding.rule.endswith("-removed") or finding.rule in _OTHER_REMOVALS:
        return "Removed"
    return "Added" if is_addition(finding) else "Changed"


def _item(entry: Entry, outcome: Outcome) -> str:
    finding = entry.finding
    mark = _MARKS.get(finding.severity, "") if is_about_api(outcome) else ""
    text = f"- {mark}{code(finding.path)}: {prose(finding.message)}"
    if finding.file and outcome.command != "diff":  # a changelog has no use for line numbers
        text += f" ({code(place(finding))})"
    if entry.also:
        text += f"\n  - also in {code(some_of(entry.also, _MOST_PATHS))}"
    if finding.example:
        text += f"\n  - no longer works: {code(finding.example)}"
    if finding.tests:
        text += f"\n  - shown by {code(some_of(finding.tests, 1))}"
    if finding in outcome.reasons:
        text += f"\n  - accepted: {prose(outcome.reasons[finding] or 'no reason given')}"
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
