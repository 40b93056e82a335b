"""Importing a release that has been installed."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.sides.descriptions import PublishedRelease, Wheel
from apicompat.sides.installed import InstalledRelease
from apicompat.sides.live.process import MissingModuleError
from apicompat.sides.live.results import Result
from apicompat.sides.live.snapshot import Snapshot, take_snapshot
from apicompat.sides.shipped_packages import MYPYC_HELPER

_AROUND_THE_REASON = re.compile(r"^importing \S+ failed: |; for the full error.*")


class ImportFailure(ApicompatError):
    """A package of a release can't be read."""


@dataclass(frozen=True)
class ReadRelease:
    side: Wheel | PublishedRelease
    version: str
    site: Path
    dependencies: Mapping[str, str]
    snapshot: Snapshot
    unimported: Mapping[str, str]  # the error of each minor package that lacks a dependency

    @property
    def packages(self) -> list[str]:
        return [result.package for result in self.snapshot.results]

    @property
    def skipped(self) -> dict[str, str]:
        return {**self.snapshot.skipped, **self.skipped_packages}

    @property
    def skipped_packages(self) -> dict[str, str]:
        return {name: _AROUND_THE_REASON.sub("", error) for name, error in self.unimported.items()}


def import_release(
    side: Wheel | PublishedRelease,
    release: InstalledRelease,
    packages: Sequence[str],
    config: Config,
    progress: Progress,
) -> ReadRelease:
    isolated = _isolated(config, release)
    skip_any = not config.no_skip
    results: list[Result] = []
    unimported = {}
    for package in packages:
        try:
            snapshot = take_snapshot(
                isolated, [package], progress, skip_any=skip_any, isolated=True
            )
        except MissingModuleError as error:
            if config.no_skip or config.packages or not release.is_minor(package, packages):
                raise ImportFailure(error) from None
            unimported[package] = str(error)
        except ApicompatError as error:
            raise ImportFailure(error) from None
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
