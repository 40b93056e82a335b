"""A wheel or a published release, in an environment of its own."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from apicompat.errors import ApicompatError
from apicompat.model.paths import within
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python, python_in
from apicompat.project.layout import could_be_library
from apicompat.project.packages import outermost
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.installer import install
from apicompat.sides.kept_folders import filled_folder, forget, kept_folder

_INDEX_VARIABLE = re.compile(r"(PIP|UV)_.*(INDEX|LINKS)")


@dataclass(frozen=True)
class InstalledRelease:
    version: str
    environment: Path
    python: str
    site: Path
    files: Sequence[PurePath]  # relative to `site`

    def packages(self, named: Sequence[str]) -> list[str]:
        """Its public ones, and those of the named ones that it has."""
        names = _import_names(self.files)
        public = list(filter(could_be_library, names))
        if not public:  # a library may really be called `tools`
            public = [name for name in names if not name.startswith("_")]
        held = [package for package in named if any(within(name, package) for name in names)]
        return sorted({*outermost(public), *held})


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
    requirement = os.path.abspath(side.file) if isinstance(side, Wheel) else side.name
    kept_as = None
    if config.cache and isinstance(side, PublishedRelease):
        # Another index may serve another file under the same name.
        indexes = sorted(item for item in os.environ.items() if _INDEX_VARIABLE.match(item[0]))
        kept_as = kept_folder("releases", requirement, os.path.realpath(python), indexes)
        if python_in(kept_as) is None:  # the interpreter that it was made from has gone
            forget(kept_as)

    def fill(environment: Path) -> None:
        progress.note(f"installing {side.name} into a separate environment")
        install(requirement, python, environment, progress)

    with filled_folder(kept_as, fill) as environment:
        yield _describe(side.distribution, environment)


def latest_version(name: str, below: str | None, config: Config, progress: Progress) -> str:
    """The version that the user's installer picks, so that its settings for the index hold."""
    requirement = f"{name}<{below}" if below else name

    def fill(environment: Path) -> None:
        install(requirement, find_python(config), environment, progress, ["--no-deps"])

    with filled_folder(None, fill) as environment:
        return _describe(name, environment).version


def _describe(name: str, environment: Path) -> InstalledRelease:
    sites = [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]
    distributions = list(importlib.metadata.distributions(name=name, path=list(map(str, sites))))
    if not distributions:
        raise ApicompatError(
            f"{name} is missing from {environment}; delete that folder and try again"
        )
    distribution = distributions[0]
    return InstalledRelease(
        version=distribution.version,
        environment=environment,
        python=str(python_in(environment)),
        site=sites[0],
        files=distribution.files or (),
    )
