"""What a project requires: from its workspace, and from its interpreter's environment."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.project.checkout import Checkout, checkout_at
from apicompat.project.environment import Dependency, Environment
from apicompat.project.interpreter import find_python, is_own_python
from apicompat.project.metadata import required_dependencies
from apicompat.project.metadata_files import declared_name, normalized
from apicompat.project.packages import search_paths
from apicompat.project.tables import lookup, table_at
from apicompat.project.workspace import member_folders
from apicompat.system.errors import ApicompatError


class Needs(NamedTuple):
    """A sibling that isn't installed is imported from its source, so its own needs count."""

    dependencies: list[Dependency]  # other than siblings
    sibling_paths: list[Path]


def needs_of(checkout: Checkout) -> Needs:
    pending = required_dependencies(checkout)
    if checkout.workspace is None or not (pending or checkout.settings.setup):
        return Needs(pending, [])
    folders = [checkout.workspace.root, *member_folders(checkout.workspace)]
    unvisited = dict(_by_name(tuple(folders)))
    names = set(unvisited)
    needs = Needs([], [])
    if checkout.settings.setup:  # it may be the root's, and name the root's own package
        needs.sibling_paths.extend(search_paths(checkout_at(checkout.workspace.root)))
    for dependency in pending:  # which grows
        if dependency.name not in names:
            needs.dependencies.append(dependency)
        elif not dependency.marker and (sibling := unvisited.pop(dependency.name, None)):
            needs.sibling_paths.extend(search_paths(sibling))
            pending += required_dependencies(sibling)
    return needs


def local_names(checkout: Checkout) -> set[str]:
    """Those that come from the repository or from a URL. An index can have only a namesake."""
    workspace = checkout.workspace
    names = set(_by_name((workspace.root, *member_folders(workspace)))) if workspace else set()
    for pyproject in (checkout.pyproject, workspace.pyproject if workspace else {}):
        sources = table_at(pyproject, "tool", "uv", "sources")
        names.update(name for name, source in sources.items() if not lookup(source, "index"))
    return set(map(normalized, filter(None, names)))


@functools.lru_cache(maxsize=1)  # each member asks, for each of its packages
def _by_name(folders: tuple[Path, ...]) -> dict[str, Checkout]:
    checkouts = {}
    for folder in folders:
        try:
            checkout = checkout_at(folder)
        except ApicompatError:
            continue  # its own run tells of that
        checkouts[normalized(declared_name(checkout.pyproject))] = checkout
    return checkouts


def require_dependencies(dependencies: Sequence[Dependency], checkout: Checkout) -> None:
    """With the wrong interpreter, most of a package may fail to import, and would look optional."""
    if missing := missing_dependencies(dependencies, checkout):
        raise ApicompatError(_message(missing, find_python(checkout), checkout))


def missing_dependencies(
    dependencies: Sequence[Dependency], checkout: Checkout
) -> list[Dependency]:
    environment = Environment(find_python(checkout))
    required = [each for each in dependencies if "extra" not in each.marker]
    return environment.lacking(required, search_paths(checkout), checkout.settings.timeout)


def _message(missing: Sequence[Dependency], python: str, checkout: Checkout) -> str:
    project = declared_name(checkout.pyproject) or "the project"
    names = ", ".join(dict.fromkeys(each.name for each in missing))
    problem = f"{python} lacks {names}, which {project} requires"
    if missing[0].is_as_installed:
        return f"{problem}, going by its last install there; install it again"
    if is_own_python(python, checkout.settings):
        return (
            f"{problem}; that is apicompat's own interpreter, since no other was found: activate "
            "the project's environment, or name it with --python"
        )
    return f"{problem}; install the project's dependencies there, or name another with --python"
