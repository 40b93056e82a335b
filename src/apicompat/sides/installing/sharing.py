"""Giving a library the other side's versions of its dependencies, as far as it can have them."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from apicompat.sides.installing.environment import VirtualEnvironment
from apicompat.sides.installing.installer import Installer
from apicompat.sides.installing.options import ReleaseOptions
from apicompat.sides.installing.process import InstallError
from apicompat.sides.installing.steering import WantedRelease, install_library


def wanted_versions(
    library: WantedRelease,
    options: ReleaseOptions,
    environment: VirtualEnvironment,
    others: Mapping[str, str],
) -> dict[str, str]:
    """Those of `others` that are worth a try, direct dependencies first; none if it has them."""
    installed = environment.versions()
    direct = environment.requirements_of(library.name, set(library.extras))
    direct += map(Requirement, options.additions)
    names = [*(canonicalize_name(each.name) for each in direct), *sorted(installed)]
    wanted = {}
    for name in names:
        if name in installed and name in others and name != canonicalize_name(library.name):
            bounds = [each for each in direct if canonicalize_name(each.name) == name]
            if _is_allowed(others[name], bounds):
                wanted[name] = others[name]
    if wanted.items() <= installed.items():
        return {}
    return wanted


def _is_allowed(version: str, requirements: list[Requirement]) -> bool:
    try:
        parsed = Version(version)
    except InvalidVersion:
        return False
    return all(each.specifier.contains(parsed, True) and not each.url for each in requirements)


def install_sharing(
    library: WantedRelease,
    options: ReleaseOptions,
    wanted: Mapping[str, str],
    installer: Installer,
    environment: VirtualEnvironment,
) -> None:
    """One version that it can't have doesn't cost it the others."""

    def install(versions: Mapping[str, str]) -> None:
        install_library(library, options, versions, installer, environment)

    if wanted:
        with contextlib.suppress(InstallError):
            return install(wanted)
    install({})
    granted: dict[str, str] = {}
    for name, version in wanted.items():
        with contextlib.suppress(InstallError):
            if environment.versions().get(name) != version:
                install({**granted, name: version})
            granted[name] = version
    if wanted and installer.needs_steering:  # it installs in steps, so a failure can leave a mix
        install(granted)
