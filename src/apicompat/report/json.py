"""The report for programs."""

from __future__ import annotations

import json

from apicompat.outcome import Outcome

SCHEMA = 1


def render(outcome: Outcome) -> str:
    report = {
        "schema": SCHEMA,
        "bump": outcome.bump,
        "skipped": list(outcome.skipped),
        "skip_reasons": dict(outcome.skipped),
        "findings": [
            {name: getattr(each, name) for name in each.__dataclass_fields__}
            for each in outcome.findings
        ],
        "summary": " ".join(outcome.summary),
    }
    return json.dumps(report, indent=2) + "\n"
