"""The repository's commits, tags and files, read with git's plumbing commands alone.

No ref moves during a run, so the answers that many steps need are remembered.
"""

from __future__ import annotations

import functools
import io
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.git.repository import (
    git_lines,
    git_output,
    git_records,
    work_tree_top,
)
from apicompat.system.errors import ApicompatError

_MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@dataclass(frozen=True)
class Revision:
    top: Path  # of the repository's work tree
    name: str  # the ref, as the user knows it
    commit: str


@dataclass(frozen=True)
class Blob:
    """A file in a commit."""

    name: str
    id: str
    size: int


def require_repository(root: Path, ref: str) -> Path:
    if top := work_tree_top(root):
        return top
    raise ApicompatError(f"{ref} can't be read: {root} is not in a git repository")


@functools.cache
def commit_of(top: Path, ref: str) -> str | None:
    revision = f"{ref}^{{commit}}"
    return _first(git_lines(top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision))


def find_revision(root: Path, ref: str) -> Revision:
    top = require_repository(root, ref)
    if commit := commit_of(top, ref):
        return Revision(top, ref, commit)
    fix = shallow_clone_advice(top) or "check its name, or run `git fetch --tags`"
    raise ApicompatError(f"unknown git ref {ref!r}; {fix}")


def is_branch(revision: Revision) -> bool:
    """Local or remote. A name that is a tag's too means the tag, as it does to git."""
    name = _first(git_lines(revision.top, "rev-parse", "--symbolic-full-name", revision.name))
    return revision.name != "HEAD" and (name or "").startswith(("refs/heads/", "refs/remotes/"))


def main_branch(top: Path) -> str | None:
    """The commit at its tip."""
    commits = (commit_of(top, name) for name in _MAIN_BRANCHES)
    return next(filter(None, commits), None)


def common_ancestor(top: Path, one: str, other: str) -> str | None:
    return _first(git_lines(top, "merge-base", one, other))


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
    options = ["--format=%(refname:strip=2) %(objectname) %(*objectname)"]
    if merged_into:
        options.append(f"--merged={merged_into}")
    if containing:
        options.append(f"--contains={containing}")
    rows = map(str.split, git_lines(top, "for-each-ref", *options, "refs/tags"))
    return {row[0]: row[-1] for row in rows}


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
    if not file.resolve().is_relative_to(revision.top.resolve()):
        return None
    return git_output(revision.top, "cat-file", "blob", _object_name(revision, file))


def has_folder(revision: Revision, folder: Path) -> bool:
    return git_output(revision.top, "cat-file", "-e", _object_name(revision, folder)) is not None


@functools.lru_cache(maxsize=256)
def find_files(revision: Revision, names: tuple[str, ...]) -> Sequence[Path]:
    """The commit's files, in any folder, that have one of these names."""
    paths = git_records(revision.top, "ls-tree", "-r", "-z", "--name-only", revision.commit)
    return [revision.top / path for path in paths if path.rpartition("/")[2] in names]


def list_folder(revision: Revision, folder: Path) -> list[Blob]:
    """The files directly in a folder; none if the commit has no such folder."""
    blobs = []
    for name, (_, kind, object_id, size) in tree_entries(revision, folder, "--long").items():
        if kind == "blob":  # with no size if the object is missing, which `read_blobs` reports
            blobs.append(Blob(name, object_id, int(size) if size.isdigit() else 0))
    return blobs


def tree_entries(
    revision: Revision, folder: Path, option: str, failure: str = ""
) -> dict[str, list[str]]:
    """The columns that `git ls-tree` gives with this option, by each entry's name."""
    tree = _object_name(revision, folder)
    records = git_records(revision.top, "ls-tree", "-z", option, tree, failure=failure)
    rows = (record.partition("\t") for record in records)
    return {name: details.split() for details, _, name in rows}


def submodules(revision: Revision, folder: Path) -> list[Revision]:
    """Those below the folder whose commit is at hand."""
    if read_file(revision, revision.top / ".gitmodules") is None:
        return []
    at_hand = []
    for name, (_, kind, commit) in tree_entries(revision, folder, "-r").items():
        if kind == "commit" and (folder / name / ".git").exists():
            if commit_of(folder / name, commit):
                at_hand.append(Revision(folder / name, commit, commit))
    return at_hand


def read_blobs(revision: Revision, folder: Path, blobs: Sequence[Blob]) -> dict[str, bytes]:
    """The bytes of each of a folder's files, by its name, from one run of git."""
    request = "".join(f"{blob.id}\n" for blob in blobs).encode()
    output = io.BytesIO(git_output(revision.top, "cat-file", "--batch", stdin=request) or b"")
    files = {}
    for blob in blobs:
        if output.readline() != f"{blob.id} blob {blob.size}\n".encode():
            label = label_of(revision, folder / blob.name)
            raise ApicompatError(f"git can't read {label}; run `git fetch`")
        files[blob.name] = output.read(blob.size)
        output.readline()  # git ends each object with a line break of its own
        if files[blob.name].startswith(_LFS_POINTER):
            files[blob.name] = _read_from_lfs(revision, folder / blob.name)
    return files


def _read_from_lfs(revision: Revision, file: Path) -> bytes:
    data = git_output(revision.top, "cat-file", "--filters", _object_name(revision, file))
    if not data or data.startswith(_LFS_POINTER):
        raise ApicompatError(
            f"{label_of(revision, file)} is kept in Git LFS, and its content is not here; run "
            f"`git lfs install` and `git lfs fetch origin {revision.name}`"
        )
    return data


def _object_name(revision: Revision, path: Path) -> str:
    return f"{revision.commit}:{path_in_repository(revision.top, path)}"


def path_in_repository(top: Path, path: Path) -> str:
    try:
        relative = path.resolve().relative_to(top.resolve())
    except ValueError:
        raise ApicompatError(f"{path} is outside the git repository") from None
    return "/".join(relative.parts)


def _first(lines: list[str]) -> str | None:
    return lines[0] if lines else None
