"""The report for programs."""

from __future__ import annotations

import json

from apicompat.model.findings import Finding
from apicompat.report.outcome import Outcome

SCHEMA = 1
_FIELDS = "rule severity path message old new example file line also tests cell".split()


def render(outcome: Outcome) -> str:
    return json.dumps(_report(outcome), indent=2, default=lambda part: part.as_json()) + "\n"


def _report(outcome: Outcome) -> dict[str, object]:
    report: dict[str, object] = {
        "schema": SCHEMA,
        "bump": outcome.bump,
        "skipped": list(outcome.skipped),
        "skip_reasons": dict(outcome.skipped),
        "findings": [_fields(each) for each in outcome.findings],
        "accepted": [_fields(each) for each in outcome.accepted],
        "summary": " ".join(outcome.summary),
        **outcome.answer,
    }
    for key, side in zip(("old", "new"), outcome.sides, strict=False):
        report[key] = {
            "label": side.label,
            "version": side.version and side.version.text,
            "version_source": side.version and side.version.source,
        }
    if outcome.patch is not None:
        report["patch"] = outcome.patch.decode(errors="replace")
    if outcome.members:
        report["members"] = [
            {
                "member": each.label,
                "error": "; ".join(each.errors) or None,
                "failed": bool(each.outcome.failing),
                **_report(each.outcome),
            }
            for each in outcome.members
        ]
    return report


def _fields(finding: Finding) -> dict[str, object]:
    return {name: getattr(finding, name) for name in _FIELDS}
