"""Finding the interpreter that has the project's dependencies."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from apicompat.git.repository import main_checkout, repository_top, up_to_the_top
from apicompat.project.checkout import Checkout
from apicompat.project.metadata_files import back_end_of
from apicompat.project.settings import Settings
from apicompat.project.tables import lookup
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import python_in

_FALLBACK_VARIABLE = "APICOMPAT_FALLBACK_PYTHON"
_PATIENCE = 60  # seconds
# With one of these set, a manager answers with that environment, which under a hook is the hook's.
_ACTIVATION = ("VIRTUAL_ENV", "CONDA_PREFIX")
# How the path of an environment ends if it was made to run a tool in.
_TOOL_FOLDERS = (
    r"/py_env-[^/]+$",  # pre-commit
    r"/hooks/python-[^/]+$",  # prek
    r"/(archive|builds)-v\d+/[^/]+$",  # uvx, and `uv run --with`
    r"/cached-envs-v\d+/[^/]+$",  # pixi exec
)
# What `uv tool install`, pipx and `pixi global` leave in or beside one.
_TOOL_RECEIPTS = ("uv-receipt.toml", "pipx_metadata.json", "../../manifests/pixi-global.toml")


@functools.lru_cache(maxsize=256)
def find_python(checkout: Checkout) -> str:
    if checkout.settings.python:
        return _named_python(checkout.settings.python)
    for place in _places(checkout):
        if python := _python_at(place):
            return python
    if fallback := os.environ.get(_FALLBACK_VARIABLE):
        return _named_python(fallback)
    return sys.executable


def is_own_python(python: str, settings: Settings) -> bool:
    """Whether apicompat's own interpreter is being used for want of any other."""
    return python == sys.executable and not settings.python


def _named_python(name: str) -> str:
    import shutil

    python = python_in(Path(name)) or shutil.which(name) or shutil.which(f"{name}.exe")
    if python is None:
        raise ApicompatError(f"no Python interpreter at {name}")
    return os.path.abspath(python)  # not resolved: a venv's interpreter is a link out of it


def _python_at(place: Path) -> str | None:
    """For an environment's folder, or an interpreter itself."""
    if place.name.startswith(("python", "pypy")) and os.path.isfile(place):
        return str(place)
    return python_in(place)


def _places(checkout: Checkout) -> Iterator[Path]:
    """Where the project's environment may be, likeliest first."""
    root = checkout.root
    repository = repository_top(root)
    yield from _beside_the_project(checkout, repository)
    yield from _activated_virtual_environments()
    conda = os.environ.get("CONDA_PREFIX")
    if conda and _is_a_tools(Path(conda)):
        conda = None
    if conda and os.environ.get("CONDA_DEFAULT_ENV") != "base":
        yield Path(conda)
    yield root / "venv"
    yield from _managed_environments(checkout.project, checkout.pyproject)
    if checkout.workspace and checkout.workspace.root != root:
        yield checkout.workspace.root / "venv"
        yield from _managed_environments(checkout.workspace.root, checkout.workspace.pyproject)
    if main := main_checkout(repository):
        yield main / root.relative_to(repository) / ".venv"
        yield main / ".venv"
    if conda:
        yield Path(conda)


def _beside_the_project(checkout: Checkout, repository: Path) -> Iterator[Path]:
    """A workspace keeps one environment at its top."""
    top = repository
    if checkout.workspace and top.is_relative_to(checkout.workspace.root):
        top = checkout.workspace.root
    folders = up_to_the_top(checkout.root, top)
    if named := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        yield from (folder / named for folder in folders)
    for folder in folders:
        if python := _chosen_by_pdm(folder):
            yield python
        yield folder / ".venv"


def _activated_virtual_environments() -> Iterator[Path]:
    if not os.environ.get("PRE_COMMIT"):
        if activated := os.environ.get("VIRTUAL_ENV"):
            yield Path(activated)
        return
    # A hook manager puts its own environment in VIRTUAL_ENV; the user's survives only on PATH.
    for entry in _users_path():
        if os.path.exists(Path(entry).parent / "pyvenv.cfg"):
            yield Path(entry).parent


def _users_path() -> list[str]:
    """PATH, less what hook managers and tool runners have put in front of it."""
    return [entry for entry in os.get_exec_path() if not _is_a_tools(Path(entry).parent)]


def _is_a_tools(environment: Path) -> bool:
    if any(re.search(ending, environment.as_posix()) for ending in _TOOL_FOLDERS):
        return True
    return any(os.path.exists(environment / receipt) for receipt in _TOOL_RECEIPTS)


def _chosen_by_pdm(folder: Path) -> Path | None:
    """The interpreter that `pdm use` or `pdm install` settled on."""
    file = folder / ".pdm-python"
    if not file.is_file():
        return None
    return folder / file.read_text(encoding="utf-8", errors="replace").strip()


def _managed_environments(folder: Path, pyproject: Mapping[str, Any]) -> Iterator[Path]:
    """They need not exist. A manager is asked only if the project shows signs of using it."""
    pixi = folder / ".pixi/envs"
    yield pixi / "default"
    if len(others := list(pixi.glob("*"))) == 1:
        yield others[0]
    has_poetry_settings = lookup(pyproject, "tool", "poetry") is not None
    if has_poetry_settings or (folder / "poetry.lock").exists():
        yield from _answer(folder, "poetry", "env", "info", "--path")
        # That looks only for the version of the `python` on PATH, which `install` may pass over.
        yield from _answer(folder, "poetry", "env", "list", "--full-path")
    if (folder / "Pipfile").exists():
        yield from _answer(folder, "pipenv", "--venv")
    has_hatch_settings = (folder / "hatch.toml").exists() or lookup(pyproject, "tool", "hatch")
    if has_hatch_settings or back_end_of(pyproject) == "hatchling":
        yield from _answer(folder, "hatch", "env", "find")


@functools.cache
def _answer(folder: Path, program: str, *arguments: str) -> list[Path]:
    """Each has many settings that move its environments, so only it can tell where they are."""
    import shutil

    command = shutil.which(program)
    if command is None:
        return []
    variables = {name: value for name, value in os.environ.items() if name not in _ACTIVATION}
    variables["PATH"] = os.pathsep.join(_users_path())  # Poetry goes by the `python` there
    variables["NO_COLOR"] = "1"  # Hatch obeys FORCE_COLOR even in a pipe
    lines = processes.lines_from(
        [command, *arguments], cwd=folder, variables=variables, timeout=_PATIENCE
    )
    paths = [os.fsdecode(line).strip().removesuffix(" (Activated)") for line in lines]
    return [Path(each) for each in paths if os.path.isabs(each)]
