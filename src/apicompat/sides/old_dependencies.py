"""What an old commit needs that the project's environment no longer has."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from apicompat.git import history
from apicompat.git.copies import export_commit
from apicompat.project.config import Config
from apicompat.project.dependencies import missing_dependencies, needs_of
from apicompat.project.environment import Dependency, Environment, InstallRecord
from apicompat.project.interpreter import find_python
from apicompat.project.metadata import required_dependencies
from apicompat.project.metadata_files import METADATA_FILES, normalized
from apicompat.project.past import PastProject
from apicompat.project.tables import lookup
from apicompat.system.progress import Progress


class Additions(NamedTuple):
    paths: Sequence[Path] = ()  # searched before the environment
    content: str = ""  # a digest of what has been installed there


def asked_for(
    past: PastProject, then: Config, scratch: Path, today: Config, progress: Progress
) -> Additions:
    """What `--with` names."""
    if not today.with_requirements:
        return Additions()
    return _installed([], _local_names(past, then), scratch / "with", today, progress)


def dropped_since(
    past: PastProject, then: Config, scratch: Path, today: Config, progress: Progress
) -> Additions | None:
    """Its siblings as they were, and the dependencies that are missing or too new. None if none."""
    siblings: Sequence[Path] = []
    dependencies = required_dependencies(then)
    if dependencies and (workspace := past.workspace):
        whole, top = scratch / "whole", past.revision.top
        whole.mkdir(exist_ok=True)
        export_commit(past.revision, top, whole)
        root = whole / history.path_in_repository(top, workspace.root)
        as_it_was = dataclasses.replace(then, workspace=workspace._replace(root=root))
        dependencies, siblings = needs_of(as_it_was)
    records = Environment(find_python(today)).records()
    wanted = missing_dependencies(dependencies, then)
    wanted += [each for each in dependencies if _is_outgrown(each, records.get(each.name))]
    local = _local_names(past, then) if wanted or today.with_requirements else set()
    from_an_index = [each for each in wanted if each.name not in local and "@" not in each.bounds]
    if not from_an_index and not siblings:
        return None
    if from_an_index:
        names = ", ".join(each.name + each.bounds for each in from_an_index)
        progress.note(f"installing {names} for {past.revision.name}, into a separate environment")
    installed = Additions()
    if from_an_index or today.with_requirements:
        installed = _installed(from_an_index, local, scratch / "dropped", today, progress)
    return Additions([*siblings, *installed.paths], installed.content)


def _is_outgrown(dependency: Dependency, record: InstallRecord | None) -> bool:
    with contextlib.suppress(ValueError):  # its bounds, or the version, are not well formed
        if record and not dependency.marker:
            bounds = Requirement(dependency.name + dependency.bounds).specifier
            return not bounds.contains(record.version, prereleases=True)
    return False


def _local_names(past: PastProject, then: Config) -> set[str]:
    """Those that came from the repository or a URL. An index can have only a namesake of one."""
    files = history.find_files(past.revision, METADATA_FILES)
    names = {past.files_in(file.parent).name for file in files}
    for pyproject in (then.pyproject, past.workspace.pyproject if past.workspace else {}):
        sources = lookup(pyproject, "tool", "uv", "sources")
        if isinstance(sources, dict):
            names.update(name for name, source in sources.items() if not lookup(source, "index"))
    return set(map(normalized, filter(None, names)))


def _installed(
    dependencies: Sequence[Dependency],
    local: set[str],
    folder: Path,
    today: Config,
    progress: Progress,
) -> Additions:
    """What they require in turn gets the versions that the project's environment has."""
    from apicompat.install.installer import Installer, Order
    from apicompat.install.options import release_options

    installer = Installer(today, progress)
    options = release_options(today)
    requirements = [*(each.name + each.bounds for each in dependencies), *options.additions]
    without = local - {normalized(Requirement(each).name) for each in options.additions}
    preferred = Environment(installer.python).versions_from_an_index()
    order = Order(requirements, "", options.exclude_newer, preferred, without)
    environment = installer.install(order, folder)
    return Additions([environment.site], environment.content())
