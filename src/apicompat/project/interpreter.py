"""Finding the interpreter that has the project's dependencies."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from apicompat.project import git
from apicompat.project.config import Config
from apicompat.project.managed_environments import chosen_by_pdm, managed_environments
from apicompat.system.errors import ApicompatError

_FALLBACK_VARIABLE = "APICOMPAT_FALLBACK_PYTHON"


def find_python(config: Config) -> str:
    if config.python:
        return _named_python(config.python)
    for place in _places(config):
        if python := _python_at(place):
            return python
    if fallback := os.environ.get(_FALLBACK_VARIABLE):
        return _named_python(fallback)
    return sys.executable


def is_own_python(python: str, config: Config) -> bool:
    """Whether apicompat's own interpreter is being used for want of any other."""
    return python == sys.executable and not config.python


def _named_python(name: str) -> str:
    import shutil

    python = python_in(Path(name)) or shutil.which(name) or shutil.which(f"{name}.exe")
    if python is None:
        raise ApicompatError(f"no Python interpreter at {name}")
    return os.path.abspath(python)  # not resolved: a venv's interpreter is a link out of it


def python_in(environment: Path) -> str | None:
    for name in ("bin/python", "Scripts/python.exe", "python.exe"):
        if os.path.isfile(environment / name):
            return str(environment / name)
    return None


def _python_at(place: Path) -> str | None:
    """For an environment's folder, or an interpreter itself."""
    if place.name.startswith(("python", "pypy")) and os.path.isfile(place):
        return str(place)
    return python_in(place)


def _places(config: Config) -> Iterator[Path]:
    """Where the project's environment may be, likeliest first."""
    root = config.root
    repository = git.repository_top(root)
    yield from _beside_the_project(config, repository)
    yield from _activated_virtual_environments()
    conda = os.environ.get("CONDA_PREFIX")
    if conda and os.environ.get("CONDA_DEFAULT_ENV") != "base":
        yield Path(conda)
    yield root / "venv"
    yield from managed_environments(config.project, config.pyproject)
    if config.workspace and config.workspace.root != root:
        yield config.workspace.root / "venv"
        yield from managed_environments(config.workspace.root, config.workspace.pyproject)
    if checkout := git.main_checkout(repository):
        yield checkout / root.relative_to(repository) / ".venv"
        yield checkout / ".venv"
    if conda:
        yield Path(conda)


def _beside_the_project(config: Config, repository: Path) -> Iterator[Path]:
    """A workspace keeps one environment at its top."""
    top = repository
    if config.workspace and top.is_relative_to(config.workspace.root):
        top = config.workspace.root
    folders = [each for each in (config.root, *config.root.parents) if each.is_relative_to(top)]
    if named := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        yield from (folder / named for folder in folders)
    for folder in folders:
        if python := chosen_by_pdm(folder):
            yield python
        yield folder / ".venv"


def _activated_virtual_environments() -> Iterator[Path]:
    if not os.environ.get("PRE_COMMIT"):
        if activated := os.environ.get("VIRTUAL_ENV"):
            yield Path(activated)
        return
    # A hook manager puts its own environment in VIRTUAL_ENV; the user's survives only on PATH.
    for entry in os.get_exec_path():
        folder = Path(entry).parent
        if os.path.exists(folder / "pyvenv.cfg") and not _is_a_hooks(folder):
            yield folder


def _is_a_hooks(environment: Path) -> bool:
    is_pre_commits = environment.name.startswith("py_env-")
    is_preks = environment.name.startswith("python-") and environment.parent.name == "hooks"
    return is_pre_commits or is_preks
