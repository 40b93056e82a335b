"""`rules`: list the rules, or explain one."""

from __future__ import annotations

from apicompat.project.rulebook import RULES, SECTIONS
from apicompat.report import rules as report
from apicompat.system.errors import ApicompatError, suggestion


def rules(rule: str | None, *, as_page: bool) -> str:
    if rule is None:
        if as_page:
            return report.page(SECTIONS)
        return report.listing(RULES.values())
    if rule not in RULES:
        raise ApicompatError(f"unknown rule {rule!r}{suggestion(rule, RULES)}")
    return report.explanation(RULES[rule])
