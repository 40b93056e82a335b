"""`update --staged` and `update --hook`: write the goldens from the staged code."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence

from apicompat.commands.hook import (
    CopyProgress,
    error_in_staged_files,
    incomplete_commit,
    staging_of,
    with_real_paths,
)
from apicompat.commands.hook_advice import HookAdvice
from apicompat.commands.update import describe_update, update
from apicompat.golden.folder import read_folder
from apicompat.model.findings import Finding
from apicompat.outcome import Outcome
from apicompat.project.config_loading import Flags, load_config
from apicompat.project.packages import choose_packages, has_source
from apicompat.project.staged_copy import StagedCopy, staged_copy
from apicompat.project.unstaged import is_all_staged, unstaged_goldens
from apicompat.sides.unsettled import rewritten_finding, unstaged_finding
from apicompat.sides.untracked import describe_unstaged, needed_untracked_files
from apicompat.sides.updating import GoldensUpdate, update_goldens
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def update_staged(flags: Flags, progress: Progress) -> Outcome:
    staging = staging_of(flags)
    if staging is None:
        raise ApicompatError("--staged has a meaning only in a git repository")
    if is_all_staged(staging, flags):
        return update(load_config(flags), progress)
    with staged_copy(staging, flags) as copy:
        done = _write_from(copy, CopyProgress(progress, copy))
        return with_real_paths(describe_update(done), copy)


def update_in_hook(flags: Flags, progress: Progress, update_command: str) -> Outcome:
    """It fails, as a formatter does, until what it wrote has been staged."""
    staging = staging_of(flags)
    if staging is not None and not is_all_staged(staging, flags):
        with staged_copy(staging, flags) as copy:
            outcome = _update_copy_in_hook(copy, CopyProgress(progress, copy), update_command)
            return with_real_paths(outcome, copy)
    config = load_config(flags)
    done = update_goldens(config, progress)
    if not done.wrote_anything:
        return describe_update(done)
    steps = "commit again"
    if staging is not None:
        steps = HookAdvice(staging, config.goldens, update_command).to_stage_goldens()
    return _stopping_the_commit(done, [], steps)


def _update_copy_in_hook(copy: StagedCopy, progress: Progress, update_command: str) -> Outcome:
    """The working tree's goldens may be for unstaged work: they stay if the staged are right."""
    if outcome := _if_up_to_date(copy, progress):
        return outcome
    config = copy.real_config()
    advice = HookAdvice(copy.staging, config.goldens, update_command)
    needed = needed_untracked_files(copy)
    files = [each.file for each in needed]
    copy.take(files)
    if needed and (outcome := _if_up_to_date(copy, progress)):
        return incomplete_commit(needed, outcome, copy, update_command)
    done = _write_from(copy, progress)
    if not done.wrote_anything:
        needed += describe_unstaged(unstaged_goldens(copy.staging, config), copy)
    left_out = list(map(unstaged_finding, needed))
    return _stopping_the_commit(done, left_out, advice.to_stage_goldens(files))


def _if_up_to_date(copy: StagedCopy, progress: Progress) -> Outcome | None:
    """An error is left for the run that writes, which may have what this one lacked."""
    with contextlib.suppress(ApicompatError):
        planned = update_goldens(copy.config(), progress, dry_run=True)
        if not planned.wrote_anything:
            return describe_update(planned)
    return None


def _write_from(copy: StagedCopy, progress: Progress) -> GoldensUpdate:
    """From the copy's code to the working tree's goldens."""
    config = dataclasses.replace(copy.config(), goldens=copy.real_config().goldens)
    try:
        choose_packages(copy.config(), read_folder(copy.config().goldens))  # there must be one
        return update_goldens(config, progress, dropping=_untracked_packages(copy))
    except ApicompatError as error:
        raise error_in_staged_files(error, copy) from None


def _untracked_packages(copy: StagedCopy) -> list[str]:
    """Those whose goldens, if they were staged, would stand for code that the commit lacks."""
    staged, real = copy.config(), copy.real_config()
    if staged.packages or staged.dialect != "apicompat":
        return []
    packages = []
    for package in read_folder(real.goldens).packages():
        if has_source(real, package) and not has_source(staged, package):
            packages.append(package)
    return packages


def _stopping_the_commit(done: GoldensUpdate, left_out: Sequence[Finding], steps: str) -> Outcome:
    outcome = describe_update(done)
    findings = [*outcome.findings, *left_out]
    if not findings:
        findings = [rewritten_finding(done.tree.packages[0], done.tree.folder.label)]
    summary = [*outcome.summary, f"Review the changes, {steps}."]
    return dataclasses.replace(outcome, findings=findings, failing=findings, summary=summary)
