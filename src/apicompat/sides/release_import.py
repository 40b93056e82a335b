"""Importing a release that has been installed."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.probe.result import Skip
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.layout import MYPYC_HELPER
from apicompat.project.metadata import installed_metadata, under_main_package
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.installed import InstalledRelease
from apicompat.sides.live.process import MissingModuleError
from apicompat.sides.live.results import Result
from apicompat.sides.live.snapshot import Snapshot, take_snapshot


@dataclass(frozen=True)
class ReadRelease:
    side: Wheel | PublishedRelease
    version: str
    site: Path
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
    release: InstalledRelease,
    packages: Sequence[str],
    config: Config,
    progress: Progress,
) -> ReadRelease:
    isolated = _isolated(config, release)
    skip_any = not config.no_skip
    metadata = under_main_package(installed_metadata(release.distribution), packages)
    results: list[Result] = []
    unimported = {}
    for package in packages:
        try:
            snapshot = take_snapshot(
                isolated, [package], progress, metadata, skip_any=skip_any, isolated=True
            )
        except MissingModuleError as error:
            if config.no_skip or config.packages or not release.is_minor(package, packages):
                raise
            unimported[package] = error
        else:
            results += snapshot.results
    return ReadRelease(
        side=side,
        version=release.distribution.version,
        site=release.environment.site,
        dependencies=release.dependencies(),
        snapshot=Snapshot(isolated, results, skip_any),
        unimported=unimported,
    )


def _isolated(config: Config, release: InstalledRelease) -> Config:
    """Nothing of the current project may stand in for the release."""
    folder = release.environment.folder
    return dataclasses.replace(
        config,
        root=folder,
        python=release.environment.python,
        search_paths=(),
        exclude=(*config.exclude, f"*{MYPYC_HELPER}"),
        cache=config.cache and folder / "apicompat-cache",
    )
