"""The packages of a workspace's members that have been deleted, or merged into others."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import within
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.packages import has_source, outermost
from apicompat.release import scope
from apicompat.release.baseline import Baseline
from apicompat.release.membership import answers_for, departed_members
from apicompat.release.policy import Policy
from apicompat.sides.descriptions import GitRef
from apicompat.sides.left_out import leave_out
from apicompat.sides.loading import load_live_code, load_side
from apicompat.sides.old_code import AbsentProjectError
from apicompat.verdicts import compare


class Departures(NamedTuple):
    packages: Sequence[str]  # those that this project answers for
    findings: Sequence[Finding]


def compare_departed(baseline: Baseline, config: Config, progress: Progress) -> Departures:
    """Each package is compared with its code in whichever member now has it, if any does."""
    packages, findings = [], []
    for member in departed_members(baseline, config):
        assert baseline.revision
        then = scope.settings_at(baseline, config, member.folder) or config
        side = GitRef(baseline.revision, folder=member.folder)
        try:
            old = load_side(side, list, dataclasses.replace(then, packages=()), progress).api
        except AbsentProjectError:
            continue  # it shipped nothing
        for package in outermost(old.modules):
            heir = next((each for each in member.heirs if has_source(each, package)), None)
            if answers_for(member, heir, baseline, config):
                progress.note(f"{member.name} is no longer a member, so {package} is compared here")
                packages.append(package)
                findings += _compare(_part_of(old, package), package, then, heir, progress)
    return Departures(packages, findings)


def _compare(
    old: Api, package: str, then: Config, heir: Config | None, progress: Progress
) -> list[Finding]:
    code = Api(dialect=old.dialect)
    if heir:
        settings = scope.for_comparing(then, dataclasses.replace(heir, cache=then.cache), old)
        code = _part_of(load_live_code([package], settings, progress).api, package)
    return Policy(then, old).apply(compare(old, leave_out(old, code, then.exclude)))


def _part_of(api: Api, package: str) -> Api:
    """Less the distribution, which is another one now."""
    return dataclasses.replace(
        api,
        modules={path: each for path, each in api.modules.items() if within(path, package)},
        classes={path: each for path, each in api.classes.items() if within(path, package)},
        distributions={},
    )
