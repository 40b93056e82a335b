"""What `check --hook`, `update --hook` and `update --staged` share."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.git.index import (
    Staging,
    commit_names_paths,
    read_staging,
    staged_for_this_commit_only,
)
from apicompat.git.repository import where_git_was_run, work_tree_top, would_ignore
from apicompat.golden.folder import MANIFEST
from apicompat.golden.names import SUFFIX
from apicompat.model.findings import Finding, Subject
from apicompat.project.checkout import load_checkout, project_root
from apicompat.project.members import WorkspaceMember, choose_members
from apicompat.project.metadata_files import METADATA_FILES
from apicompat.project.settings import Flags
from apicompat.project.staged import StagedCopy, staged_copy, unstaged_settings, unstaged_sources
from apicompat.project.untracked import UnstagedFile
from apicompat.report.outcome import Outcome, with_file_renamed, with_findings
from apicompat.rules.records import GOLDENS_UNSETTLED
from apicompat.system import quoting
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import shown
from apicompat.system.progress import Progress, RewordedProgress

_MOST_FILES_TO_NAME = 3
_MOST_FILES_TO_ADD = 12


def staging_of(flags: Flags) -> Staging | None:
    """None if the project is in no repository."""
    top = work_tree_top(project_root(flags))
    return read_staging(top) if top else None


def staged_members(flags: Flags, progress: Progress) -> list[WorkspaceMember]:
    """Less those of which nothing is being committed."""
    staging = staging_of(flags)
    differing = [*staging.changed, *staging.unmerged] if staging else []
    if staging and any(file.name in METADATA_FILES for file in differing):
        return _members_in_the_index(staging, flags, progress)
    members = choose_members(load_checkout(flags), flags, progress)
    if staging is None or not members:
        return members
    folders = {(staging.top / name).parent for name in staging.entries}
    return [each for each in members if each.checkout.root.resolve() in folders]


def _members_in_the_index(
    staging: Staging, flags: Flags, progress: Progress
) -> list[WorkspaceMember]:
    if flags.config and flags.config.name != "pyproject.toml":
        return []
    with staged_copy(staging, flags) as copy:
        in_copy = dataclasses.replace(flags, config=None, folder=copy.place_of(project_root(flags)))
        members = choose_members(
            load_checkout(in_copy), in_copy, RewordedProgress(progress, copy.with_real_paths)
        )
    real = []
    for member in members:
        folder = staging.top / member.checkout.root.relative_to(copy.top)
        checkout = dataclasses.replace(member.checkout, root=folder)
        own_flags = dataclasses.replace(member.flags, folder=folder)
        real.append(WorkspaceMember(member.label, own_flags, checkout))
    return real


def in_staged_copy(
    staging: Staging,
    flags: Flags,
    progress: Progress,
    run: Callable[[StagedCopy, Progress], Outcome],
) -> Outcome:
    """All that it says has the working tree's paths in place of the copy's."""
    with staged_copy(staging, flags) as copy:
        real = copy.with_real_paths
        outcome = run(copy, RewordedProgress(progress, real))
        return dataclasses.replace(
            with_findings(outcome, lambda finding: with_file_renamed(finding, real)),
            skipped={path: real(reason) for path, reason in outcome.skipped.items()},
            sides=[side._replace(label=real(side.label)) for side in outcome.sides],
            summary=list(map(real, outcome.summary)),
        )


def failing_also_for(files: Sequence[UnstagedFile], outcome: Outcome) -> Outcome:
    findings = list(map(unstaged_finding, files))
    return dataclasses.replace(
        outcome, findings=[*outcome.findings, *findings], failing=[*outcome.failing, *findings]
    )


def incomplete_commit(
    files: Sequence[UnstagedFile], passed: Outcome, copy: StagedCopy, update_command: str
) -> Outcome:
    """For a commit that would have `passed` with these files."""
    advice = HookAdvice(copy.staging, copy.real_checkout().goldens, update_command)
    others = [each.file for each in files if each.kind != "golden"]
    steps = advice.to_stage(others)
    if len(others) < len(files):
        steps = advice.to_stage_goldens(others)
    outcome = dataclasses.replace(passed, summary=[f"The commit is not complete: {steps}."])
    return failing_also_for(files, outcome)


def error_in_staged_files(error: ApicompatError, copy: StagedCopy) -> ApicompatError:
    """The user is looking at the working tree, where all may be well: so say what differs."""
    files = unstaged_settings(copy.staging, copy.flags)
    try:
        files += unstaged_sources(copy.staging, copy.real_checkout())
    except ApicompatError:
        return error
    names = [shown(file) for file in dict.fromkeys(files)]
    if not names:
        return error
    listed = some_of(names, _MOST_FILES_TO_NAME)
    return ApicompatError(f"{error}; that is in what is staged, without the changes to {listed}")


def unstaged_finding(unstaged: UnstagedFile) -> Finding:
    if unstaged.is_tracked:
        state = "unstaged"
        message = f"the change to this {unstaged.kind} is not staged"
    else:
        state = "untracked"
        message = f"this {unstaged.kind} is not tracked by git"
    finding = GOLDENS_UNSETTLED.finding(
        unstaged.path,
        f"{message}, so the commit would leave it out",
        Subject(f"{state} {unstaged.kind}", (unstaged.file.name,)),
    )
    return dataclasses.replace(finding, file=shown(unstaged.file), line=1)


@dataclass(frozen=True)
class HookAdvice:
    """Each method gives a clause such as "run `git add goldens`, and commit again"."""

    staging: Staging
    goldens: Path
    update_command: str

    def to_update(self, files: Sequence[Path] = ()) -> str:
        """Stage these files, write the goldens from the staged code, and stage those."""
        return _in_words([*self._stage_code(files), self.update_command, self._add([self.goldens])])

    def to_stage_goldens(self, files: Sequence[Path] = ()) -> str:
        """For goldens that are right as the working tree has them."""
        if os.environ.get("PRE_COMMIT"):
            # It hides unstaged changes, and will put them back: those of the goldens too.
            return self.to_update(files)
        return _in_words([*self._stage_code([]), self._add([self.goldens, *files])])

    def to_stage(self, files: Sequence[Path]) -> str:
        return _in_words(self._stage_code(files))

    def _stage_code(self, files: Sequence[Path]) -> list[str]:
        """With these files, those that git has staged only while this commit is being made."""
        commands = []
        passing = staged_for_this_commit_only(self.staging)
        whole = [file for file in passing if file not in self.staging.changed]
        if in_part := [file for file in passing if file in self.staging.changed]:
            commands.append(self._add(in_part, "--patch"))
        elif len(whole) > _MOST_FILES_TO_ADD and not commit_names_paths():
            commands.append("git add --update")
            whole = []
        if whole or files:
            commands.append(self._add([*whole, *files]))
        return commands

    def _add(self, paths: Sequence[Path], *options: str) -> str:
        if self.goldens in paths and self._ignores_goldens():
            options += ("--force",)
        names = [shown(path, start=where_git_was_run()) for path in paths]
        if any(name.startswith("-") for name in names):
            options += ("--",)
        return quoting.join(["git", "add", *options, *names])

    def _ignores_goldens(self) -> bool:
        files = [self.goldens / name for name in (MANIFEST, f"any{SUFFIX}")]
        return would_ignore(self.staging.top, files)


def _in_words(commands: Sequence[str]) -> str:
    steps = ", then ".join(f"`{command}`" for command in commands)
    if commit_names_paths():
        return f"run {steps}, and commit all that is staged, without naming paths"
    return f"run {steps}, and commit again"
