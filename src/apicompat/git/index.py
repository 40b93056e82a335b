"""Git's index, which holds what is being committed, and how the working tree differs from it."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apicompat.git.copies import writable
from apicompat.git.repository import git_output
from apicompat.system.errors import ApicompatError

_SUBMODULE_MODE = "160000"
_SKIP_WORKTREE_TAGS = ("S", "s")
_UNMERGED_CODES = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")


class IndexEntry(NamedTuple):
    tag: str  # as `git ls-files -v` gives it
    mode: str
    id: str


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
        return [self.top / name for name, entry in self.entries.items() if _is_submodule(entry)]


@functools.cache  # each member of a workspace asks
def read_staging(top: Path) -> Staging:
    entries = _index_entries(top)
    names_by_state = _status(top)
    for name in names_by_state["untracked"]:
        entries.pop(name, None)
    changed = [top / name for name in names_by_state["changed"]]
    return Staging(
        top,
        entries,
        changed=changed + _hidden_from_status(top, entries),
        untracked=[top / name for name in names_by_state["untracked"]],
        ignored=[top / name for name in names_by_state["ignored"]],
        unmerged=[top / name for name in names_by_state["unmerged"]],
    )


def export_index(staging: Staging, folder: Path) -> None:
    """Write the staged files there, but for submodules and what a sparse checkout leaves out."""
    names = []
    options = ["--stdin", "-z", f"--prefix={folder.as_posix()}/"]
    has_skipped_files = False
    for name, entry in staging.entries.items():
        if entry.tag in _SKIP_WORKTREE_TAGS:
            if not os.path.lexists(staging.top / name):
                continue
            has_skipped_files = True
        if not _is_submodule(entry):
            names.append(name)
    if has_skipped_files:  # only then, because git before 2.36 lacks the option
        options.append("--ignore-skip-worktree-bits")
    if _check_out(staging, names, options):
        return
    if not _check_out(staging, writable(names), [*options, "--force"]):
        raise ApicompatError(f"git can't copy the staged files to {folder.parent}; is it full?")


def _check_out(staging: Staging, names: list[str], options: list[str]) -> bool:
    listing = b"".join(os.fsencode(name) + b"\0" for name in names)
    return git_output(staging.top, "checkout-index", *options, stdin=listing) is not None


def commit_names_paths() -> bool:
    """Whether this is a hook of `git commit PATH`, which leaves out all else that is staged."""
    return Path(os.environ.get("GIT_INDEX_FILE", "")).name.startswith("next-index-")


def staged_for_this_commit_only(staging: Staging) -> list[Path]:
    """What `git commit -a` or `git commit PATH` staged, and will unstage if the hook fails."""
    index = Path(os.environ.get("GIT_INDEX_FILE", ""))
    if index.suffix != ".lock":
        return []
    lasting = _index_entries(staging.top, index=index.with_name("index"))
    names = set()
    for name, _ in _contents(lasting.items()) ^ _contents(staging.entries.items()):
        names.add(name)
    if commit_names_paths():
        names &= set(_records(staging.top, "diff", "--cached", "--name-only", "--no-renames", "-z"))
    return [staging.top / name for name in sorted(names)]


def _contents(entries: Iterable[tuple[str, IndexEntry]]) -> set[tuple[str, str]]:
    return {(name, f"{entry.mode} {entry.id}") for name, entry in entries}


def _is_submodule(entry: IndexEntry) -> bool:
    return entry.mode == _SUBMODULE_MODE


def _index_entries(top: Path, index: Path | None = None) -> dict[str, IndexEntry]:
    entries = {}
    for record in _records(top, "ls-files", "--stage", "-v", "-z", index=index):
        details, _, name = record.partition("\t")
        tag, mode, object_id, _stage = details.split()
        entries[name] = IndexEntry(tag, mode, object_id)
    return entries


def _status(top: Path) -> dict[str, list[str]]:
    options = ("--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
    names_by_state = defaultdict(list)
    for record in _records(top, "status", "--porcelain", "-z", "--no-renames", *options):
        names_by_state[_state(record[:2])].append(record[3:])
    return names_by_state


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
        if entry.tag in _SKIP_WORKTREE_TAGS:
            if os.path.lexists(top / name):
                files.append(top / name)
        elif entry.tag.islower():
            files.append(top / name)
    return files


def _records(top: Path, *arguments: str, index: Path | None = None) -> list[str]:
    """Unlike `git_records`, it never takes a failure for an empty answer."""
    variables = {}
    if index:
        variables["GIT_INDEX_FILE"] = str(index)
    output = git_output(top, *arguments, variables=variables)
    if output is None:
        raise ApicompatError(f"can't tell what is staged, because `git {arguments[0]}` fails")
    return os.fsdecode(output).split("\0")[:-1]
