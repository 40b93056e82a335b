"""The files of a library's callers: those below some paths, and those of dependents on an index."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from apicompat.git.repository import ignored_paths
from apicompat.project.checkout import Checkout
from apicompat.project.layout import could_be_library, walk
from apicompat.project.metadata import project_table, requirements_in
from apicompat.project.metadata_files import files_in, normalized
from apicompat.sides.kinds import PublishedRelease
from apicompat.sides.side_files import unpack_sdist
from apicompat.system.errors import ApicompatError
from apicompat.system.files import is_environment, shown
from apicompat.system.progress import Progress

if TYPE_CHECKING:
    from apicompat.install.installer import Installer

_SUFFIXES = (".py", ".pyi", ".pyw", ".ipynb")
_NEVER_ENTERED = ".git .hg .ipynb_checkpoints __pycache__ node_modules site-packages".split()


class Dependent(NamedTuple):
    name: str
    version: str
    folder: Path
    files: Sequence[Path]
    requirements: Sequence[Requirement]

    @property
    def label(self) -> str:
        return f"{self.name}=={self.version}"


def fetch_dependents(
    folder: Path, checkout: Checkout, progress: Progress, are_required: bool = True
) -> tuple[list[Dependent], dict[str, str]]:
    """Into this folder. Also the reason for each that can't be had. One at least is required."""
    from apicompat.install.installer import Installer

    installer = Installer(checkout, progress)
    dependents, failures = [], {}
    for number, text in enumerate(dict.fromkeys(checkout.settings.dependents)):
        try:
            dependents.append(_fetch(Requirement(text), folder / str(number), installer))
        except (ApicompatError, InvalidRequirement) as error:
            failures[text] = str(error).splitlines()[0]
    if are_required and not dependents:
        name, reason = next(iter(failures.items()))
        raise ApicompatError(f"no dependent could be read; {name}: {reason}")
    return dependents, {name: f"it can't be read: {why}" for name, why in failures.items()}


def _fetch(wanted: Requirement, folder: Path, installer: Installer) -> Dependent:
    """Its wheel has just what it ships. Without one for this Python, its sdist is read."""
    from apicompat.install.uv import InstallError

    name, version = normalized(wanted.name), installer.latest_version(wanted)
    try:
        installer.unpack_wheel(name, version, folder)
    except InstallError:
        top = unpack_sdist(PublishedRelease(name, version), installer, folder)
        if top is None:
            raise
        folder = top
        places = [each for each in top.iterdir() if could_be_library(each.name.removesuffix(".py"))]
        lines = PathDistribution(top).requires or requirements_in(project_table(files_in(top)))[""]
    else:
        places = list(folder.iterdir())
        lines = PathDistribution(next(folder.glob("*.dist-info"))).requires or []
    found = [each for place in sorted(places) for each in (place, *sorted(place.rglob("*")))]
    files = [each for each in found if each.suffix in (".py", ".pyi") and each.is_file()]
    files = [each for each in files if each.parent != folder / "bin"]  # made for its entry points
    if not files:
        raise ApicompatError(f"{name} {version} has no Python files")
    return Dependent(name, version, folder, files, list(parsed_requirements(lines)))


def parsed_requirements(lines: Sequence[str]) -> Iterator[Requirement]:
    """Less those that no installer would take."""
    for line in lines:
        try:
            yield Requirement(line.partition(" #")[0])
        except InvalidRequirement:
            continue


def find_sources(paths: Sequence[Path]) -> tuple[list[Path], dict[str, str]]:
    """The files, and the reason for each folder that couldn't be listed.

    What is named is always taken. Below it, environments and git-ignored files are not.
    """
    by_real_path: dict[str, Path] = {}
    errors: list[OSError] = []
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"{shown(path)} doesn't exist")
        files = [path]
        if path.is_dir():
            files = list(_files_below(path, errors))
        for file in files:
            by_real_path.setdefault(os.path.realpath(file), file)
    if not by_real_path:
        raise ApicompatError(f"no Python files in {', '.join(map(shown, paths))}")
    unreadable = {shown(error.filename): str(error.strerror) for error in errors}
    return list(by_real_path.values()), unreadable


def _files_below(top: Path, errors: list[OSError]) -> Iterator[Path]:
    ignored = ignored_paths(top)

    def is_entered(folder: Path) -> bool:
        return not (folder.name in _NEVER_ENTERED or folder in ignored or is_environment(folder))

    for folder, names in walk(top, is_entered, errors.append):
        files = (folder / name for name in names if name.endswith(_SUFFIXES))
        yield from (file for file in files if file not in ignored and file.is_file())
