"""Installing a release, with its dependencies, into an environment of its own."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python, python_in
from apicompat.project.packages import is_candidate, outermost
from apicompat.sides.live.cache import digest

_COMPLETE = "apicompat-installed"
# Each could point an installer at the user's own environment.
_DROPPED = (
    "CONDA_PREFIX PIP_PREFIX PIP_PYTHON PIP_ROOT PIP_TARGET PYTHONHOME PYTHONPATH UV_PYTHON "
    "UV_SYSTEM_PYTHON VIRTUAL_ENV"
).split()


class Release(NamedTuple):
    folder: Path
    python: str
    site: Path
    version: str
    packages: list[str]

    @property
    def cache(self) -> Path:
        return self.folder / "apicompat-cache"


@contextlib.contextmanager
def installed(name: str, config: Config, progress: Progress) -> Iterator[Release]:
    """`name` is a wheel or `name==version`. Only the latter, which never changes, is cached."""
    base = find_python(config)
    is_wheel = name.endswith(".whl")
    requirement = os.path.abspath(name) if is_wheel else name
    distribution = Path(name).name.partition("-")[0] if is_wheel else re.split(r"[=\[]", name)[0]
    with contextlib.ExitStack() as stack:
        folder = None if is_wheel or config.cache is None else _cached_folder(name, base, stack)
        if folder is None:
            scratch = tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(scratch), "env")
        if not ((folder / _COMPLETE).exists() and python_in(folder)):
            progress.note(f"installing {name} into a separate environment")
            shutil.rmtree(folder, ignore_errors=True)
            _install(requirement, base, folder, progress)
            (folder / _COMPLETE).touch()
        yield _describe(distribution, folder, bool(config.packages))


def _cached_folder(name: str, python: str, stack: contextlib.ExitStack) -> Path | None:
    default = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    home = Path(os.environ.get("XDG_CACHE_HOME") or default or Path.home() / ".cache", "apicompat")
    # Another index may serve another file under the same name.
    sources = sorted(
        item for item in os.environ.items() if re.match(r"(PIP|UV)_.*(INDEX|LINKS)", item[0])
    )
    key = digest([os.fsencode(f"{name} {os.path.realpath(python)} {sources}")])[:12]
    folder = home / "releases" / f"{re.sub(r'[^A-Za-z0-9.]+', '-', name)}-{key}"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(f"{folder}.lock"))
    except OSError:
        return None
    return folder


def _install(requirement: str, base: str, folder: Path, progress: Progress) -> None:
    uv = shutil.which("uv")
    create = [uv, "venv", "--no-project", "--python", base] if uv else [base, "-I", "-m", "venv"]
    _run([*create, str(folder)], f"making an environment from {base}", folder.parent, progress)
    python = str(python_in(folder))
    install = (
        [uv, "pip", "install", "--python", python]
        if uv
        else [python, "-m", "pip", "install", "--no-input", "--no-user", "--no-compile"]
    )
    _run([*install, requirement], f"installing {os.path.basename(requirement)}", folder, progress)


def _run(command: list[str], activity: str, cwd: Path, progress: Progress) -> None:
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    lines = []
    try:
        with subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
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
        errors = [line for line in lines if line.startswith("ERROR")][-1:] or lines[-3:]
        raise ApicompatError(f"{activity} failed: {' '.join(errors)[-400:]}")


def _describe(name: str, folder: Path, packages_are_named: bool) -> Release:
    sites = [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")]
    found = next(
        iter(importlib.metadata.distributions(name=name, path=[str(each) for each in sites])), None
    )
    if found is None:
        raise ApicompatError(f"{name} is missing from {folder}; delete that folder and try again")
    files = [each.parts for each in found.files or () if each.suffix in (".py", ".so", ".pyd")]
    regular = {".".join(parts[:-1]) for parts in files if len(parts) > 1}
    single = {parts[0].partition(".")[0] for parts in files if len(parts) == 1}
    names = [
        each
        for each in regular | single
        if all(map(str.isidentifier, each.split("."))) and "._" not in each
    ]
    packages = outermost(
        [each for each in names if is_candidate(each.partition(".")[0])]
        or [each for each in names if each[0] != "_"]
    )
    if not packages and not packages_are_named:
        raise ApicompatError(f"{name} {found.version} installs no public package; pass --package")
    return Release(folder, str(python_in(folder)), sites[0], found.version, packages)
