"""The steps from a hook that has failed to a commit that passes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.git.index import Staging, commit_names_paths, staged_for_this_commit_only
from apicompat.git.repository import where_git_was_run, would_ignore
from apicompat.golden.folder import MANIFEST
from apicompat.golden.names import SUFFIX
from apicompat.system import quoting
from apicompat.system.files import shown

_MOST_FILES_TO_NAME = 12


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
        elif len(whole) > _MOST_FILES_TO_NAME and not commit_names_paths():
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
