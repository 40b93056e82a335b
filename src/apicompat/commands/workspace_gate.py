"""The gate at a workspace's root: each member against a baseline of its own."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.commands.workspace import Run, run_everywhere
from apicompat.golden.folder import has_goldens
from apicompat.project.checkout import load_checkout
from apicompat.project.members import WorkspaceMember, choose_members, member_at
from apicompat.project.metadata_files import normalized
from apicompat.project.settings import Flags
from apicompat.release.membership import former_members, is_newer_than_baseline
from apicompat.report.outcome import Outcome
from apicompat.sides.kinds import parse_release
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


def gate_everywhere(
    command: str,
    against: str,
    run: Run,
    flags: Flags,
    progress: Progress,
    members: Sequence[WorkspaceMember] | None = None,
    run_if_new: Run | None = None,
) -> Outcome:
    """As `run_everywhere`. `run_if_new` is for a member that has no release to break."""
    if members is None:
        members = _members_to_gate(against, flags, progress)
    if not members:
        return run(flags, progress)
    everyone = [member.checkout for member in members]

    def attempt(flags: Flags, progress: Progress) -> Outcome:
        try:
            return run(flags, progress)
        except ApicompatError:
            if not is_newer_than_baseline(against, load_checkout(flags), everyone):
                raise
        outcome = run_if_new(flags, progress) if run_if_new else Outcome(command)
        excuse = f"It has no release at {against}, so there is none to break."
        return dataclasses.replace(outcome, summary=[excuse, *outcome.summary])

    meant = _those_it_can_mean(against, members)
    outcome = run_everywhere(command, attempt, flags, progress, meant)
    if not outcome.errors and not any(each.outcome.sides for each in outcome.members):
        raise ApicompatError(f"no member has a release to compare with at {against}")
    return outcome


def _members_to_gate(against: str, flags: Flags, progress: Progress) -> list[WorkspaceMember]:
    """With those of the baseline, since leaving `members` in the same change excuses nothing."""
    root = load_checkout(flags)
    members = choose_members(root, flags, progress)
    if flags.packages or flags.goldens or flags.search_paths:
        return members
    folders = former_members(against, root)
    for folder in folders:
        progress.note(f"{folder.name} is no longer a member, and is unguarded after this release")
    if folders and not members and has_goldens(root.goldens):
        folders.insert(0, root.root)
    return [*members, *(member_at(folder, root, flags) for folder in folders)]


def _those_it_can_mean(
    against: str, members: Sequence[WorkspaceMember]
) -> Sequence[WorkspaceMember]:
    """A wheel or `name==version` is one distribution's."""
    release = parse_release(against)
    if release is None:
        return members
    for member in members:
        if normalized(member.checkout.files.name) == normalized(release.distribution):
            return [member]
    raise ApicompatError(f"no member of the workspace is named {release.distribution}")
