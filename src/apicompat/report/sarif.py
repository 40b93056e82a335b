"""SARIF 2.1.0, for code-scanning services."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from apicompat.model.findings import Finding, Rule, Severity, fingerprints
from apicompat.outcome import Outcome
from apicompat.report.escaping import visible
from apicompat.report.text import details, side_lines
from apicompat.rulebook import RULES

_LEVELS = {
    Severity.BREAKING: "error",
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.COMPATIBLE: "note",
}


def render(outcome: Outcome) -> str:
    ids = sorted({each.rule for each in outcome.findings})
    skipped = [f"skipped {path}: {why}" for path, why in outcome.skipped.items()]
    notes = [
        {"level": "note", "message": _message(visible(line))}
        for line in (*skipped, *side_lines(outcome))
    ]
    notes += [{"level": "error", "message": _message(visible(line))} for line in outcome.errors]
    run = {
        "tool": {
            "driver": {
                "name": "apicompat",
                "version": version("apicompat"),
                "rules": [_rule(RULES[each]) for each in ids],
            }
        },
        "invocations": [
            {"executionSuccessful": not outcome.errors, "toolExecutionNotifications": notes}
        ],
        "results": [_result(each, ids.index(each.rule)) for each in outcome.findings],
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    return json.dumps(log, indent=2) + "\n"


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.id.replace("-", " ").capitalize()},
        "fullDescription": _message(rule.why),
        "help": _message(rule.safely or rule.why),
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    location: dict[str, Any] = {"logicalLocations": [{"fullyQualifiedName": finding.path}]}
    if finding.file:
        file = Path(finding.file)
        uri = file.as_uri() if file.is_absolute() else quote(finding.file, errors="surrogateescape")
        location["physicalLocation"] = {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": finding.line or 1},
        }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{visible(finding.path)}: " + "\n".join(details(finding))),
        "locations": [location],
        "partialFingerprints": {"apicompat/v2": _fingerprint(finding)},
    }


def _fingerprint(finding: Finding) -> str:
    """A service follows a result from run to run by this, so it leaves out the message."""
    key = dataclasses.astuple(fingerprints(finding)[0])
    return hashlib.sha256(ascii(key).encode()).hexdigest()


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces make placeholders and `[text](target)` makes a link."""
    doubled = re.sub("[{}]", r"\g<0>\g<0>", text)
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", doubled) if "](" in text else doubled}
