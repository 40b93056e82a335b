"""What `check --hook`, `update --hook` and `update --staged` share."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence

from apicompat.commands.hook_advice import HookAdvice
from apicompat.git.index import Staging, read_staging
from apicompat.git.repository import work_tree_top
from apicompat.model.findings import Finding
from apicompat.outcome import Outcome
from apicompat.project.config_loading import Flags, load_config, project_root
from apicompat.project.members import WorkspaceMember, choose_members
from apicompat.project.metadata_files import METADATA_FILES
from apicompat.project.staged_copy import StagedCopy, staged_copy
from apicompat.project.unstaged import unstaged_settings, unstaged_sources
from apicompat.sides.unsettled import UnstagedFile, unstaged_finding
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import shown
from apicompat.system.progress import Progress

_MOST_FILES_TO_NAME = 3


def staging_of(flags: Flags) -> Staging | None:
    """None if the project is in no repository."""
    top = work_tree_top(project_root(flags))
    if top is None:
        return None
    return read_staging(top)


def staged_members(flags: Flags, progress: Progress) -> list[WorkspaceMember]:
    """Less those of which nothing is being committed."""
    staging = staging_of(flags)
    if staging and any(
        file.name in METADATA_FILES for file in (*staging.changed, *staging.unmerged)
    ):
        return _members_in_the_index(staging, flags, progress)
    members = choose_members(load_config(flags), flags, progress)
    if staging is None or not members:
        return members
    folders = {(staging.top / name).parent for name in staging.entries}
    return [each for each in members if each.config.root.resolve() in folders]


def _members_in_the_index(
    staging: Staging, flags: Flags, progress: Progress
) -> list[WorkspaceMember]:
    if flags.config and flags.config.name != "pyproject.toml":
        return []
    with staged_copy(staging, flags) as copy:
        in_copy = dataclasses.replace(flags, config=None, folder=copy.place_of(project_root(flags)))
        members = choose_members(load_config(in_copy), in_copy, CopyProgress(progress, copy))
    real = []
    for member in members:
        folder = staging.top / member.config.root.relative_to(copy.top)
        config = dataclasses.replace(member.config, root=folder)
        real.append(
            WorkspaceMember(member.label, dataclasses.replace(member.flags, folder=folder), config)
        )
    return real


class CopyProgress(Progress):
    """It names real files, and gives each note once, however often the copy is judged."""

    def __init__(self, progress: Progress, copy: StagedCopy) -> None:
        self._progress = progress
        self._copy = copy
        self._noted: set[str] = set()

    def working(self, activity: str) -> None:
        self._progress.working(activity)

    def note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._progress.note(self._copy.with_real_paths(text))

    def done(self) -> None:
        self._progress.done()


def with_real_paths(outcome: Outcome, copy: StagedCopy) -> Outcome:
    skipped = {path: copy.with_real_paths(reason) for path, reason in outcome.skipped.items()}
    return dataclasses.replace(
        outcome,
        findings=_with_real_files(outcome.findings, copy),
        failing=_with_real_files(outcome.failing, copy),
        accepted=_with_real_files(outcome.accepted, copy),
        skipped=skipped,
        sides=[side._replace(label=copy.with_real_paths(side.label)) for side in outcome.sides],
        summary=[copy.with_real_paths(line) for line in outcome.summary],
    )


def _with_real_files(findings: Iterable[Finding], copy: StagedCopy) -> list[Finding]:
    moved = []
    for finding in findings:
        if finding.file:
            finding = dataclasses.replace(finding, file=copy.with_real_paths(finding.file))
        moved.append(finding)
    return moved


def failing_also_for(findings: Sequence[Finding], outcome: Outcome) -> Outcome:
    return dataclasses.replace(
        outcome, findings=[*outcome.findings, *findings], failing=[*outcome.failing, *findings]
    )


def incomplete_commit(
    files: Sequence[UnstagedFile], passed: Outcome, copy: StagedCopy, update_command: str
) -> Outcome:
    """For a commit that would have `passed` with these files."""
    advice = HookAdvice(copy.staging, copy.real_config().goldens, update_command)
    others = [each.file for each in files if each.kind != "golden"]
    steps = advice.to_stage(others)
    if len(others) < len(files):
        steps = advice.to_stage_goldens(others)
    outcome = dataclasses.replace(passed, summary=[f"The commit is not complete: {steps}."])
    return failing_also_for(list(map(unstaged_finding, files)), outcome)


def error_in_staged_files(error: ApicompatError, copy: StagedCopy) -> ApicompatError:
    """The user is looking at the working tree, where all may be well: so say what differs."""
    files = unstaged_settings(copy.staging, copy.flags)
    try:
        files += unstaged_sources(copy.staging, copy.real_config())
    except ApicompatError:
        return error
    names = [shown(file) for file in dict.fromkeys(files)]
    if not names:
        return error
    listed = some_of(names, _MOST_FILES_TO_NAME)
    return ApicompatError(f"{error}; that is in what is staged, without the changes to {listed}")
