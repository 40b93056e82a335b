"""Running a command for each member of a workspace, side by side, into one outcome."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Sequence

from apicompat.project.checkout import load_checkout
from apicompat.project.members import WorkspaceMember, choose_members
from apicompat.project.settings import Flags
from apicompat.report.outcome import MemberOutcome, Outcome, counted
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.progress import Progress, RewordedProgress

# It runs the command for the one project that the flags lead to.
Run = Callable[[Flags, Progress], Outcome]

_BUMPS = (None, "none", "patch", "minor", "major")


def on_checkout(command: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """A `Run`, from a command that takes a checkout in place of the flags."""
    return lambda flags, progress, **options: command(load_checkout(flags), progress, **options)


def run_everywhere(
    command: str,
    run: Run,
    flags: Flags,
    progress: Progress,
    members: Sequence[WorkspaceMember] | None = None,
) -> Outcome:
    """For each member, or if there are none, for the project that the flags lead to.

    One that can't run doesn't stop the others. A hook chooses the `members` itself.
    """
    if members is None:
        root = load_checkout(flags)
        members = choose_members(root, flags, progress, is_setting_up=command == "init")
    if not members:
        return run(flags, progress)
    # Unlike an executor's, these threads don't hold up the exit after Ctrl-C.
    from multiprocessing.pool import ThreadPool

    attempt = functools.partial(_attempt, command, run, progress)
    with ThreadPool(min(len(members), os.cpu_count() or 1)) as pool:
        return _merged(command, pool.map(attempt, members, chunksize=1))


def _attempt(command: str, run: Run, progress: Progress, member: WorkspaceMember) -> MemberOutcome:
    labelled = RewordedProgress(progress, lambda text: f"{member.label}: {text}")
    try:
        return MemberOutcome(member.label, run(member.flags, labelled))
    except ApicompatError as error:
        return MemberOutcome(member.label, Outcome(command), str(error))


def _merged(command: str, members: Sequence[MemberOutcome]) -> Outcome:
    outcomes = [member.outcome for member in members]
    findings = [finding for each in outcomes for finding in each.findings]
    if findings:
        from apicompat.model.findings import worst_first

        findings = worst_first(findings)
    return Outcome(
        command,
        findings=findings,
        failing=[finding for each in outcomes for finding in each.failing],
        bump=max((each.bump for each in outcomes), key=_BUMPS.index),
        skipped={path: reason for each in outcomes for path, reason in each.skipped.items()},
        summary=[_verdict(members)],
        accepted=[finding for each in outcomes for finding in each.accepted],
        reasons={finding: why for each in outcomes for finding, why in each.reasons.items()},
        members=members,
        answer=_merged_lists(outcomes),
    )


def _merged_lists(outcomes: Sequence[Outcome]) -> dict[str, list[object]]:
    lists: dict[str, list[object]] = {}
    for outcome in outcomes:
        for key, value in outcome.answer.items():
            if isinstance(value, list):
                lists.setdefault(key, []).extend(value)
    return lists


def _verdict(members: Sequence[MemberOutcome]) -> str:
    failed = [each.label for each in members if each.outcome.failing]
    not_run = [each.label for each in members if each.errors]
    parts = []
    if failed:
        parts.append(f"{len(failed)} failed ({some_of(failed)})")
    if not_run:
        parts.append(f"{len(not_run)} could not be run ({some_of(not_run)})")
    return f"{counted(len(members), 'member')}: {', '.join(parts) or 'none failed'}."
