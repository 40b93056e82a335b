"""What a project requires: from its workspace, and from its interpreter's environment."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, config_at
from apicompat.project.environment import Dependency, Environment
from apicompat.project.interpreter import find_python, is_own_python
from apicompat.project.metadata import required_dependencies
from apicompat.project.metadata_files import declared_name, normalized
from apicompat.project.packages import search_paths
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


def require_dependencies(dependencies: Sequence[Dependency], config: Config) -> None:
    """With the wrong interpreter, most of a package may fail to import, and would look optional."""
    if missing := missing_dependencies(dependencies, config):
        raise ApicompatError(_message(missing, find_python(config), config))


def missing_dependencies(dependencies: Sequence[Dependency], config: Config) -> list[Dependency]:
    environment = Environment(find_python(config))
    required = [each for each in dependencies if "extra" not in each.marker]
    return environment.lacking(required, search_paths(config), config.timeout)


def _message(missing: Sequence[Dependency], python: str, config: Config) -> str:
    project = declared_name(config.pyproject) or "the project"
    names = ", ".join(dict.fromkeys(each.name for each in missing))
    problem = f"{python} lacks {names}, which {project} requires"
    if missing[0].is_as_installed:
        return f"{problem}, going by its last install there; install it again"
    if is_own_python(python, config):
        return (
            f"{problem}; that is apicompat's own interpreter, since no other was found: activate "
            "the project's environment, or name it with --python"
        )
    return f"{problem}; install the project's dependencies there, or name another with --python"
