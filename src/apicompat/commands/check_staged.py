"""`check --hook`: whether what is being committed passes, and if not, what the commit lacks."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from apicompat.commands.advice import CheckOptions
from apicompat.commands.check import check
from apicompat.commands.hook import (
    HookAdvice,
    error_in_staged_files,
    failing_also_for,
    in_staged_copy,
    incomplete_commit,
    staging_of,
)
from apicompat.project.checkout import load_checkout
from apicompat.project.settings import Flags
from apicompat.project.staged import (
    StagedCopy,
    is_all_staged,
    unstaged_goldens,
    unstaged_ledger,
    unstaged_settings,
)
from apicompat.project.untracked import UnstagedFile, describe_unstaged, needed_untracked_files
from apicompat.report.outcome import Outcome
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def check_in_hook(flags: Flags, progress: Progress, options: CheckOptions) -> Outcome:
    staging = staging_of(flags)
    if staging is not None and not is_all_staged(staging, flags):
        return in_staged_copy(staging, flags, progress, partial(_check_copy, options=options))
    checkout = load_checkout(flags)
    if staging is not None:
        advice = HookAdvice(staging, checkout.goldens, options.update_command)
        options = dataclasses.replace(options, hook_steps=advice.to_update)
    return check(checkout, progress, options)


def _check_copy(copy: StagedCopy, progress: Progress, options: CheckOptions) -> Outcome:
    """If it fails, find the cause by taking in more and more of the working tree."""
    result = _attempt(copy, [], progress, options)
    if passed := _if_passed(result):
        return passed

    needed = needed_untracked_files(copy)
    if needed:
        copy.take(each.file for each in needed)
        result = _attempt(copy, needed, progress, options)
        if passed := _if_passed(result):
            return incomplete_commit(needed, passed, copy, options.update_command)

    taken = list(needed)
    for files in _unstaged_records(copy, is_gate=options.against is not None):
        copy.take(files)
        taken += describe_unstaged(files, copy)
        if passed := _if_passed(_attempt(copy, taken, progress, options)):
            return incomplete_commit(taken, passed, copy, options.update_command)

    if isinstance(result, ApicompatError):
        raise error_in_staged_files(result, copy)
    return failing_also_for(needed, result)


def _attempt(
    copy: StagedCopy, taken: Sequence[UnstagedFile], progress: Progress, options: CheckOptions
) -> Outcome | ApicompatError:
    """An error is an answer too: it may come from a file that is only left out."""
    try:
        real = copy.real_checkout()
        advice = HookAdvice(copy.staging, real.goldens, options.update_command)
        steps = partial(advice.to_update, [each.file for each in taken])
        options = dataclasses.replace(options, hook_steps=steps)
        return check(real, progress, options, copy.checkout())
    except ApicompatError as error:
        return error


def _if_passed(result: Outcome | ApicompatError) -> Outcome | None:
    if isinstance(result, ApicompatError) or result.failing:
        return None
    return result


def _unstaged_records(copy: StagedCopy, *, is_gate: bool) -> list[list[Path]]:
    """The goldens, the accepted breaks and the settings that differ, likeliest cause first."""
    checkout = copy.real_checkout()
    groups = [unstaged_goldens(copy.staging, checkout)]
    if is_gate:
        groups.append(unstaged_ledger(copy.staging, checkout))
    groups.append(unstaged_settings(copy.staging, copy.flags))
    return [files for files in groups if files]
