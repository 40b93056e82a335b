"""Copies of the project's files from git, made without touching the repository."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.index import Staging
from apicompat.git.repository import GitError, git_output, ignored_paths
from apicompat.system.errors import ApicompatError
from apicompat.system.files import is_environment, scratch_folder

# Each of these would make git write to the repository, or leave files out.
_PLAIN_CHECKOUT = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.sparseCheckout=false"),
    *("-c", "core.fsmonitor=false"),
)
_CODE = (".py", ".pyi", ".pyd", ".so")
_REFUSED_BY_WINDOWS = re.compile(
    r"""
    [<>:"|?*\\\x00-\x1f]
    | [. ] (/|$)
    | (^|/) (aux|con|conin\$|conout\$|nul|prn|com\d|lpt\d) [ ]* (\.|/|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Export(NamedTuple):
    """What a copy of a commit has of other repositories. Each key is a path in the copy."""

    submodules: dict[Path, str]  # the commits of those that it has
    gaps: dict[Path, str]  # why it lacks each of the others, and each file that a link leads out to


def export_commit(revision: Revision, folder: Path, copy: Path) -> Export:
    """Write the files below `folder`, and those that its links lead to, into `copy`.

    That stands for the top of the repository.
    """
    export = Export({}, {})
    links = _export(revision, history.path_in_repository(revision.top, folder), copy, export)
    while links:
        link = links.pop()
        target = Path(os.path.realpath(link))
        if not target.is_relative_to(copy):
            export.gaps[link] = "is a link out of the repository"
        elif not target.exists():
            links += _export_target(revision, target.relative_to(copy), copy, export)
            if any(target.is_relative_to(gap) for gap in export.gaps):
                export.gaps[link] = "is a link into a submodule whose commit is not here"
    return export


def _export_target(revision: Revision, target: Path, copy: Path, export: Export) -> list[Path]:
    """The way to it may lead through another link, or into a submodule."""
    for path in (target, *target.parents):
        if os.path.lexists(copy / path):
            break
        if history.entries_below(revision, path.as_posix()):
            return _export(revision, path.as_posix(), copy, export)
    return []


def _export(revision: Revision, below: str, copy: Path, export: Export) -> list[Path]:
    """Returns the links that it has written."""
    top, entries = revision.top, history.entries_below(revision, below)
    history.fetch_at_once(top, (each.id for each in entries.values() if each.kind == "blob"))
    objects = {name: f"{each.mode} {each.id}" for name, each in entries.items()}
    _write(top, objects, copy, {"GIT_LFS_SKIP_SMUDGE": "1"})
    links = [copy / name for name, entry in entries.items() if entry.is_link]
    for name, entry in entries.items():
        if entry.kind != "commit":
            continue
        if (top / name / ".git").exists() and history.commit_of(top / name, entry.id):
            export.submodules[copy / name] = entry.id
            links += _export(Revision(top / name, entry.id, entry.id), "", copy / name, export)
        else:
            export.gaps[copy / name] = (
                f"is a submodule, whose commit {entry.id[:12]} is not here (check it out with all "
                "its history)"
            )
    return links


def export_index(staging: Staging, copy: Path) -> None:
    """Write the staged files there, but for submodules and what a sparse checkout leaves out."""
    objects = {}
    for name, entry in staging.entries.items():
        is_left_out = entry.skips_worktree and not os.path.lexists(staging.top / name)
        if not is_left_out and not entry.is_submodule:
            objects[name] = entry.content
    _write(staging.top, objects, copy, {})


def _write(
    top: Path, objects: Mapping[str, str], target: Path, variables: Mapping[str, str]
) -> None:
    """All the files, or else those that this system can have.

    `objects` has the mode and the id of each, by its name.
    """

    def check_out(names: Iterable[str], *options: str) -> None:
        listing = b"".join(os.fsencode(f"{objects[name]}\t{name}\0") for name in names)
        fill = ["update-index", "-z", "--index-info"]
        write = ["checkout-index", "--all", f"--prefix={target.as_posix()}/", *options]
        with scratch_folder() as scratch:
            own_index = {**variables, "GIT_INDEX_FILE": f"{scratch}/index"}
            git = functools.partial(git_output, top, *_PLAIN_CHECKOUT, variables=own_index)
            git(*fill, stdin=listing)
            git(*write)

    # On Windows, git would pass over a name that it can't have, even if that is a module's.
    if sys.platform != "win32":
        with contextlib.suppress(GitError):
            check_out(objects)
            return
    check_out(writable(objects), "--force")  # over what a first attempt has left


def writable(names: Iterable[str], platform: str = sys.platform) -> list[str]:
    """The files that can exist here together. Code is never left out, since it may be API."""
    kept: dict[str, str] = {}
    for name in names:
        key = name.lower() if platform in ("win32", "darwin") else name
        if key in kept:
            problem = f"its name differs from {kept[key]} only in case"
        elif platform == "win32" and _REFUSED_BY_WINDOWS.search(name):
            problem = "Windows doesn't allow its name"
        else:
            kept[key] = name
            continue
        if key.endswith(_CODE):
            raise ApicompatError(f"can't copy {name} out of git: {problem}; run this on Linux")
    return list(kept.values())


def link(path: Path, place: Path) -> None:
    """Lend a copy a file or a folder of the working tree, unless it has its own."""
    if os.path.lexists(place) or not path.exists():
        return
    place.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # Windows lets few users make links
        place.symlink_to(path, target_is_directory=path.is_dir())
    if os.path.lexists(place):
        return
    if path.is_dir():
        shutil.copytree(path, place)
    else:
        shutil.copy(path, place)


def copy_working_tree(top: Path, copy: Path) -> None:
    """As a fresh clone would have it, once all that git doesn't ignore were committed."""
    ignored = ignored_paths(top) if (top / ".git").exists() else set()

    def left_out(folder: str, names: list[str]) -> list[str]:
        paths = [Path(folder, name) for name in names]
        litter = [
            each for each in paths if each.name in (".git", "__pycache__") or is_environment(each)
        ]
        return [each.name for each in paths if each in ignored or each in litter]

    shutil.copytree(top, copy, symlinks=True, ignore=left_out)


def make_repository(copy: Path, version: str, top: Path) -> None:
    """Of one tagged commit, for the builds that ask git for their files or their version.

    A build may heed only tags of some form, so it gets one of each form that `top` has.
    """
    if shutil.which("git") is None:
        return
    folder = copy / ".git"
    variables = {
        "GIT_DIR": str(folder),
        "GIT_WORK_TREE": str(copy),
        "GIT_INDEX_FILE": str(folder / "index"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    settings = ["-c", "user.name=apicompat", "-c", "user.email=", "-c", "core.compression=0"]
    for command in (
        ["init", "--template="],
        ["add", "--all", "--force"],
        ["commit", "--allow-empty", "--no-verify", "--no-gpg-sign", "--message", version],
        ["tag", "--annotate", "--no-sign", "--message", version, f"v{version}"],
    ):
        git_output(copy, *settings, *command, variables=variables)
    names = history.tags(top) if (top / ".git").exists() else {}
    starts = filter(None, (re.match(r"(.*?)\d+\.\d", name) for name in names))
    prefixes = {start[1].lower(): start[1] for start in starts if start[1].lower() != "v"}
    orders = "".join(f"create refs/tags/{each}{version} HEAD\n" for each in prefixes.values())
    git_output(copy, "update-ref", "--stdin", stdin=os.fsencode(orders), variables=variables)
