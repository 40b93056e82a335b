"""Findings with the severities that the project's policy gives them."""

from __future__ import annotations

from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.project.config import Config
from apicompat.release.policy import Policy
from apicompat.sides.drift import Drift
from apicompat.sides.unsettled import misnamed_finding
from apicompat.verdicts import compare


def judge(old: Api, new: Api, config: Config) -> list[Finding]:
    return Policy(config, old).apply(compare(old, new))


def judge_drift(drift: Drift, config: Config) -> list[Finding]:
    """Why the goldens must change. A repair or a move to a newer format needs no finding."""
    file_names = drift.changes.names()
    if not file_names:
        return []
    if findings := judge(drift.old, drift.new, config):
        return findings
    if drift.malformed or drift.old.format != drift.new.format:
        return []
    top_module = next(iter(drift.new.modules), "")
    return [misnamed_finding(top_module, file_names)]
