"""A wheel or a published release, in an environment of its own."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from filelock import FileLock

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python, python_in
from apicompat.project.layout import could_be_library
from apicompat.project.packages import outermost
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.installer import install
from apicompat.sides.live.cache import digest

_COMPLETE = "apicompat-installed"
_INDEX_VARIABLE = re.compile(r"(PIP|UV)_.*(INDEX|LINKS)")


@dataclass(frozen=True)
class InstalledRelease:
    label: str
    version: str
    environment: Path
    python: str
    site: Path
    files: Sequence[PurePath]  # relative to `site`

    def public_packages(self) -> list[str]:
        names = _import_names(self.files)
        public = list(filter(could_be_library, names))
        if not public:  # a library may really be called `tools`
            public = [name for name in names if not name.startswith("_")]
        if not public:
            raise ApicompatError(f"{self.label} installs no public package; pass --package")
        return outermost(public)


def _import_names(files: Iterable[PurePath]) -> list[str]:
    """Each top-level module, and each folder that holds a module, bar private subpackages."""
    names = set()
    for file in files:
        if file.suffix in (".py", ".so", ".pyd"):
            names.add(".".join(file.parent.parts) or file.name.partition(".")[0])
    return [
        name for name in names if all(map(str.isidentifier, name.split("."))) and "._" not in name
    ]


@contextlib.contextmanager
def installed(
    side: Wheel | PublishedRelease, config: Config, progress: Progress
) -> Iterator[InstalledRelease]:
    """Only a published release, which never changes, is kept for the next run."""
    python = find_python(config)
    with contextlib.ExitStack() as stack:
        environment = None
        if isinstance(side, Wheel):
            name = str(side.file)
            requirement = os.path.abspath(side.file)
            distribution = side.file.name.partition("-")[0]
        else:
            name = requirement = side.requirement
            distribution = side.distribution
            if config.cache:
                environment = _lock_kept_environment(requirement, python, stack)
        if environment is None:
            scratch = tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True)
            environment = Path(stack.enter_context(scratch), "env")
        if not _is_complete(environment):
            progress.note(f"installing {name} into a separate environment")
            shutil.rmtree(environment, ignore_errors=True)
            install(requirement, python, environment, progress)
            (environment / _COMPLETE).touch()
        yield _describe(distribution, environment)


def _is_complete(environment: Path) -> bool:
    return (environment / _COMPLETE).exists() and python_in(environment) is not None


def _lock_kept_environment(
    requirement: str, python: str, stack: contextlib.ExitStack
) -> Path | None:
    """Its folder in the user's cache, or None if that can't be written."""
    # Another index may serve another file under the same name.
    indexes = sorted(item for item in os.environ.items() if _INDEX_VARIABLE.match(item[0]))
    key = digest([os.fsencode(f"{requirement} {os.path.realpath(python)} {indexes}")])[:12]
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", requirement)
    folder = _user_cache() / "apicompat" / "releases" / f"{readable}-{key}"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(f"{folder}.lock"))
    except OSError:
        return None
    return folder


def _user_cache() -> Path:
    if folder := os.environ.get("XDG_CACHE_HOME"):
        return Path(folder)
    if sys.platform == "win32" and os.environ.get("LOCALAPPDATA"):
        return Path(os.environ["LOCALAPPDATA"])
    return Path.home() / ".cache"


def _describe(name: str, environment: Path) -> InstalledRelease:
    sites = [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]
    distributions = list(importlib.metadata.distributions(name=name, path=list(map(str, sites))))
    if not distributions:
        raise ApicompatError(
            f"{name} is missing from {environment}; delete that folder and try again"
        )
    distribution = distributions[0]
    return InstalledRelease(
        label=f"{name} {distribution.version}",
        version=distribution.version,
        environment=environment,
        python=str(python_in(environment)),
        site=sites[0],
        files=distribution.files or (),
    )
