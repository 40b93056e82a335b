"""The repository's commits, tags and files, read with git's plumbing commands alone.

No ref moves during a run, so the answers that many steps need are remembered.
"""

from __future__ import annotations

import contextlib
import datetime
import functools
import io
import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apicompat.git.repository import (
    GitError,
    git_answer,
    git_lines,
    git_output,
    git_records,
    work_tree_top,
)
from apicompat.system.errors import ApicompatError

_MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_LITERAL_PATHS = {"GIT_LITERAL_PATHSPECS": "1"}
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@dataclass(frozen=True)
class Revision:
    top: Path  # of the repository's work tree
    name: str  # the ref, as the user knows it
    commit: str


class TreeEntry(NamedTuple):
    mode: str
    kind: str  # "blob", "tree", or "commit" for a submodule
    id: str

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


def require_repository(root: Path, ref: str) -> Path:
    if top := work_tree_top(root):
        return top
    raise ApicompatError(f"{ref} can't be read: {root} is not in a git repository")


@functools.cache
def commit_of(top: Path, ref: str) -> str | None:
    if ref.startswith("-"):
        return None
    return git_answer(top, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")


def revision_named(top: Path, ref: str) -> Revision | None:
    """A branch that is not local, as none is in a CI job's checkout, is taken from its remote."""
    if commit := commit_of(top, ref):
        return Revision(top, ref, commit)
    branch = ref.removeprefix("refs/heads/")
    remotes = git_lines(top, "remote")
    names = [f"{remote}/{branch}" for remote in remotes]
    commits = {name: commit for name in names if (commit := commit_of(top, name))}
    if len(set(commits.values())) > 1:
        raise ApicompatError(f"there is no local branch {ref!r}; name one of {', '.join(commits)}")
    return next((Revision(top, name, commit) for name, commit in commits.items()), None)


def find_revision(root: Path, ref: str) -> Revision:
    top = require_repository(root, ref)
    if revision := revision_named(top, ref):
        return revision
    fix = shallow_clone_advice(top) or "check its name, or run `git fetch --tags`"
    if _fetches_one_branch(top):
        branch = ref.removeprefix("origin/")
        fix += f"; if it is a branch, run `git fetch origin {branch}:refs/remotes/origin/{branch}`"
    raise ApicompatError(f"unknown git ref {ref!r}; {fix}")


def _fetches_one_branch(top: Path) -> bool:
    """As a clone does that was made with `--depth` or `--single-branch`."""
    fetched = git_answer(top, "config", "--get-all", "remote.origin.fetch")
    return fetched is not None and "*" not in fetched


def is_branch(revision: Revision) -> bool:
    """Local or remote. A name that is a tag's too means the tag, as it does to git."""
    name = git_answer(revision.top, "rev-parse", "--symbolic-full-name", revision.name)
    return revision.name != "HEAD" and (name or "").startswith(("refs/heads/", "refs/remotes/"))


def main_branch(top: Path) -> str | None:
    """The commit at its tip."""
    commits = (commit_of(top, name) for name in _MAIN_BRANCHES)
    return next(filter(None, commits), None)


def common_ancestor(top: Path, one: str, other: str) -> str | None:
    return git_answer(top, "merge-base", one, other)


def merge_base(revision: Revision, other: str) -> Revision:
    if commit := common_ancestor(revision.top, revision.commit, other):
        return Revision(revision.top, revision.name, commit)
    fix = shallow_clone_advice(revision.top) or f"for its tip, write {revision.name}~0"
    raise ApicompatError(f"{revision.name} has no commit in common with what is checked; {fix}")


@functools.cache
def shallow_clone_advice(top: Path) -> str | None:
    """How to get the rest of the history, if some is missing."""
    if git_lines(top, "rev-parse", "--is-shallow-repository") != ["true"]:
        return None
    return (
        "this clone is shallow: run `git fetch --tags --unshallow`, or check out with "
        "`fetch-depth: 0`"
    )


def is_cut_off_since(top: Path, commit: str) -> bool:
    """Whether a commit after this one has no parents, as those at a shallow clone's edge don't."""
    return bool(git_lines(top, "rev-list", "--max-parents=0", f"{commit}..HEAD"))


@functools.cache
def tags(
    top: Path, merged_into: str | None = None, containing: str | None = None
) -> Mapping[str, str]:
    """Each tag's commit, by its name: all of them, or those before or after one commit."""
    options = [
        "--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)"
    ]
    if merged_into:
        options.append(f"--merged={merged_into}")
    if containing:
        options.append(f"--contains={containing}")
    commits = {}
    for line in git_lines(top, "for-each-ref", *options, "refs/tags"):
        name, *_, kind, target = line.rstrip(" ").split(" ")
        # A tag may be of another tag, or of a file.
        if commit := target if kind == "commit" else commit_of(top, target):
            commits[name] = commit
    return commits


def tag_dates(top: Path) -> dict[str, datetime.date]:
    """The day on which each tag was made, or for a lightweight one its commit."""
    form = "--format=%(refname:strip=2) %(creatordate:short)"
    lines = git_lines(top, "for-each-ref", form, "refs/tags")
    days = (line.rpartition(" ") for line in lines)
    return {name: datetime.date.fromisoformat(day) for name, _, day in days if day}


def first_commit_with(revision: Revision, folder: Path, name: str) -> Revision | None:
    """The first after this revision, on the way to HEAD, with such a file below the folder."""
    below = posixpath.join(path_in_repository(revision.top, folder), "**", name)
    since = f"{revision.commit}..HEAD"
    commits = git_lines(revision.top, "rev-list", "--topo-order", since, "--", f":(glob){below}")
    return Revision(revision.top, commits[-1][:12], commits[-1]) if commits else None


def has_changed_since(revision: Revision, paths: Sequence[Path]) -> bool:
    """Whether the tracked files at or below these paths differ from the commit's."""
    inside = [each for each in paths if each.resolve().is_relative_to(revision.top.resolve())]
    specs = [f":(literal){path_in_repository(revision.top, each)}" for each in inside]
    if not specs:
        return False
    return bool(git_output(revision.top, "diff-index", "--patch", revision.commit, "--", *specs))


def changed_files(revision: Revision) -> dict[Path, str]:
    """In the working tree, each with git's letter for added, deleted or modified."""
    words = git_records(
        revision.top, "diff-index", "-z", "--name-status", "--no-renames", revision.commit
    )
    changed = {
        revision.top / name: status for status, name in zip(words[::2], words[1::2], strict=True)
    }
    added = git_records(revision.top, "ls-files", "--others", "-z", "--exclude-standard")
    return changed | {revision.top / name: "A" for name in added}


def label_of(revision: Revision, path: Path) -> str:
    """Such as `v1.2.0:goldens`."""
    return f"{revision.name}:{path_in_repository(revision.top, path)}"


@functools.lru_cache(maxsize=4096)  # many questions, of many members, start from the same files
def read_file(revision: Revision, file: Path) -> bytes | None:
    """None if the commit has no such file."""
    entry = _entry_at(revision, file)
    if entry is None or entry.kind != "blob":
        return None
    data = git_output(revision.top, "cat-file", "blob", entry.id)
    if not entry.is_link:
        return data
    target = file.parent / os.fsdecode(data)
    entry = _entry_at(revision, target)
    return None if entry is None or entry.is_link else read_file(revision, target)


def has_path(revision: Revision, path: Path) -> bool:
    return _entry_at(revision, path) is not None


def _entry_at(revision: Revision, path: Path) -> TreeEntry | None:
    """From a listing: asked for one object, git says the same of what it lacks and can't fetch."""
    if not path.resolve().is_relative_to(revision.top.resolve()):
        return None
    name = path_in_repository(revision.top, path)
    if not name:
        return TreeEntry("040000", "tree", revision.commit)
    return _entries_in(revision.top, revision.commit, posixpath.dirname(name)).get(name)


@functools.lru_cache(maxsize=4096)
def _entries_in(top: Path, commit: str, folder: str) -> Mapping[str, TreeEntry]:
    return _list_tree(top, commit, "--", f"{folder or '.'}/")


def entries_below(revision: Revision, name: str) -> dict[str, TreeEntry]:
    """The files and submodules at or below a path. All are named from the repository's top."""
    return _list_tree(revision.top, "-r", revision.commit, "--", name or ".")


def _list_tree(top: Path, *arguments: str) -> dict[str, TreeEntry]:
    records = git_records(top, "ls-tree", "-z", *arguments, variables=_LITERAL_PATHS)
    rows = (record.partition("\t") for record in records)
    return {name: TreeEntry(*details.split()) for details, _, name in rows}


@functools.lru_cache(maxsize=256)
def find_files(revision: Revision, names: tuple[str, ...]) -> Sequence[Path]:
    """The commit's files, in any folder, that have one of these names."""
    paths = git_records(revision.top, "ls-tree", "-r", "-z", "--name-only", revision.commit)
    return [revision.top / path for path in paths if path.rpartition("/")[2] in names]


def ids_in(revision: Revision, folder: Path) -> dict[str, str]:
    """Of the files directly in a folder, by name; none if the commit has no such folder."""
    entries = _entries_in(revision.top, revision.commit, path_in_repository(revision.top, folder))
    return {
        posixpath.basename(name): each.id for name, each in entries.items() if each.kind == "blob"
    }


def sizes_of(top: Path, ids: Mapping[str, str]) -> dict[str, int]:
    fetch_at_once(top, ids.values())
    sizes = git_output(top, "cat-file", "--batch-check=%(objectsize)", stdin=_request(ids.values()))
    # An object that is missing has no size, and `read_objects` reports it.
    numbers = [int(size) if size.isdigit() else 0 for size in sizes.splitlines()]
    return dict(zip(ids, numbers, strict=True))


def fetch_at_once(top: Path, ids: Iterable[str]) -> None:
    """A partial clone would go to its remote for each file in turn, but not when it packs them."""
    if _is_partial_clone(top):
        options = ("--stdout", "--quiet", "--window=0", "--compression=0")
        git_output(top, "pack-objects", *options, stdin=_request(ids))


@functools.cache
def _is_partial_clone(top: Path) -> bool:
    return git_answer(top, "config", "--get-regexp", r"^remote\..*\.promisor$") is not None


def _request(ids: Iterable[str]) -> bytes:
    return "".join(f"{each}\n" for each in ids).encode()


def read_objects(top: Path, ids: Mapping[str, str]) -> dict[str, bytes]:
    """Under the same names, from one run of git."""
    fetch_at_once(top, ids.values())
    output = io.BytesIO(git_output(top, "cat-file", "--batch", stdin=_request(ids.values())))
    contents = {}
    for name, each in ids.items():
        size = output.readline().split()[-1]
        if not size.isdigit():
            raise GitError(f"git can't read the object {each[:12]} in {top}; run `git fetch`")
        contents[name] = output.read(int(size))
        output.readline()  # git ends each object with a line break of its own
    return contents


def through_lfs(revision: Revision, file: Path, data: bytes) -> bytes:
    """The file's content, for which `data` may be only a pointer."""
    if not data.startswith(_LFS_POINTER):
        return data
    name = f"{revision.commit}:{path_in_repository(revision.top, file)}"
    with contextlib.suppress(GitError):
        data = git_output(revision.top, "cat-file", "--filters", name)
        if not data.startswith(_LFS_POINTER):
            return data
    raise GitError(
        f"{label_of(revision, file)} is kept in Git LFS, and its content is not here; run "
        f"`git lfs install` and `git lfs fetch origin {revision.name}`"
    )


def path_in_repository(top: Path, path: Path) -> str:
    try:
        relative = path.resolve().relative_to(top.resolve())
    except ValueError:
        raise ApicompatError(f"{path} is outside the git repository") from None
    return "/".join(relative.parts)
