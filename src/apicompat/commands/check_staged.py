"""`check --hook`: whether what is being committed passes, and if not, what the commit lacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.commands.check import Adviser, check
from apicompat.commands.hook import (
    HookAdvice,
    error_in_staged_files,
    failing_also_for,
    incomplete_commit,
    staging_of,
    unstaged_finding,
    with_real_paths,
)
from apicompat.project.checkout import Checkout, load_checkout
from apicompat.project.settings import Flags
from apicompat.project.staged import (
    StagedCopy,
    is_all_staged,
    staged_copy,
    unstaged_goldens,
    unstaged_ledger,
    unstaged_settings,
)
from apicompat.project.untracked import UnstagedFile, describe_unstaged, needed_untracked_files
from apicompat.report.outcome import Outcome
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress, RewordedProgress


@dataclass(frozen=True)
class Gate:
    """What `--against` adds."""

    ref: str
    release_version: str | None
    accept_command: str


@dataclass(frozen=True)
class _Checker:
    gate: Gate | None
    progress: Progress
    update_command: str

    def check(self, checkout: Checkout, real_checkout: Checkout, advise: Adviser | None) -> Outcome:
        """The first configuration says where the files are, and the second where git is."""
        if self.gate is None:
            return check(checkout, self.progress, self.update_command, advise)
        from apicompat.commands.check_against import check_against

        return check_against(
            self.gate.ref,
            self.gate.release_version,
            real_checkout,
            self.progress,
            update_command=self.update_command,
            accept_command=self.gate.accept_command,
            advise=advise,
            copy=checkout,
        )

    def attempt(self, copy: StagedCopy, taken: Sequence[UnstagedFile]) -> Outcome | ApicompatError:
        """An error is an answer too: it may come from a file that is only left out."""
        files = [each.file for each in taken]
        try:
            real_checkout = copy.real_checkout()
            advice = HookAdvice(copy.staging, real_checkout.goldens, self.update_command)
            return self.check(copy.checkout(), real_checkout, lambda: advice.to_update(files))
        except ApicompatError as error:
            return error


def check_in_hook(
    flags: Flags, progress: Progress, update_command: str, gate: Gate | None = None
) -> Outcome:
    staging = staging_of(flags)
    if staging is None or is_all_staged(staging, flags):
        checkout = load_checkout(flags)
        advise = None
        if staging is not None:
            advise = HookAdvice(staging, checkout.goldens, update_command).to_update
        return _Checker(gate, progress, update_command).check(checkout, checkout, advise)
    with staged_copy(staging, flags) as copy:
        checker = _Checker(gate, RewordedProgress(progress, copy.with_real_paths), update_command)
        return with_real_paths(_check_copy(copy, checker), copy)


def _check_copy(copy: StagedCopy, checker: _Checker) -> Outcome:
    """If it fails, find the cause by taking in more and more of the working tree."""
    result = checker.attempt(copy, [])
    if passed := _if_passed(result):
        return passed

    needed = needed_untracked_files(copy)
    if needed:
        copy.take(each.file for each in needed)
        result = checker.attempt(copy, needed)
        if passed := _if_passed(result):
            return incomplete_commit(needed, passed, copy, checker.update_command)

    taken = list(needed)
    for files in _unstaged_records(copy, checker):
        copy.take(files)
        taken += describe_unstaged(files, copy)
        if passed := _if_passed(checker.attempt(copy, taken)):
            return incomplete_commit(taken, passed, copy, checker.update_command)

    if isinstance(result, ApicompatError):
        raise error_in_staged_files(result, copy)
    return failing_also_for(list(map(unstaged_finding, needed)), result)


def _if_passed(result: Outcome | ApicompatError) -> Outcome | None:
    if isinstance(result, ApicompatError) or result.failing:
        return None
    return result


def _unstaged_records(copy: StagedCopy, checker: _Checker) -> list[list[Path]]:
    """The goldens, the accepted breaks and the settings that differ, likeliest cause first."""
    checkout = copy.real_checkout()
    groups = [unstaged_goldens(copy.staging, checkout)]
    if checker.gate:
        groups.append(unstaged_ledger(copy.staging, checkout))
    groups.append(unstaged_settings(copy.staging, copy.flags))
    return [files for files in groups if files]
