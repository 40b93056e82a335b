"""What a user would get: the wheel that is built from the sdist, imported with nothing else.

The project's interpreter imports it, so nothing has to be installed. All that the wheel doesn't
require is hidden from it.
"""

from __future__ import annotations

import dataclasses
import functools
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from apicompat.cache.snapshots import Copy
from apicompat.git import history
from apicompat.git.copies import copy_working_tree, export_commit, make_repository
from apicompat.git.history import Revision
from apicompat.git.repository import repository_top
from apicompat.model.paths import upwards_from, within_any
from apicompat.probe.result import Skip
from apicompat.project import layout
from apicompat.project.checkout import Checkout
from apicompat.project.dependencies import needs_of
from apicompat.project.environment import Environment, InstallRecord, serves_for
from apicompat.project.ignored import find_ignored
from apicompat.project.interpreter import find_python
from apicompat.project.packages import has_source, search_paths
from apicompat.project.past import PastProject
from apicompat.sides.probe_process import FailedImportError
from apicompat.sides.snapshots import Snapshot, take_snapshot
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress

if TYPE_CHECKING:  # most runs build nothing, and the gate should start quickly
    from apicompat.install.installer import Installer


class Shortfall(NamedTuple):
    lacking: Sequence[str] = ()
    failing: Mapping[str, Skip] = {}
    untyped: Sequence[str] = ()  # the packages whose py.typed it lacks


def shortfall_of_wheel(
    guarded: Snapshot,
    revision: Revision | None,
    version: str,
    project: Checkout,
    progress: Progress,
) -> Shortfall:
    """Of the commit's wheel, or else of today's. Raises InstallError if there is none.

    `guarded` is today's code, with all that the baseline guarded. It may be a staged copy's.
    """
    from apicompat.install.installer import Installer

    api, checkout = guarded.api, guarded.checkout
    modules = {path for path in (*api.modules, *guarded.packages) if has_source(checkout, path)}
    with scratch_folder() as scratch:
        site = scratch / "site"
        _build(site, guarded, revision, version, project, Installer(project, progress))
        lacking = sorted(path for path in modules if not _holds(site, path))
        typed = [path for path, module in api.modules.items() if module.py_typed]
        untyped = [path for path in typed if path not in lacking and not _has_marker(site, path)]
        packages = [name for name in guarded.packages if _holds(site, name)]
        failures = _failed_imports(packages, site, checkout, progress)
    known = [*lacking, *api.skipped]
    failing = {
        path: failures[path] for path in failures.keys() & modules if not within_any(path, known)
    }
    return Shortfall(lacking, dict(sorted(failing.items())), untyped)


def _build(
    site: Path,
    guarded: Snapshot,
    revision: Revision | None,
    version: str,
    project: Checkout,
    installer: Installer,
) -> None:
    top, copy = repository_top(project.project), site.with_name("source")
    if revision:
        copy.mkdir()
        export_commit(revision, top, copy)
        folder = PastProject(revision, project).folder
    else:
        staged = guarded.checkout.redirect
        copy_working_tree(Path(staged["target"]) if staged else top, copy)
        folder = project.project
    generated = find_ignored(guarded.checkout, guarded.packages).generated
    build_into(site, copy, top, folder, version, installer, generated=generated, sdist_first=True)


def _holds(site: Path, module: str) -> bool:
    path = layout.path_of(site, module)
    return layout.has_code(path) or layout.has_extension(path)


def _has_marker(site: Path, package: str) -> bool:
    return any((layout.path_of(site, each) / "py.typed").exists() for each in upwards_from(package))


def _failed_imports(
    packages: Sequence[str], site: Path, checkout: Checkout, progress: Progress
) -> dict[str, Skip]:
    searched_last = [
        *needs_of(checkout).sibling_paths,
        *(search_paths(checkout) if checkout.settings.setup else ()),
    ]
    of_wheel = checkout.with_settings(search_paths=(site,), python=find_python(checkout))
    take = functools.partial(
        take_snapshot,
        dataclasses.replace(of_wheel, root=site, redirect=None),
        progress=progress,
        metadata={},
        copy=Copy(site.parent, None, "where only the built wheel is installed"),
        sibling_paths=list(map(str, searched_last)),
        hidden=_not_required(site, checkout),
        skip_any=True,
        confined=True,
        imports_only=True,
        read_ahead=False,
    )
    failures: dict[str, Skip] = {}
    for package in packages:
        try:
            failures |= take([package]).skips
        except FailedImportError as error:
            failures[package] = error.cause
        except ApicompatError as error:  # it crashes, or lacks a module that a build makes
            failures[package] = Skip(str(error))
    return failures


def _not_required(site: Path, checkout: Checkout) -> list[str]:
    """The top-level modules that can be imported here, and that a user of the wheel may lack."""
    from apicompat.install.options import release_options

    environment = Environment(find_python(checkout))
    requirements = InstallRecord(next(site.glob("*.dist-info"))).requirements()
    requirements += release_options(checkout.settings).additions
    needs = needs_of(checkout)
    if needs.sibling_paths:  # one that isn't installed has no record of what it requires
        requirements += [each.name for each in needs.dependencies if not each.marker]
    needed = environment.needed_by(requirements)
    present = {name for folder in search_paths(checkout) for name in _stems_in(folder)}
    kept = {*_stems_in(site), *(re.split("[.:]", each)[0] for each in checkout.settings.setup)}
    for name, record in environment.records().items():
        present.update(record.import_names())
        if any(serves_for(name, each) for each in needed):
            kept.update(record.import_names(), *map(_stems_in, record.source_folders()))
    return sorted(filter(str.isidentifier, present - kept - sys.stdlib_module_names))


def _stems_in(folder: Path) -> list[str]:
    return [each.name.partition(".")[0] for each in folder.glob("*")]


def build_into(
    site: Path,
    copy: Path,
    top: Path,
    folder: Path,
    version: str,
    installer: Installer,
    *,
    generated: Sequence[Path] = (),
    sdist_first: bool = False,
) -> None:
    """`copy` stands for the whole repository at `top`, which has the project in `folder`."""
    make_repository(copy, version, top)
    lend_generated(generated, top, copy)
    with scratch_folder() as output:
        source = copy / history.path_in_repository(top, folder)
        wheel = installer.build(source, output, version, sdist_first)
        shutil.unpack_archive(wheel, site, "zip")
    for part in site.glob("*.data/p*lib"):
        shutil.copytree(part, site, dirs_exist_ok=True)


def lend_generated(files: Sequence[Path], top: Path, copy: Path) -> None:
    """A release would be made with these, though git lacks them."""
    for file in files:
        place = copy / history.path_in_repository(top, file)
        if not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, place)
