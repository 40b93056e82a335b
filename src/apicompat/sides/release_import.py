"""Importing a release that has been installed."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import PackagePath, PathDistribution
from pathlib import Path

from apicompat.model.paths import within
from apicompat.probe.result import Skip
from apicompat.project.config import Config
from apicompat.project.environment import Environment
from apicompat.project.layout import MYPYC_HELPER
from apicompat.project.metadata import installed_metadata, under_main_package
from apicompat.project.metadata_files import normalized
from apicompat.project.packages import PackageChoice, outermost
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.live.cache import open_cache
from apicompat.sides.live.copies import Copy
from apicompat.sides.live.process import MissingModuleError
from apicompat.sides.live.results import Result
from apicompat.sides.live.snapshot import Snapshot, take_snapshot
from apicompat.sides.wheel_packages import is_namesake, wheel_packages
from apicompat.system.errors import ApicompatError
from apicompat.system.progress import Progress


@dataclass(frozen=True)
class ReadRelease:
    side: Wheel | PublishedRelease
    version: str
    site: Path  # where its files lay
    dependencies: Mapping[str, str]
    snapshot: Snapshot
    unimported: Mapping[str, MissingModuleError]  # for each minor package that lacks a dependency

    @property
    def packages(self) -> list[str]:
        return [result.package for result in self.snapshot.results]

    @property
    def skips(self) -> list[Skip]:
        return [*self.snapshot.skips.values(), *(each.cause for each in self.unimported.values())]

    @property
    def skipped_packages(self) -> dict[str, str]:
        return {name: error.cause.reason for name, error in self.unimported.items()}


def import_release(
    side: Wheel | PublishedRelease,
    environment: Environment,
    scratch: Path,
    choose: PackageChoice,
    named: Sequence[str],
    config: Config,
    progress: Progress,
) -> ReadRelease:
    """The environment lies in `scratch`. `named` packages may be chosen, if it has them."""
    name = normalized(side.distribution)
    distribution = PathDistribution(environment.records()[name].folder)
    files = distribution.files or []
    packages = outermost(choose(wheel_packages(name, files, environment.site, named)))
    if not packages:
        raise ApicompatError(f"{side.name} installs no public package; pass --package")
    isolated = dataclasses.replace(  # nothing of the current project may stand in for the release
        config,
        root=scratch,
        python=environment.python,
        search_paths=(),
        exclude=(*config.exclude, f"*{MYPYC_HELPER}"),
    )
    content = environment.content(name) if open_cache(config.cache) else None
    copy = Copy(scratch, content, f"where {side.name} is installed")
    skip_any = not config.no_skip
    metadata = under_main_package(installed_metadata(distribution), packages)
    results: list[Result] = []
    unimported = {}
    for package in packages:
        try:
            snapshot = take_snapshot(
                isolated, [package], progress, metadata, copy, skip_any=skip_any, isolated=True
            )
        except MissingModuleError as error:
            if config.no_skip or config.packages or not _is_minor(package, packages, name, files):
                raise
            unimported[package] = error
        else:
            results += snapshot.results
    return ReadRelease(
        side=side,
        version=distribution.version,
        site=environment.site,
        dependencies={each: text for each, text in environment.versions().items() if each != name},
        snapshot=Snapshot(isolated, results, skip_any),
        unimported=unimported,
    )


def _is_minor(
    package: str, packages: Sequence[str], distribution: str, files: Sequence[PackagePath]
) -> bool:
    """Such as a server that comes with a library, and needs an extra."""

    def size_of(name: str) -> int:
        return sum(file.size or 1 for file in files if within(".".join(file.parts), name))

    return not is_namesake(package, distribution) and size_of(package) < max(map(size_of, packages))
