"""Finding the interpreter that has the project's dependencies."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.project import git
from apicompat.project.config import Config


def find_python(config: Config) -> str:
    if config.python:
        found = python_in(Path(config.python)) or shutil.which(config.python)
        if found is None:
            raise ApicompatError(f"no Python interpreter at {config.python}")
        return os.path.abspath(found)  # not resolved: a venv's interpreter is a link out of it
    return next(filter(None, map(python_in, _environments(config.root))), sys.executable)


def python_in(environment: Path) -> str | None:
    for name in ("bin/python", "Scripts/python.exe", "python.exe"):
        if os.path.isfile(environment / name):
            return str(environment / name)
    return None


def _environments(root: Path) -> Iterator[Path]:
    repository = next((each for each in (root, *root.parents) if (each / ".git").exists()), root)
    for folder in (root, *root.parents):  # a workspace keeps one environment at its top
        yield folder / ".venv"
        if folder == repository:
            break
    if os.environ.get("PRE_COMMIT"):
        # pre-commit puts its own environment in VIRTUAL_ENV; the user's survives only on PATH.
        for entry in os.get_exec_path():
            folder = Path(entry).parent
            if os.path.exists(folder / "pyvenv.cfg") and not _is_hook_environment(folder):
                yield folder
    elif activated := os.environ.get("VIRTUAL_ENV"):
        yield Path(activated)
    conda = os.environ.get("CONDA_PREFIX")
    if conda and os.environ.get("CONDA_DEFAULT_ENV") != "base":
        yield Path(conda)
    yield root / "venv"
    if checkout := git.main_checkout(repository):
        yield from (checkout / root.relative_to(repository) / ".venv", checkout / ".venv")
    if conda:
        yield Path(conda)


def _is_hook_environment(folder: Path) -> bool:
    return folder.name.startswith("py_env-")
