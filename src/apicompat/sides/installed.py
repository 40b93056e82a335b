"""A wheel or a published release, in an environment of its own."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from apicompat.errors import ApicompatError
from apicompat.model.paths import within
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.interpreter import python_in
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.installing.choice import choose_installer
from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.installer import Installer
from apicompat.sides.installing.options import ReleaseOptions, refuse_adding
from apicompat.sides.installing.sharing import install_sharing
from apicompat.sides.installing.steering import WantedRelease, install_alone
from apicompat.sides.kept_folders import filled_folder, forget, kept_folder
from apicompat.sides.wheel_packages import is_namesake, wheel_packages


@dataclass(frozen=True)
class InstalledRelease:
    library: WantedRelease
    distribution: Distribution
    environment: VirtualEnvironment

    def packages(self, named: Sequence[str]) -> list[str]:
        files = self.distribution.files or ()
        return wheel_packages(self.library.name, files, self.environment.site, named)

    def is_minor(self, package: str, packages: Sequence[str]) -> bool:
        """Such as a server that comes with a library, and needs an extra."""
        if is_namesake(package, self.library.name):
            return False
        return self._size_of(package) < max(map(self._size_of, packages))

    def _size_of(self, package: str) -> int:
        size = 0
        for file in self.distribution.files or ():
            if within(".".join(file.parts), package):
                size += file.size or 1
        return size

    def dependencies(self) -> dict[str, str]:
        versions = self.environment.versions()
        versions.pop(canonicalize_name(self.library.name), None)
        return versions


@contextlib.contextmanager
def installed(
    side: Wheel | PublishedRelease,
    options: ReleaseOptions,
    wanted: Mapping[str, str],
    installer: Installer,
    config: Config,
    progress: Progress,
) -> Iterator[InstalledRelease]:
    """Its dependencies get the `wanted` versions where they can.

    Only a published release, which never changes, is kept for the next run.
    """
    library = _library_of(side)
    refuse_adding(library.name, options)
    kept_as = None
    adds_a_file = any(Requirement(each).url for each in options.additions)
    if config.cache and not library.is_file and not adds_a_file:
        python = os.path.realpath(installer.python.path)
        inputs = (python, installer.key(), options.additions, options.exclude_newer, wanted)
        kept_as = kept_folder("releases", side.name, *inputs)
        if python_in(kept_as) is None:  # the interpreter that it was made from has gone
            forget(kept_as)

    def fill(folder: Path) -> None:
        if wanted:
            progress.note(f"installing {side.name} again, with the other side's dependencies")
        else:
            sources = f"{installer.name}, from {installer.sources_of(library.name)}"
            progress.note(f"installing {side.name} into a separate environment ({sources})")
        install_sharing(library, options, wanted, installer, installer.create(folder))

    with filled_folder(kept_as, fill) as folder:
        release = _describe(library, VirtualEnvironment(folder, installer.python.version))
        _refuse_another_version(side, release)
        yield release


def latest_version(name: str, below: str | None, config: Config, progress: Progress) -> str:
    """The version that the user's installer picks, so that its settings for the index hold."""
    library = WantedRelease(name, str(_parsed(f"{name}<{below}" if below else name)))
    installer = choose_installer(config, progress)

    def fill(folder: Path) -> None:
        install_alone(library, installer, installer.create(folder))

    with filled_folder(None, fill) as folder:
        environment = VirtualEnvironment(folder, installer.python.version)
        return _describe(library, environment).distribution.version


def _library_of(side: Wheel | PublishedRelease) -> WantedRelease:
    if isinstance(side, Wheel):
        return WantedRelease(side.distribution, os.path.abspath(side.file), is_file=True)
    return WantedRelease(side.distribution, side.name, frozenset(_parsed(side.name).extras))


def _parsed(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise ApicompatError(f"{text!r} is not a distribution's name and version") from None


def _describe(library: WantedRelease, environment: VirtualEnvironment) -> InstalledRelease:
    distribution = environment.distribution(library.name)
    if distribution is None:
        raise ApicompatError(
            f"{library.name} is missing from {environment.folder}; delete that folder and try again"
        )
    return InstalledRelease(library, distribution, environment)


def _refuse_another_version(side: Wheel | PublishedRelease, release: InstalledRelease) -> None:
    """An override in uv's settings would make both sides the same."""
    if isinstance(side, Wheel):
        is_right = release.distribution.read_text("direct_url.json") is not None
    else:
        bounds = Requirement(side.name).specifier
        is_right = bounds.contains(release.distribution.version, prereleases=True)
    if not is_right:
        raise ApicompatError(
            f"asked for {side.name}, the installer gave version {release.distribution.version}; "
            f"remove the override of {side.distribution} from its settings"
        )
