"""The catalogue of rules, for the terminal and as the rules page."""

from __future__ import annotations

import textwrap

from apicompat.model.findings import Rule, rank
from apicompat.project.rulebook import RULES, SECTIONS
from apicompat.system.errors import ApicompatError, suggestion

_PAGE_HEAD = """\
# Rules

`make rules-page` writes this page from the rules themselves; `apicompat rules RULE` prints one.
[Verdicts](verdicts.md) explains the severities.
"""


def listing() -> str:
    return "".join(
        f"{rule.id:32}{rule.severity:12}{textwrap.shorten(rule.why, 75, placeholder='...')}\n"
        for rule in sorted(RULES.values(), key=_order)
    )


def explanation(name: str) -> str:
    if name not in RULES:
        raise ApicompatError(f"unknown rule {name!r}{suggestion(name, RULES)}")
    rule = RULES[name]
    paragraphs = [
        f"{rule.id} ({rule.severity})",
        rule.why,
        *([f"Safely: {rule.safely}"] if rule.safely else []),
    ]
    return "\n\n".join(textwrap.fill(each, 88) for each in paragraphs) + "\n"


def page() -> str:
    lines = [_PAGE_HEAD]
    for title, rules in SECTIONS.items():
        lines += [
            f"## {title}\n",
            "| Rule | Severity | Why | How to do it safely |",
            "|---|---|---|---|",
        ]
        for rule in sorted(rules, key=_order):
            lines.append(f"| `{rule.id}` | {rule.severity} | {rule.why} | {rule.safely} |")
        lines.append("")
    return "\n".join(lines)


def _order(rule: Rule) -> tuple[int, str]:
    return rank(rule.severity), rule.id
