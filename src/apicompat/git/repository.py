"""Running git, and what it says of the working tree."""

from __future__ import annotations

import functools
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder

_GIT = ["git"]
if sys.platform == "win32":  # a file's path is longer in a temporary copy than in the repository
    _GIT += ["-c", "core.longpaths=true"]
_TRUSTING = ("-c", "safe.directory=*", "-c", "core.fsmonitor=false")  # whoever owns the folder


def git_output(
    folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes | None:
    """The command's output, or None if it failed."""
    environment = {**_environment(folder), **(variables or {})}
    try:
        result = processes.run([*_GIT, *arguments], cwd=folder, variables=environment, stdin=stdin)
    except FileNotFoundError:
        raise ApicompatError("this needs git, which is not on PATH") from None
    if result.returncode == 0:
        return result.stdout
    if b"safe.directory" in result.stderr:  # the setting's name is the same in every language
        raise ApicompatError(
            f"git refuses {folder}, which another user owns; list the repository in git's "
            "safe.directory setting"
        )
    return None


def _environment(folder: Path) -> dict[str, str]:
    """A hook's variables are meant for the top of the work tree, which `folder` need not be."""
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
    top = repository_top(folder.absolute())
    is_found_without_help = (top / ".git").exists()
    for name in ("GIT_DIR", "GIT_WORK_TREE"):
        value = environment.pop(name, None)
        if value and not is_found_without_help:
            environment[name] = os.path.abspath(value)
    index = environment.pop("GIT_INDEX_FILE", None)
    if not index:
        return environment
    if not is_found_without_help:
        environment["GIT_INDEX_FILE"] = os.path.abspath(index)
    elif _may_be_index_of(top, top / index):
        environment["GIT_INDEX_FILE"] = str(top / index)
    return environment


def _may_be_index_of(top: Path, index: Path) -> bool:
    """A hook that goes into a submodule still has the outer repository's index named."""
    if not (index.parent / "HEAD").exists():
        return index.parent.is_dir()
    git_folder = top / ".git"
    if git_folder.is_file():
        link = os.fsdecode(git_folder.read_bytes())
        git_folder = top / link.removeprefix("gitdir:").strip()
    return index.parent.resolve() == git_folder.resolve()


def git_lines(folder: Path, *arguments: str) -> list[str]:
    """The command's lines, or none if it failed."""
    return os.fsdecode(git_output(folder, *arguments) or b"").splitlines()


def git_records(folder: Path, *arguments: str, failure: str = "", **options: Any) -> list[str]:
    """The same for a command with `-z`. With `failure`, that message is raised if it fails."""
    output = git_output(folder, *arguments, **options)
    if output is None and failure:
        raise ApicompatError(failure)
    return os.fsdecode(output or b"").split("\0")[:-1]


def ignored_paths(folder: Path, variables: Mapping[str, str] | None = None) -> set[Path]:
    """The ignored files and folders below this one; none if it is itself ignored, or has no git."""
    if shutil.which("git") is None:
        return set()
    is_a_top = variables or (folder / ".git").exists()
    if not is_a_top and git_output(folder, *_TRUSTING, "check-ignore", "-q", ".") is not None:
        return set()
    command = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {
        folder / name for name in git_records(folder, *_TRUSTING, *command, variables=variables)
    }


def ignored_in_project(top: Path) -> set[Path]:
    """A .gitignore counts before `git init` too."""
    if (top / ".git").exists():
        return ignored_paths(top)
    if not (top / ".gitignore").exists() or shutil.which("git") is None:
        return set()
    with scratch_folder() as scratch:
        variables = {"GIT_DIR": str(scratch), "GIT_WORK_TREE": str(top)}
        git_output(top, "init", "--template=", variables=variables)
        return ignored_paths(top, variables)


def would_ignore(top: Path, files: Sequence[Path]) -> bool:
    """Whether git's rules cover any of these, be they tracked or not."""
    return git_output(top, "check-ignore", "--no-index", *map(str, files)) is not None


def tracked_files(folder: Path, pattern: str) -> list[Path]:
    return [folder / name for name in git_records(folder, "ls-files", "-z", "--", pattern)]


@functools.cache
def work_tree_top(folder: Path) -> Path | None:
    """None outside a repository."""
    if not folder.is_dir():
        return None
    top = git_lines(folder, "rev-parse", "--show-toplevel")
    if not top:
        return None
    return Path(top[0]).resolve()


def repository_top(start: Path) -> Path:
    """The nearest folder at or above `start` with a `.git`, or else `start`. It runs no git."""
    for folder in (start, *start.parents):
        if (folder / ".git").exists():
            return folder
    return start


def up_to_the_top(start: Path, top: Path | None = None) -> list[Path]:
    """The folder and those above it, as far as `top`, which by default is the repository's."""
    top = top or repository_top(start)
    return [folder for folder in (start, *start.parents) if folder.is_relative_to(top)]


def where_git_was_run() -> Path:
    """The user's folder. Git leaves it for the top of the work tree before it starts a hook."""
    here = Path.cwd()
    prefix = os.environ.get("GIT_PREFIX")
    if prefix is None:
        return here
    return repository_top(here) / prefix


def main_checkout(repository: Path) -> Path | None:
    """The checkout that a linked worktree was made from."""
    if not (repository / ".git").is_file():
        return None
    try:
        common = git_lines(repository, "rev-parse", "--git-common-dir")
    except ApicompatError:
        return None
    if not common:
        return None
    git_folder = (repository / common[0]).resolve()
    if git_folder.name != ".git":  # a bare repository, or a submodule's
        return None
    return git_folder.parent
