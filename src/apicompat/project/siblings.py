"""The other members of its workspace that a project requires."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import NamedTuple

from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, config_at
from apicompat.project.packages import search_paths
from apicompat.project.pyproject import declared_name, normalized
from apicompat.project.requirements import Dependency, required_dependencies
from apicompat.project.workspace import member_folders
from apicompat.system.errors import ApicompatError


class Needs(NamedTuple):
    """A sibling that isn't installed is imported from its source, so its own needs count."""

    dependencies: list[Dependency]  # other than siblings
    sibling_paths: list[Path]


def needs_of(config: Config) -> Needs:
    pending = required_dependencies(config)
    if config.workspace is None or not (pending or config.setup):
        return Needs(pending, [])
    folders = [config.workspace.root, *member_folders(config.workspace)]
    unvisited = dict(_by_name(tuple(folders)))
    names = set(unvisited)
    needs = Needs([], [])
    if config.setup:  # it may be the root's, and name the root's own package
        needs.sibling_paths.extend(search_paths(config_at(config.workspace.root, Flags())))
    for dependency in pending:  # which grows
        if dependency.name not in names:
            needs.dependencies.append(dependency)
        elif not dependency.marker and (sibling := unvisited.pop(dependency.name, None)):
            needs.sibling_paths.extend(search_paths(sibling))
            pending += required_dependencies(sibling)
    return needs


@functools.lru_cache(maxsize=1)  # each member asks, for each of its packages
def _by_name(folders: tuple[Path, ...]) -> dict[str, Config]:
    configs = {}
    for folder in folders:
        try:
            config = config_at(folder, Flags())
        except ApicompatError:
            continue  # its own run tells of that
        configs[normalized(declared_name(config.pyproject))] = config
    return configs
