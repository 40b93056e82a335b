"""Installing a library so that each name comes from its own index.

An installer takes one set of indexes and one date for all names. So the library, and each of its
dependencies that belongs to a certain index, is installed alone, and the rest in one run.
"""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.installer import Installer, Order
from apicompat.sides.installing.options import ReleaseOptions
from apicompat.sides.installing.process import InstallError

_ALONE = ("--no-deps",)


@dataclass(frozen=True)
class WantedRelease:
    name: str
    requirement: str  # or the path of its wheel
    extras: frozenset[str] = frozenset()
    is_file: bool = False


def install_alone(
    library: WantedRelease,
    installer: Installer,
    environment: VirtualEnvironment,
    date: str | None = None,
) -> None:
    order = Order([library.requirement], _ALONE, exclude_newer=date)
    if library.is_file or not _install_from_its_index(library.name, order, installer, environment):
        installer.install(order, environment)


def install_library(
    library: WantedRelease,
    options: ReleaseOptions,
    versions: Mapping[str, str],
    installer: Installer,
    environment: VirtualEnvironment,
) -> None:
    """With its dependencies, which get these versions. The date is for them alone."""
    if not installer.needs_steering and not options.exclude_newer:
        order = Order([library.requirement, *options.additions], versions=versions)
        installer.install(order, environment)
        return
    name = canonicalize_name(library.name)
    if name not in environment.versions():
        try:
            install_alone(library, installer, environment)
        except InstallError as error:
            if not (error.is_from_a_build and options.exclude_newer):
                raise
            # What builds it is a dependency too.
            install_alone(library, installer, environment, options.exclude_newer)
    itself = Requirement(name)
    itself.extras = set(library.extras)
    additions = [
        each for each in map(Requirement, options.additions) if environment.needs(each, set())
    ]
    order = Order((), exclude_newer=options.exclude_newer, versions=versions)
    _Steering(name, order, installer, environment).install([itself, *additions])


def _install_from_its_index(
    name: str, order: Order, installer: Installer, environment: VirtualEnvironment
) -> bool:
    """False if it has none of its own."""
    if index := installer.settings.pinned_index(name):
        installer.install(dataclasses.replace(order, only_from=index), environment)
        return True
    return installer.install_if_preferred(order.requirements[0], order, environment)


class _Steering:
    def __init__(
        self, library: str, order: Order, installer: Installer, environment: VirtualEnvironment
    ) -> None:
        self._library = library
        self._order = order
        self._installer = installer
        self._environment = environment
        self._bounds: dict[str, Requirement] = {}  # all that is asked of each name so far
        self._steered = {library}

    def install(self, requirements: list[Requirement]) -> None:
        while requirements:
            if rest := self._install_steered(requirements):
                self._install_together(rest)
            requirements = self._strays()

    def _install_steered(self, requirements: list[Requirement]) -> list[str]:
        """Returns what is left for the installer."""
        waiting = deque(requirements)
        seen, rest = set(), []
        while waiting:
            requirement = waiting.popleft()
            if str(requirement) in seen:
                continue
            seen.add(str(requirement))
            if self._steer(requirement):
                waiting += self._environment.requirements_of(requirement.name, requirement.extras)
            else:
                rest.append(str(requirement))
        return rest

    def _steer(self, requirement: Requirement) -> bool:
        name = canonicalize_name(requirement.name)
        if name == self._library:
            return True
        settings = self._installer.settings
        if requirement.url or not (settings.pinned_index(name) or settings.is_ordered):
            return False
        bounds = self._bounds.setdefault(name, Requirement(name))
        bounds.specifier &= requirement.specifier
        order = dataclasses.replace(self._order, requirements=[str(bounds)], options=_ALONE)
        if not _install_from_its_index(name, order, self._installer, self._environment):
            return False
        self._steered.add(name)
        return True

    def _install_together(self, requirements: list[str]) -> None:
        installed = self._environment.versions()
        settled = {name: installed[name] for name in self._steered & installed.keys()}
        versions = {**self._order.versions, **settled}
        order = dataclasses.replace(self._order, requirements=requirements, versions=versions)
        self._installer.install(order, self._environment)

    def _strays(self) -> list[Requirement]:
        """Pinned names that another dependency has brought in. They are replaced, unimported."""
        strays = []
        for name in self._environment.versions():
            index = self._installer.settings.pinned_index(name)
            if index is None or name in self._steered or self._came_by_url(name):
                continue
            self._steered.add(name)
            options = [*_ALONE, "--force-reinstall"]
            stray = f"{name}{self._environment.bounds_on(name)}"
            order = dataclasses.replace(
                self._order, requirements=[stray], options=options, only_from=index
            )
            self._installer.install(order, self._environment)
            strays += self._environment.requirements_of(name, set())
        return strays

    def _came_by_url(self, name: str) -> bool:
        distribution = self._environment.distribution(name)
        return bool(distribution and distribution.read_text("direct_url.json"))
