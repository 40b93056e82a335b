"""Findings with the severities that the project's policy gives them."""

from __future__ import annotations

from collections.abc import Callable

from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.project.config import Config
from apicompat.release.policy import Policy
from apicompat.release.still_importing import with_hidden_breaks
from apicompat.sides.drift import Drift
from apicompat.sides.unsettled import misnamed_finding, outdated_finding
from apicompat.verdicts import compare


def judge(old: Api, new: Api, config: Config) -> list[Finding]:
    return Policy(config, old).apply(compare(old, new))


def judge_drift(
    drift: Drift, config: Config, load: Callable[[Config], Api] | None = None
) -> list[Finding]:
    """Why the goldens must change. A repair or a move to a newer format needs no finding.

    `load` gives the code's API under other settings.
    """
    file_names = drift.changes.names()
    if not file_names:
        return []
    top_module = next(iter(drift.new.modules), "")
    if drift.may_be_the_formats:
        return [outdated_finding(top_module, drift.old.format)]
    findings = compare(drift.old, drift.new)
    if load:
        findings = with_hidden_breaks(findings, drift.old, drift.new, config, load)
    if findings:
        return Policy(config, drift.old).apply(findings)
    if drift.malformed or drift.old.format != drift.new.format:
        return []
    return [misnamed_finding(top_module, file_names)]
