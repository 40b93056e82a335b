"""GitLab's code-quality report."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from collections import Counter

from apicompat.model.findings import Finding, Severity, fingerprints
from apicompat.outcome import Outcome
from apicompat.report.escaping import visible

_LEVELS = {
    Severity.BREAKING: "critical",
    Severity.ERROR: "major",
    Severity.WARNING: "minor",
    Severity.COMPATIBLE: "info",
}


def render(outcome: Outcome) -> str:
    issues = []
    seen: Counter[object] = Counter()
    for finding in outcome.findings:
        key = dataclasses.astuple(fingerprints(finding)[0])
        seen[key] += 1  # GitLab shows only one of those that share a fingerprint
        issues.append(_issue(finding, hashlib.sha256(ascii((key, seen[key])).encode()).hexdigest()))
    return json.dumps(issues, indent=2) + "\n"


def _issue(finding: Finding, fingerprint: str) -> dict[str, object]:
    description = f"{finding.path}: {finding.message}"
    if finding.example:
        description += f"; this call no longer works: {finding.example}"
    return {
        "description": visible(description),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": _LEVELS[finding.severity],
        "location": {"path": finding.file, "lines": {"begin": finding.line or 1}},
    }
