"""`update --staged` and `update --hook`: write the goldens from the staged code."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from collections.abc import Sequence

from apicompat.commands.hook import (
    HookAdvice,
    error_in_staged_files,
    in_staged_copy,
    incomplete_commit,
    staging_of,
    unstaged_finding,
)
from apicompat.commands.update import describe_update, update
from apicompat.golden.folder import read_folder
from apicompat.model.findings import Finding, Subject
from apicompat.project.checkout import Checkout, load_checkout
from apicompat.project.packages import choose_packages, has_source
from apicompat.project.settings import Flags
from apicompat.project.staged import StagedCopy, is_all_staged, unstaged_goldens
from apicompat.project.untracked import describe_unstaged, needed_untracked_files
from apicompat.report.outcome import Outcome
from apicompat.rules.records import GOLDENS_UNSETTLED
from apicompat.sides.drift import GoldensUpdate, update_goldens
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def update_staged(flags: Flags, progress: Progress) -> Outcome:
    staging = staging_of(flags)
    if staging is None:
        raise ApicompatError("--staged has a meaning only in a git repository")
    if is_all_staged(staging, flags):
        return update(load_checkout(flags), progress)

    def run(copy: StagedCopy, progress: Progress) -> Outcome:
        return describe_update(_write_from(copy, progress))

    return in_staged_copy(staging, flags, progress, run)


def update_in_hook(flags: Flags, progress: Progress, update_command: str) -> Outcome:
    """It fails, as a formatter does, until what it wrote has been staged."""
    staging = staging_of(flags)
    if staging is not None and not is_all_staged(staging, flags):
        run = functools.partial(_update_copy_in_hook, update_command=update_command)
        return in_staged_copy(staging, flags, progress, run)
    checkout = load_checkout(flags)
    done = update_goldens(checkout, progress)
    if not done.wrote_anything:
        return describe_update(done)
    steps = "commit again"
    if staging is not None:
        steps = HookAdvice(staging, checkout.goldens, update_command).to_stage_goldens()
    return _stopping_the_commit(done, [], steps)


def _update_copy_in_hook(copy: StagedCopy, progress: Progress, update_command: str) -> Outcome:
    """The working tree's goldens may be for unstaged work: they stay if the staged are right."""
    if outcome := _if_up_to_date(copy, progress):
        return outcome
    checkout = copy.real_checkout()
    advice = HookAdvice(copy.staging, checkout.goldens, update_command)
    needed = needed_untracked_files(copy)
    files = [each.file for each in needed]
    copy.take(files)
    if needed and (outcome := _if_up_to_date(copy, progress)):
        return incomplete_commit(needed, outcome, copy, update_command)
    done = _write_from(copy, progress)
    if not done.wrote_anything:
        needed += describe_unstaged(unstaged_goldens(copy.staging, checkout), copy)
    left_out = list(map(unstaged_finding, needed))
    return _stopping_the_commit(done, left_out, advice.to_stage_goldens(files))


def _if_up_to_date(copy: StagedCopy, progress: Progress) -> Outcome | None:
    """An error is left for the run that writes, which may have what this one lacked."""
    with contextlib.suppress(ApicompatError):
        planned = update_goldens(copy.checkout(), progress, dry_run=True)
        if not planned.wrote_anything:
            return describe_update(planned)
    return None


def _write_from(copy: StagedCopy, progress: Progress) -> GoldensUpdate:
    """From the copy's code to the working tree's goldens."""
    staged, real = copy.checkout(), copy.real_checkout()
    checkout = dataclasses.replace(staged, goldens=real.goldens)
    try:
        choose_packages(staged, read_folder(staged.goldens))  # there must be one
        return update_goldens(checkout, progress, dropping=_untracked_packages(staged, real))
    except ApicompatError as error:
        raise error_in_staged_files(error, copy) from None


def _untracked_packages(staged: Checkout, real: Checkout) -> list[str]:
    """Those whose goldens, if they were staged, would stand for code that the commit lacks."""
    if staged.settings.packages or staged.settings.dialect != "apicompat":
        return []
    packages = read_folder(real.goldens).packages()
    return [each for each in packages if has_source(real, each) and not has_source(staged, each)]


def _stopping_the_commit(done: GoldensUpdate, left_out: Sequence[Finding], steps: str) -> Outcome:
    outcome = describe_update(done)
    findings = [*outcome.findings, *left_out]
    if not findings:
        message, subject = f"{done.tree.folder.label}/ was rewritten", Subject("rewritten folder")
        findings = [GOLDENS_UNSETTLED.finding(done.tree.packages[0], message, subject)]
    summary = [*outcome.summary, f"Review the changes, {steps}."]
    return dataclasses.replace(outcome, findings=findings, failing=findings, summary=summary)
