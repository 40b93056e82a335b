"""The commands that a hook advises, spelled for the folder in which git was run."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path

from apicompat.cli.options import command_line
from apicompat.git.repository import where_git_was_run, work_tree_top
from apicompat.project.checkout import find_root, project_root
from apicompat.project.settings import Flags
from apicompat.system import quoting
from apicompat.system.files import shown


def accept_command(flags: Flags) -> str:
    return command_line("accept", _flags_for_the_user(flags))


def update_command(flags: Flags) -> str:
    """Outside a repository nothing is staged, so there it is a plain `update`."""
    root = project_root(flags)
    if work_tree_top(root) is None:
        return command_line("update", flags)
    users_folder = where_git_was_run()
    users_flags = _flags_for_the_user(flags)
    if users_flags.config or find_root(users_folder) == root:
        return f"{command_line('update', users_flags)} --staged"
    here = quoting.quote(shown(Path.cwd(), start=users_folder))
    return f"(cd {here} && {command_line('update', flags)} --staged)"


def _flags_for_the_user(flags: Flags) -> Flags:
    """The flags that mean the same project and the same files in the user's folder."""
    users_folder = where_git_was_run()
    if users_folder == Path.cwd():
        return flags

    def respelled(path: str | Path) -> str:
        return shown(os.path.abspath(os.path.expanduser(path)), start=users_folder)

    flags = dataclasses.replace(flags, search_paths=tuple(map(respelled, flags.search_paths)))
    if flags.goldens:
        flags = dataclasses.replace(flags, goldens=respelled(flags.goldens))
    if flags.python and os.path.exists(flags.python):
        flags = dataclasses.replace(flags, python=respelled(flags.python))
    if file := flags.config or _pyproject_not_found_from(users_folder):
        flags = dataclasses.replace(flags, config=Path(respelled(file)))
    return flags


def _pyproject_not_found_from(folder: Path) -> Path | None:
    root = find_root(Path.cwd())
    if find_root(folder) == root or not (root / "pyproject.toml").exists():
        return None
    return root / "pyproject.toml"
