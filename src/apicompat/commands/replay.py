"""`replay`: the calls in the old side's tests that behave differently on the new side."""

from __future__ import annotations

import dataclasses
import functools
from pathlib import Path

from apicompat.commands.diff import verdict_between
from apicompat.project.checkout import Checkout, checkout_at
from apicompat.release import behaviour
from apicompat.release.baseline import choose_side, choose_sides
from apicompat.release.policy import Policy
from apicompat.release.promises import promises_of
from apicompat.report.outcome import (
    Outcome,
    named_from,
    with_files_renamed,
)
from apicompat.report.replay import replay_fields, replay_lines
from apicompat.sides.kinds import GoldensFolder, ProjectFolder, SideDescription
from apicompat.sides.loading import Side, load_pair
from apicompat.sides.suite_environments import Version
from apicompat.sides.verdicts import compare
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress


def replay(old: str, new: str | None, checkout: Checkout, progress: Progress) -> Outcome:
    old_side: SideDescription
    new_side: SideDescription = ProjectFolder(checkout.root)
    if new is None:
        old_side = choose_side(old, checkout, progress, "HEAD")
    else:
        old_side, new_side = choose_sides(old, new, checkout, progress)
    for side in (old_side, new_side):
        if isinstance(side, GoldensFolder):
            raise ApicompatError(f"{shown(side.path)} holds goldens, and replay needs code to run")
    before, after = load_pair(old_side, new_side, checkout, progress)
    versions = _version(old_side, before), _version(new_side, after)
    promises = promises_of(old_side, before.api, checkout, progress)
    reported = compare(before.api, after.api)
    replayed = behaviour.replay(*versions, reported, promises, checkout, progress)
    findings = Policy(checkout.settings, before.api, promises).apply(replayed.findings)
    findings = with_files_renamed(findings, functools.partial(named_from, after.home or Path.cwd()))
    outcome = verdict_between("replay", before, after, findings, "No call behaves differently.")
    summary, answer = [*replay_lines(replayed), *outcome.summary], replay_fields(replayed)
    return dataclasses.replace(outcome, summary=summary, goldens=checkout.goldens, answer=answer)


def _version(description: SideDescription, side: Side) -> Version:
    assert not isinstance(description, GoldensFolder)
    if isinstance(description, ProjectFolder):
        return Version(checkout_at(description.path.resolve()), side)
    return Version(description, side)
