"""Which pull requests are in a group of GitHub's merge queue, which its event doesn't say."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from apicompat.git import history
from apicompat.git.repository import git_lines
from apicompat.system.errors import ApicompatError

# Each entry has a branch, whose name ends with the commit that the entry was put on top of.
_BRANCH = re.compile(r"gh-readonly-queue/(?P<target>.+)/pr-(?P<number>\d+)-(?P<parent>\w+)$")


class QueueEntry(NamedTuple):
    number: int | None  # of the pull request; None for commits that no branch accounts for
    parent: str


def queue_entries(folder: Path, head_ref: str) -> list[QueueEntry]:
    """The entry of this branch, and then those ahead of it that are not yet merged."""
    top = history.require_repository(folder, head_ref)
    match = _BRANCH.search(head_ref)
    if match is None:
        raise ApicompatError(f"{head_ref} is not the branch of a merge queue")
    if advice := history.shallow_clone_advice(top):
        raise ApicompatError(f"the merge queue's pull requests can't be told apart; {advice}")
    target = history.find_revision(top, match["target"]).commit
    rows = map(str.split, git_lines(top, "for-each-ref", "--format=%(objectname) %(refname)"))
    branches = {commit: found for commit, name in rows if (found := _BRANCH.search(name))}
    entries = []
    while match:
        entries.append(QueueEntry(int(match["number"]), match["parent"]))
        parent = history.commit_of(top, match["parent"])
        merged = parent and history.common_ancestor(top, parent, target)
        if parent is None or parent == merged:
            return entries
        match = branches.pop(parent, None)
    return [*entries, QueueEntry(None, merged or target)]
