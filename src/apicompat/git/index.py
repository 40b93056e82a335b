"""Git's index, which holds what is being committed, and how the working tree differs from it."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apicompat.git.repository import git_records

_UNMERGED_CODES = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")


class IndexEntry(NamedTuple):
    tag: str  # as `git ls-files -v` gives it
    mode: str
    id: str

    @property
    def content(self) -> str:
        return f"{self.mode} {self.id}"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"

    @property
    def skips_worktree(self) -> bool:
        return self.tag in ("S", "s")


@dataclass(frozen=True)
class Staging:
    top: Path  # of the work tree
    entries: dict[str, IndexEntry]  # what is being committed, by its name from the top
    changed: Sequence[Path]  # tracked, but changed or deleted since it was staged
    untracked: Sequence[Path]  # not ignored; one that `git add -N` only announced counts too
    ignored: Sequence[Path]  # files, and whole folders
    unmerged: Sequence[Path]

    def holds(self, file: Path) -> bool:
        if not file.is_relative_to(self.top):
            return False
        return file.relative_to(self.top).as_posix() in self.entries

    def submodules(self) -> list[Path]:
        return [self.top / name for name, entry in self.entries.items() if entry.is_submodule]


@functools.cache  # each member of a workspace asks
def read_staging(top: Path) -> Staging:
    entries = _index_entries(top)
    files = defaultdict(list)
    options = ("--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
    for record in git_records(top, "status", "--porcelain", "-z", "--no-renames", *options):
        state, name = _state(record[:2]), record[3:]
        files[state].append(top / name)
        if state == "untracked":
            entries.pop(name, None)
    changed = files["changed"] + _hidden_from_status(top, entries)
    return Staging(top, entries, changed, files["untracked"], files["ignored"], files["unmerged"])


def commit_names_paths() -> bool:
    """Whether this is a hook of `git commit PATH`, which leaves out all else that is staged."""
    return Path(os.environ.get("GIT_INDEX_FILE", "")).name.startswith("next-index-")


def staged_for_this_commit_only(staging: Staging) -> list[Path]:
    """What `git commit -a` or `git commit PATH` staged, and will unstage if the hook fails."""
    index = Path(os.environ.get("GIT_INDEX_FILE", ""))
    if index.suffix != ".lock":
        return []
    lasting = _index_entries(staging.top, index=index.with_name("index"))
    before = {(name, entry.content) for name, entry in lasting.items()}
    now = {(name, entry.content) for name, entry in staging.entries.items()}
    names = {name for name, _ in before ^ now}
    if commit_names_paths():
        names &= set(
            git_records(staging.top, "diff", "--cached", "--name-only", "--no-renames", "-z")
        )
    return [staging.top / name for name in sorted(names)]


def _index_entries(top: Path, index: Path | None = None) -> dict[str, IndexEntry]:
    entries = {}
    variables = {"GIT_INDEX_FILE": str(index)} if index else {}
    for record in git_records(top, "ls-files", "--stage", "-v", "-z", variables=variables):
        details, _, name = record.partition("\t")
        tag, mode, object_id, _stage = details.split()
        entries[name] = IndexEntry(tag, mode, object_id)
    return entries


def _state(code: str) -> str:
    if code in _UNMERGED_CODES:
        return "unmerged"
    if code == "!!":
        return "ignored"
    in_working_tree = code[1]
    if in_working_tree in "?A":
        return "untracked"
    if in_working_tree == " ":
        return "staged"
    return "changed"


def _hidden_from_status(top: Path, entries: dict[str, IndexEntry]) -> list[Path]:
    """Git doesn't look at a file marked assume-unchanged or skip-worktree, so any may differ."""
    files = []
    for name, entry in entries.items():
        if entry.skips_worktree:
            if os.path.lexists(top / name):
                files.append(top / name)
        elif entry.tag.islower():
            files.append(top / name)
    return files
