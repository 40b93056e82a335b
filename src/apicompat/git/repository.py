"""Running git, and what it says of the working tree."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.system import processes, trust
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import scratch_folder, shown

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_GIT = ["git"]
if sys.platform == "win32":  # a file's path is longer in a temporary copy than in the repository
    _GIT += ["-c", "core.longpaths=true"]
_TRUSTING = ("-c", "safe.directory=*", "-c", "core.fsmonitor=false")  # whoever owns the folder
_CAUSE = re.compile(r"^(?:fatal|error): (.*?)\.?\r?$", re.MULTILINE)
_LOGIN = re.compile(r"://\S*@")
_NO_REPOSITORY = re.compile(
    "^fatal: (not a git repository|invalid gitfile|this operation must be run in a work tree)",
    re.IGNORECASE | re.MULTILINE,
)


class GitError(ApicompatError):
    """Git has failed, so nothing is known of what it was asked. That never means "no"."""


class NoRepositoryError(GitError):
    pass


def git_output(
    folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes:
    return _run(folder, arguments, stdin, variables).stdout


def git_answer(folder: Path, *arguments: str) -> str | None:
    """For a command that exits with 1 to say "no", which gives None."""
    result = _run(folder, arguments, answers=(0, 1))
    return None if result.returncode else os.fsdecode(result.stdout).removesuffix("\n")


def git_lines(folder: Path, *arguments: str) -> list[str]:
    return os.fsdecode(git_output(folder, *arguments)).split("\n")[:-1]


def git_records(
    folder: Path, *arguments: str, variables: Mapping[str, str] | None = None
) -> list[str]:
    """For a command with `-z`."""
    return os.fsdecode(git_output(folder, *arguments, variables=variables)).split("\0")[:-1]


def _run(
    folder: Path,
    arguments: Sequence[str],
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    answers: Sequence[int] = (0,),  # the exit codes that are no failure
) -> CompletedProcess[bytes]:
    environment = {**_environment(folder), **(variables or {})}
    try:
        result = processes.run([*_GIT, *arguments], cwd=folder, variables=environment, stdin=stdin)
    except FileNotFoundError:
        raise GitError("this needs git, which is not on PATH") from None
    if result.returncode not in answers:
        raise _error(folder, arguments, result.stderr)
    return result


def _error(folder: Path, arguments: Sequence[str], stderr: bytes) -> GitError:
    said = _LOGIN.sub("://", stderr.decode(errors="replace"))
    if "safe.directory" in said:
        return GitError(
            f"git refuses {folder}, which another user owns; list the repository in git's "
            "safe.directory setting"
        )
    verb = next(word for word in arguments if word != "-c" and "=" not in word)
    causes = list(dict.fromkeys(_CAUSE.findall(said) or said.splitlines()))
    message = f"`git {verb}` failed in {shown(folder)}: {some_of(causes, 3) or 'it gave no cause'}"
    return NoRepositoryError(message) if _NO_REPOSITORY.search(said) else GitError(message)


def _environment(folder: Path) -> dict[str, str]:
    """A hook's variables are meant for the top of the work tree, which `folder` need not be."""
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
    for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE"):  # some editors set one for their commits
        environment.pop(f"GIT_{kind}_PATHSPECS", None)
    top = repository_top(folder.absolute())
    is_found_without_help = (top / ".git").exists()
    for name in ("GIT_DIR", "GIT_WORK_TREE"):
        value = environment.pop(name, None)
        if value and not is_found_without_help:
            environment[name] = os.path.abspath(value)
    if is_found_without_help and not trust.may_import():
        # A stranger's folder can be laid out as a bare repository, whose settings name programs.
        environment |= {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)}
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


def ignored_paths(folder: Path) -> set[Path]:
    """The ignored files and folders below this one; none if it is itself ignored, or has no git."""
    if shutil.which("git") is None:
        return set()
    try:
        is_a_top = (folder / ".git").exists()
        if not is_a_top and git_answer(folder, *_TRUSTING, "check-ignore", "-q", ".") is not None:
            return set()
        return _ignored_below(folder)
    except NoRepositoryError:
        return set()


def ignored_in_project(top: Path) -> set[Path]:
    """A .gitignore counts before `git init` too, and in a copy whose `.git` leads nowhere."""
    if shutil.which("git") is None:
        return set()
    if (top / ".git").exists():
        with contextlib.suppress(NoRepositoryError):
            return _ignored_below(top)
    if not (top / ".gitignore").exists():
        return set()
    with scratch_folder() as scratch:
        variables = {"GIT_DIR": str(scratch), "GIT_WORK_TREE": str(top)}
        git_output(top, "init", "--template=", variables=variables)
        return _ignored_below(top, variables)


def _ignored_below(folder: Path, variables: Mapping[str, str] | None = None) -> set[Path]:
    command = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    names = git_records(folder, *_TRUSTING, *command, variables=variables)
    return {folder / name for name in names}


def would_ignore(top: Path, files: Sequence[Path]) -> bool:
    """Whether git's rules cover any of these, be they tracked or not."""
    inside = [str(each) for each in files if each.is_relative_to(top)]
    return bool(inside) and git_answer(top, "check-ignore", "--no-index", *inside) is not None


def tracked_files(folder: Path, pattern: str) -> list[Path]:
    return [folder / name for name in git_records(folder, "ls-files", "-z", "--", pattern)]


@functools.cache
def work_tree_top(folder: Path) -> Path | None:
    """None outside a repository."""
    if not folder.is_dir():
        return None
    try:
        return Path(git_lines(folder, "rev-parse", "--show-toplevel")[0]).resolve()
    except NoRepositoryError:
        return None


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
        (common,) = git_lines(repository, "rev-parse", "--git-common-dir")
    except GitError:  # it is only one of the places in which to look for an environment
        return None
    git_folder = (repository / common).resolve()
    if git_folder.name != ".git":  # a bare repository, or a submodule's
        return None
    return git_folder.parent
