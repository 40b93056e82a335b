"""OLD and NEW, loaded and ready to compare."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from apicompat.golden.store import ParsedGoldens
from apicompat.project.config import Config
from apicompat.project.packages import PackageChoice
from apicompat.sides.descriptions import ProjectFolder, PublishedRelease, SideDescription, Wheel
from apicompat.sides.left_out import leave_out, with_deleted_modules
from apicompat.sides.loading import Side, load_side, release_side
from apicompat.system.progress import Progress


def load_pair(
    old: SideDescription, new: SideDescription, config: Config, progress: Progress
) -> tuple[Side, Side]:
    """Both sides, less what is excluded and what either could not import."""

    def choose(packages: Sequence[str]) -> Sequence[str]:
        return config.packages or packages

    before, after = _load_both(old, new, choose, config, progress)
    old_api = with_deleted_modules(before.api, after.api)
    new_api = leave_out(old_api, after.api, config.exclude)
    return (
        dataclasses.replace(before, build_api=lambda: old_api),
        dataclasses.replace(after, build_api=lambda: new_api),
    )


def _load_both(
    old: SideDescription,
    new: SideDescription,
    choose: PackageChoice,
    config: Config,
    progress: Progress,
) -> tuple[Side, Side]:
    """A release gets the other side's versions of the dependencies that they share."""
    if isinstance(old, Wheel | PublishedRelease) and isinstance(new, Wheel | PublishedRelease):
        from apicompat.sides.releases import read_pair

        before, after = read_pair(old, new, choose, config, progress)
        return release_side(before), release_side(after)

    parsed: ParsedGoldens = {}

    def load(side: SideDescription, other: SideDescription) -> Side:
        if isinstance(side, Wheel | PublishedRelease) and isinstance(other, ProjectFolder):
            from apicompat.sides.releases import read_beside_project

            project = _config_of(other, config)
            return release_side(read_beside_project(side, project, choose, config, progress))
        return load_side(side, choose, config, progress, parsed)

    return load(old, new), load(new, old)


def _config_of(project: ProjectFolder, config: Config) -> Config:
    """The one that says which interpreter imports it."""
    from apicompat.project.config_loading import Flags, config_at

    if "python" in config.from_flags:
        return config
    return config_at(project.path.resolve(), Flags())
