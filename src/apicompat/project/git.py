"""Asking git. Nothing here changes a repository, so it is safe inside a hook."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from apicompat.errors import ApicompatError


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """The command's output, or None if it failed."""
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
    # In a hook these are relative to the top of the work tree, which `folder` need not be.
    if "GIT_INDEX_FILE" in environment:
        environment["GIT_INDEX_FILE"] = os.path.abspath(environment["GIT_INDEX_FILE"])
    environment.pop("GIT_DIR", None)
    try:
        result = subprocess.run(
            ["git", *arguments], cwd=folder, input=stdin, capture_output=True, env=environment
        )
    except FileNotFoundError:
        raise ApicompatError("this needs git, which is not on PATH") from None
    if result.returncode and b"dubious ownership" in result.stderr:
        raise ApicompatError(
            f"git refuses {folder}, which another user owns; list the repository in git's "
            "safe.directory setting"
        )
    return result.stdout if result.returncode == 0 else None


def lines(folder: Path, *arguments: str) -> list[str]:
    return os.fsdecode(run(folder, *arguments) or b"").splitlines()


def untracked(folder: Path, *options: str) -> list[str]:
    """The files in the folder that the next commit would leave out, ignored ones too."""
    listing = run(folder, "ls-files", "--others", "-z", *options) or b""
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]


def ignored(folder: Path) -> set[Path]:
    """The ignored files and folders below this one; none if it is itself ignored, or has no git."""
    if shutil.which("git") is None or run(folder, "check-ignore", "-q", ".") is not None:
        return set()
    listing = run(
        folder, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"
    )
    return {folder / os.fsdecode(name) for name in (listing or b"").split(b"\0") if name}


def main_checkout(repository: Path) -> Path | None:
    """The checkout that a linked worktree was made from."""
    if not (repository / ".git").is_file():
        return None
    with contextlib.suppress(ApicompatError):
        for common in lines(repository, "rev-parse", "--git-common-dir"):
            if (folder := (repository / common).resolve()).name == ".git":
                return folder.parent
    return None
