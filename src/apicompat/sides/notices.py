"""Telling of settings that don't do what their author expects. None of this needs the model."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.golden.folder import Folder
from apicompat.model.paths import (
    fixed_start,
    is_public_path,
    matcher,
    outermost,
    within,
    within_any,
)
from apicompat.probe.result import NOT_COVERED
from apicompat.project.checkout import Checkout
from apicompat.project.ignored import find_ignored
from apicompat.project.layout import is_regular_package, module_at
from apicompat.project.packages import search_paths
from apicompat.project.settings import GLOB_KEYS
from apicompat.project.shipped import find_shipped
from apicompat.project.tables import strings
from apicompat.project.workspace import inherited_keys
from apicompat.sides.snapshots import Snapshot
from apicompat.system.progress import Progress


def note_idle_settings(
    snapshot: Snapshot, packages: Sequence[str], folder: Folder, progress: Progress
) -> None:
    checkout = snapshot.checkout
    unlisted = _shipped_but_unlisted(checkout)
    for package in unlisted:
        if not matcher(checkout.settings.exclude)(package):
            progress.note(f"the project ships {package} too: add it to `packages`, or `exclude` it")
    for key in GLOB_KEYS:
        for glob in getattr(checkout.settings, key):
            if unlisted and any(map(matcher([glob]), unlisted)):
                continue
            if not all(glob in result.header.unmatched for result in snapshot.results):
                continue
            if _may_be_for_another_package(glob, key, packages, checkout):
                continue
            # Excluding what the code no longer has still keeps its golden from being compared.
            if key != "exclude" or not any(map(matcher([glob]), folder.recorded_paths())):
                progress.note(f"{glob!r} in `{key}` matches nothing")


def _shipped_but_unlisted(checkout: Checkout) -> list[str]:
    """Those that are known to ship, and of which `packages` has no part."""
    settings = checkout.settings
    if not settings.packages or "packages" in settings.from_flags or settings.search_paths:
        return []
    shipped = find_shipped(checkout)
    names = [each.name for each in shipped.packages if "." in each.name or not shipped.is_guess]
    return [
        name
        for name in outermost(names)
        if not any(within(name, each) or within(each, name) for each in settings.packages)
    ]


def note_ignored_modules(checkout: Checkout, packages: Sequence[str], progress: Progress) -> None:
    """Those that would be public. Not even their names are told."""
    paths = find_ignored(checkout, packages).private
    files = [path / "__init__.py" if is_regular_package(path) else path for path in paths]
    starts = search_paths(checkout)
    names = [module_at(file, starts) for file in files]
    public = [name for name in names if within_any(name, packages) and is_public_path(name)]
    if not all(map(matcher(checkout.settings.exclude), public)):
        progress.note("a module that git ignores is not recorded; `include` it if it is shipped")


def note_broken_modules(snapshot: Snapshot, progress: Progress) -> None:
    """For a run that goes on, since none of them has a golden."""
    for result in snapshot.results:
        for name, reason in result.header.failed_scripts.items():
            progress.note(
                f"the script {name!r} fails to load here, so its command line is not checked: "
                f"{reason}"
            )
    for path, skip in snapshot.skips.items():
        if skip.is_broken:
            progress.note(
                f"{path} is broken: {skip.reason}; {NOT_COVERED}, and this passes only because "
                "it has no golden: mend it, or `exclude` it"
            )


def _may_be_for_another_package(
    glob: str, key: str, packages: Sequence[str], checkout: Checkout
) -> bool:
    from_flags, workspace = checkout.settings.from_flags, checkout.workspace
    is_partial_run = "packages" in from_flags and key not in from_flags
    is_shared = workspace and (
        key in from_flags or glob in strings(inherited_keys(workspace).get(key))
    )
    if not is_partial_run and not is_shared:
        return False
    return not within_any(fixed_start(glob), packages)
