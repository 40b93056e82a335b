"""For services that follow findings from run to run: SARIF 2.1.0, and GitLab's code quality."""

from __future__ import annotations

import dataclasses
import hashlib
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from apicompat.golden import names
from apicompat.golden.folder import MANIFEST
from apicompat.model.findings import Finding, Rule, Severity, fingerprints
from apicompat.model.paths import upwards_from
from apicompat.project.metadata_files import METADATA_FILES
from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import in_full, side_lines

_SARIF_LEVELS = {
    Severity.BREAKING: "error",
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.COMPATIBLE: "note",
}
_GITLAB_SEVERITIES = {
    Severity.BREAKING: "critical",
    Severity.ERROR: "major",
    Severity.WARNING: "minor",
    Severity.COMPATIBLE: "info",
}


def render_sarif(outcome: Outcome) -> str:
    from importlib.metadata import version  # these are slow to import, and GitLab needs neither

    from apicompat.project.rulebook import RULES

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
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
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
        "level": _SARIF_LEVELS[finding.severity],
        "message": _message(in_full(finding)),
        "locations": [location],
        "partialFingerprints": {"apicompat/v2": _digest(_identity(finding))},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces make placeholders and `[text](target)` makes a link."""
    doubled = re.sub("[{}]", r"\g<0>\g<0>", text)
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", doubled) if "](" in text else doubled}


def render_gitlab(outcome: Outcome) -> str:
    issues = []
    seen: Counter[object] = Counter()
    for finding in outcome.findings:
        key = _identity(finding)
        seen[key] += 1  # GitLab shows only one of those that share a fingerprint
        issues.append(_issue(finding, _digest((key, seen[key]))))
    return json.dumps(issues, indent=2) + "\n"


def _issue(finding: Finding, fingerprint: str) -> dict[str, object]:
    description = f"{finding.path}: {finding.message}"
    if finding.example:
        description += f"; this call no longer works: {finding.example}"
    return {
        "description": visible(description),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": _GITLAB_SEVERITIES[finding.severity],
        "location": {"path": finding.file, "lines": {"begin": finding.line or 1}},
    }


def _identity(finding: Finding) -> tuple[object, ...]:
    """What a service knows the finding by on a later run, so it leaves out the message."""
    return dataclasses.astuple(fingerprints(finding)[0])


def _digest(key: object) -> str:
    return hashlib.sha256(ascii(key).encode()).hexdigest()


def with_files(outcome: Outcome) -> Outcome:
    """A file for every finding: some services refuse a whole report over one that has none.

    In place of the source, it is the nearest golden, or else the project's metadata.
    """
    outcomes = [outcome, *(member.outcome for member in outcome.members)]
    folders = [each.goldens for each in outcomes if each.goldens]
    findings = []
    for finding in outcome.findings:
        if not finding.file:
            files = itertools.chain(_goldens_of(finding, folders), map(Path, METADATA_FILES))
            file = next(filter(Path.is_file, files), Path(METADATA_FILES[0]))
            finding = dataclasses.replace(finding, file=str(file), line=1)
        findings.append(finding)
    return dataclasses.replace(outcome, findings=findings)


def _goldens_of(finding: Finding, folders: list[Path]) -> Iterator[Path]:
    for name in (*map(names.file_name, upwards_from(finding.path)), MANIFEST):
        for folder in folders:
            yield folder / name
