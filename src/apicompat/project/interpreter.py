"""Finding the interpreter that has the project's dependencies."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import git
from apicompat.project.config import Config


def find_python(config: Config) -> str:
    if config.python:
        return _named_python(config.python)
    for environment in _environments(config.root):
        if python := python_in(environment):
            return python
    return sys.executable


def _named_python(name: str) -> str:
    import shutil

    python = python_in(Path(name)) or shutil.which(name)
    if python is None:
        raise ApicompatError(f"no Python interpreter at {name}")
    return os.path.abspath(python)  # not resolved: a venv's interpreter is a link out of it


def python_in(environment: Path) -> str | None:
    for name in ("bin/python", "Scripts/python.exe", "python.exe"):
        if os.path.isfile(environment / name):
            return str(environment / name)
    return None


def _environments(root: Path) -> Iterator[Path]:
    """The folders where the project's environment may be, likeliest first."""
    repository = git.repository_top(root)
    for folder in (root, *root.parents):  # a workspace keeps one environment at its top
        yield folder / ".venv"
        if folder == repository:
            break
    yield from _activated_virtual_environments()
    conda = os.environ.get("CONDA_PREFIX")
    if conda and os.environ.get("CONDA_DEFAULT_ENV") != "base":
        yield Path(conda)
    yield root / "venv"
    if checkout := git.main_checkout(repository):
        yield checkout / root.relative_to(repository) / ".venv"
        yield checkout / ".venv"
    if conda:
        yield Path(conda)


def _activated_virtual_environments() -> Iterator[Path]:
    if not os.environ.get("PRE_COMMIT"):
        if activated := os.environ.get("VIRTUAL_ENV"):
            yield Path(activated)
        return
    # pre-commit puts its own environment in VIRTUAL_ENV; the user's survives only on PATH.
    for entry in os.get_exec_path():
        folder = Path(entry).parent
        is_pre_commits = folder.name.startswith("py_env-")
        if os.path.exists(folder / "pyvenv.cfg") and not is_pre_commits:
            yield folder
