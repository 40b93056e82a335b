"""Making a virtual environment and installing into it, with uv if there is one, or else pip."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.project.interpreter import python_in

# Each could point an installer at the user's own environment.
_DROPPED_VARIABLES = (
    "CONDA_PREFIX PIP_PREFIX PIP_PYTHON PIP_ROOT PIP_TARGET PYTHONHOME PYTHONPATH UV_PYTHON "
    "UV_SYSTEM_PYTHON VIRTUAL_ENV"
).split()
# How each back end that reads its version from git is told it instead.
_VERSION_VARIABLES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION PDM_BUILD_SCM_VERSION PBR_VERSION "
    "POETRY_DYNAMIC_VERSIONING_BYPASS UV_DYNAMIC_VERSIONING_BYPASS"
).split()


def install(
    requirement: str,
    base_python: str,
    environment: Path,
    progress: Progress,
    options: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
) -> None:
    """Make the environment, and put the requirement and its dependencies in it."""
    create = [*_create_command(base_python), str(environment)]
    _run(create, f"making an environment from {base_python}", environment.parent, {}, progress)
    fill = [*_install_command(str(python_in(environment))), *options, requirement]
    activity = f"installing {os.path.basename(requirement)}"
    _run(fill, activity, environment, variables or {}, progress)


def build(source: Path, version: str, python: str, site: Path, progress: Progress) -> None:
    """Build a project's source, which lies outside git, and unpack its wheel alone into `site`."""
    with tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True) as scratch:
        options = ["--no-deps", "--target", str(site)]
        variables = dict.fromkeys(_VERSION_VARIABLES, version)
        install(str(source), python, Path(scratch, "env"), progress, options, variables)


def _create_command(base_python: str) -> list[str]:
    if uv := shutil.which("uv"):
        return [uv, "venv", "--no-project", "--python", base_python]
    return [base_python, "-I", "-m", "venv"]


def _install_command(python: str) -> list[str]:
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", python]
    return [python, "-m", "pip", "install", "--no-input", "--no-user", "--no-compile"]


def _run(
    command: Sequence[str], activity: str, cwd: Path, added: Mapping[str, str], progress: Progress
) -> None:
    variables = {**os.environ, **added}
    for name in _DROPPED_VARIABLES:
        variables.pop(name, None)
    lines = []
    try:
        with subprocess.Popen(
            command,
            cwd=cwd,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            for line in filter(str.strip, process.stdout or ()):
                lines.append(line.strip())
                progress.working(f"{activity}: {lines[-1]}")
    finally:
        progress.done()
    if process.returncode:
        raise ApicompatError(f"{activity} failed: {_excerpt(lines)}")


def _excerpt(lines: Sequence[str]) -> str:
    """pip's last line at its ERROR level, or else the end of the output."""
    errors = [line for line in lines if line.startswith("ERROR")]
    return " ".join(errors[-1:] or lines[-3:])[-400:]
