"""Breaks of names that have left the API and still import, which only another look can show."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence

from apicompat.model.api import Api
from apicompat.model.findings import BREAKING, Finding, worst_first
from apicompat.model.paths import matcher
from apicompat.project.config import Config
from apicompat.resolve.view import View
from apicompat.rules.presence import NAME_UNEXPORTED
from apicompat.verdicts import compare


def with_hidden_breaks(
    findings: Sequence[Finding], old: Api, new: Api, config: Config, load: Callable[[Config], Api]
) -> list[Finding]:
    """`load` gives the new API under other settings. What it has elsewhere is compared already."""
    view = View(new)
    paths = []
    for finding in findings:
        if finding.rule == NAME_UNEXPORTED.id:
            for path in (finding.path, *finding.also):
                if path not in old.modules and view.resolve(path) is None:
                    paths.append(path)
    if not paths:
        return list(findings)
    with_them = load(dataclasses.replace(config, include=(*config.include, *paths)))
    is_inside = matcher(paths)
    told = {(each.rule, each.path, each.subject) for each in findings}
    hidden = []
    for finding in compare(old, with_them):
        is_new = (finding.rule, finding.path, finding.subject) not in told
        if finding.severity is BREAKING and is_inside(finding.path) and is_new:
            hidden.append(finding)
    return worst_first([*findings, *hidden])
