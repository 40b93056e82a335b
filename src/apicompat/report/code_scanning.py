"""For services that follow findings from run to run: SARIF 2.1.0, and GitLab's code quality."""

from __future__ import annotations

import dataclasses
import hashlib
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from apicompat.golden import names
from apicompat.golden.folder import MANIFEST
from apicompat.model.findings import Finding, Rule, Severity, fingerprints, worst_first
from apicompat.model.paths import upwards_from
from apicompat.project.metadata_files import METADATA_FILES
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.report.text import in_full, side_lines
from apicompat.system.errors import some_of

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
_MOST_RESULTS = 25_000  # code scanning refuses a run that has more


def render_sarif(outcome: Outcome) -> str:
    from importlib.metadata import version  # these are slow to import, and GitLab needs neither

    from apicompat.project.rulebook import RULES

    findings = outcome.findings
    skipped = [f"skipped {path}: {why}" for path, why in outcome.skipped.items()]
    if len(findings) > _MOST_RESULTS:
        skipped.append(f"left out the mildest {counted(len(findings) - _MOST_RESULTS, 'finding')}")
        findings = worst_first(findings)[:_MOST_RESULTS]
    ids = sorted({each.rule for each in findings})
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
        "results": list(_results(findings, ids)),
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


def _results(findings: Sequence[Finding], rule_ids: list[str]) -> Iterator[dict[str, Any]]:
    places = Counter((each.rule, each.file, each.line) for each in findings)
    for finding, (identity, count) in zip(findings, _identities(findings), strict=True):
        digest = _digest(identity if count == 1 else (identity, count))
        digests = {"apicompat/v2": digest}
        if places[finding.rule, finding.file, finding.line] > 1:
            # Code scanning knows an alert by its rule, its file and this, which the upload would
            # otherwise work out from the line. It warns of each that is given, so most are not.
            digests["primaryLocationLineHash"] = digest
        yield _result(finding, rule_ids.index(finding.rule)) | {"partialFingerprints": digests}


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
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces make placeholders and `[text](target)` makes a link."""
    doubled = re.sub("[{}]", r"\g<0>\g<0>", text)
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", doubled) if "](" in text else doubled}


def render_gitlab(outcome: Outcome) -> str:
    digests = map(_digest, _identities(outcome.findings))
    issues = list(map(_issue, outcome.findings, digests))
    return json.dumps(issues, indent=2) + "\n"


def _issue(finding: Finding, fingerprint: str) -> dict[str, object]:
    description = f"{finding.path}: {finding.message}"
    if finding.example:
        description += f"; this call no longer works: {finding.example}"
    if finding.tests:
        description += f"; shown by {some_of(finding.tests, 1)}"
    return {
        "description": visible(description),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": _GITLAB_SEVERITIES[finding.severity],
        "location": {"path": finding.file, "lines": {"begin": finding.line or 1}},
    }


def _identities(findings: Iterable[Finding]) -> Iterator[tuple[object, int]]:
    """What a service knows each finding by on a later run, so it leaves out the message.

    Those that are alike are counted, since a service would show only one of them.
    """
    seen: Counter[object] = Counter()
    for finding in findings:
        identity = dataclasses.astuple(fingerprints(finding)[0])
        seen[identity] += 1
        yield identity, seen[identity]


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
