"""The project as it was at a git ref, read from git's objects alone."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import git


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
    """The top of the work tree that holds `root`."""
    top = git.lines(root, "rev-parse", "--show-toplevel")
    if not top:
        raise ApicompatError(f"{ref} can't be read: {root} is not in a git repository")
    return Path(top[0])


def find_revision(root: Path, ref: str) -> Revision:
    top = require_repository(root, ref)
    commit = git.lines(
        top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
    )
    if not commit:
        fix = shallow_clone_advice(top) or "check its name, or run `git fetch --tags`"
        raise ApicompatError(f"unknown git ref {ref!r}; {fix}")
    return Revision(top, ref, commit[0])


def shallow_clone_advice(top: Path) -> str | None:
    """How to get the rest of the history, if some is missing."""
    if git.lines(top, "rev-parse", "--is-shallow-repository") != ["true"]:
        return None
    return (
        "this clone is shallow: run `git fetch --tags --unshallow`, or check out with "
        "`fetch-depth: 0`"
    )


def is_head(revision: Revision) -> bool:
    return git.lines(revision.top, "rev-parse", "HEAD") == [revision.commit]


def tags_in_history(top: Path) -> list[str]:
    return git.lines(top, "tag", "--merged", "HEAD")


def tags_at(top: Path, commit: str) -> list[str]:
    return git.lines(top, "tag", "--points-at", commit)


def nearest_tag(top: Path, commit: str, passing_over: Iterable[str] = ()) -> str | None:
    excluded = [f"--exclude={tag}" for tag in passing_over]
    tags = git.lines(top, "describe", "--tags", "--abbrev=0", *excluded, commit)
    return next(iter(tags), None)


def label_of(revision: Revision, path: Path) -> str:
    """Such as `v1.2.0:goldens`."""
    return f"{revision.name}:{path_in_repository(revision.top, path)}"


def read_file(revision: Revision, file: Path) -> bytes | None:
    """None if the commit has no such file."""
    return git.run(revision.top, "cat-file", "blob", _object_name(revision, file))


def list_folder(revision: Revision, folder: Path) -> list[Blob]:
    """The files directly in a folder; none if the commit has no such folder."""
    blobs = []
    tree = _object_name(revision, folder)
    for record in git.records(revision.top, "ls-tree", "-z", "--long", tree):
        details, _, name = record.partition("\t")
        _mode, kind, object_id, size = details.split()
        if kind != "blob":
            continue
        if not size.isdigit():  # the object is missing, which `read_blobs` reports
            size = "0"
        blobs.append(Blob(name, object_id, int(size)))
    return blobs


def submodules(revision: Revision, folder: Path) -> list[Revision]:
    """Those below the folder whose commit is at hand."""
    if read_file(revision, revision.top / ".gitmodules") is None:
        return []
    found = []
    for record in git.records(revision.top, "ls-tree", "-r", "-z", _object_name(revision, folder)):
        details, _, name = record.partition("\t")
        _mode, kind, commit = details.split()
        if kind == "commit" and (folder / name / ".git").exists():
            if git.run(folder / name, "cat-file", "-e", commit) is not None:
                found.append(Revision(folder / name, commit, commit))
    return found


def read_blobs(revision: Revision, blobs: Sequence[Blob], label: str) -> dict[str, bytes]:
    """The bytes of each, by its name, from one run of git."""
    request = "".join(f"{blob.id}\n" for blob in blobs).encode()
    output = io.BytesIO(git.run(revision.top, "cat-file", "--batch", stdin=request) or b"")
    files = {}
    for blob in blobs:
        if output.readline() != f"{blob.id} blob {blob.size}\n".encode():
            raise ApicompatError(f"git can't read {label}/{blob.name}; run `git fetch`")
        files[blob.name] = output.read(blob.size)
        output.readline()  # git ends each object with a line break of its own
    return files


def _object_name(revision: Revision, path: Path) -> str:
    return f"{revision.commit}:{path_in_repository(revision.top, path)}"


def path_in_repository(top: Path, path: Path) -> str:
    try:
        relative = path.resolve().relative_to(top.resolve())
    except ValueError:
        raise ApicompatError(f"{path} is outside the git repository") from None
    return "/".join(relative.parts)
