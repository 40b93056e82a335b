"""Installing a side into an environment of its own, with what the old tests require."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from apicompat.git.copies import make_repository
from apicompat.git.history import Revision
from apicompat.git.repository import repository_top
from apicompat.install.installer import Installer, Order
from apicompat.install.options import release_options
from apicompat.install.uv import InstallError
from apicompat.project import layout
from apicompat.project.build_settings import has_a_build
from apicompat.project.checkout import Checkout, checkout_at
from apicompat.project.dependencies import local_names, needs_of
from apicompat.project.environment import Environment
from apicompat.project.metadata import project_table, requirements_in
from apicompat.project.metadata_files import files_in, normalized, read_pyproject
from apicompat.project.suite import requirements_of_tests
from apicompat.project.tables import string
from apicompat.resolve.view import View
from apicompat.sides.kinds import GitRef, Release, Wheel
from apicompat.sides.loading import Side
from apicompat.sides.releases import ONCE_EVERYWHERE, requirement_for
from apicompat.source.imports import top_level_imports
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress

_PYTEST = "pytest>=7"
_SKIPPED_WITHOUT = re.compile(rb"""importorskip\(["'](\w+)""")


class Version(NamedTuple):
    """A side that has code to run."""

    origin: GitRef | Release | Checkout
    side: Side
    revision: Revision | None = None  # of a release, for when it comes without tests

    @property
    def number(self) -> str:
        return self.side.version.text if self.side.version else "0"

    @property
    def tops(self) -> set[str]:
        return View(self.side.api).packages


class Copy(NamedTuple):
    """Of a side's files. It is empty for a release that has no sdist."""

    version: Version
    top: Path  # its parent is the side's own folder
    project: Path

    @property
    def table(self) -> Mapping[str, Any]:
        contents = self.version.side.contents
        return contents.table if contents else project_table(files_in(self.project))


class Installed(NamedTuple):
    environment: Environment
    files: Sequence[PurePath]  # the side's own, from the environment's site-packages
    wanted: Sequence[Requirement]  # what it has been given for the tests


def install_both(
    old: Copy, new: Copy, tests: Iterable[bytes], checkout: Checkout, progress: Progress
) -> tuple[Installed, Installed]:
    """Each dependency has the project's own version where it can, and the same on both sides."""
    installer = Installer(checkout, progress)
    own = Environment(installer.python)
    wanted = _wanted_by(tests, old, own)
    before = _install(old, wanted, own.versions_from_an_index(), checkout, installer, progress)
    versions = before.environment.versions()
    return before, _install(new, before.wanted, versions, checkout, installer, progress)


def _wanted_by(tests: Iterable[bytes], old: Copy, own: Environment) -> list[Requirement]:
    """What the project declares for them, and what they import that its environment has."""
    names: set[str] = set()
    for source in tests:
        names |= top_level_imports(source)
        names.update(map(bytes.decode, _SKIPPED_WITHOUT.findall(source)))
    imported = set(filter(layout.could_be_library, names))
    wanted = requirements_of_tests(old.project, old.table, imported)
    wanted += {Requirement(ONCE_EVERYWHERE[each]) for each in imported & ONCE_EVERYWHERE.keys()}
    if isinstance(old.version.origin, Release):  # it need not be this project's
        return wanted
    known = {normalized(each.name) for each in wanted} | {normalized(string(old.table.get("name")))}
    for name, record in own.records().items():
        provided = set(record.import_names())
        if name not in known and record.is_from_an_index and provided & imported:
            if provided.isdisjoint(old.version.tops):
                wanted.append(Requirement(name))
    return wanted


def _install(
    copy: Copy,
    wanted: Sequence[Requirement],
    preferred: Mapping[str, str],
    checkout: Checkout,
    installer: Installer,
    progress: Progress,
) -> Installed:
    options, folder = release_options(checkout.settings), copy.top.parent / "environment"
    release = _release_of(copy, checkout, installer)
    if release:
        library = release.distribution
        required = [requirement_for(release, installer, folder.parent)]
    else:
        library, required = "", requirements_in(copy.table)[""]
    siblings: list[Path] = []
    if checkout.workspace and not isinstance(copy.version.origin, Release):
        dependencies, siblings = needs_of(checkout_at(copy.project))
        required += [each.name + each.bounds for each in dependencies if not each.marker]
    added = {normalized(Requirement(each).name) for each in options.additions}
    wanted = [each for each in wanted if normalized(each.name) not in added]
    local = {*local_names(checkout), normalized(string(copy.table.get("name")))}
    without = local - {*added, normalized(library), ""}
    while True:
        listed = [*required, _PYTEST, *options.additions, *map(str, wanted)]
        try:
            environment = installer.install(
                Order(listed, library, options.exclude_newer, preferred, without), folder
            )
        except InstallError as error:
            shutil.rmtree(folder, ignore_errors=True)
            wanted = _fewer(wanted, error, copy.version.side.label, progress)
        else:
            break
    add_to_path(environment, "siblings", siblings)
    files: Sequence[PurePath]
    if library:
        files = environment.records()[normalized(library)].files()
    else:
        files = _copy_source(copy, environment.site)
    own = [each for each in files if top_of(each).isidentifier() and each.suffix != ".pyc"]
    return Installed(environment, [each for each in own if each.suffix != ".pth"], wanted)


def add_to_path(environment: Environment, name: str, folders: Iterable[Path]) -> None:
    """For every process of its interpreter, since tests start their own."""
    lines = "".join(f"{each}\n" for each in folders)
    (environment.site / f"apicompat-{name}.pth").write_text(lines, "utf-8")


def _fewer(
    wanted: Sequence[Requirement], error: InstallError, label: str, progress: Progress
) -> list[Requirement]:
    """An old pin may not suit this Python. So the bounds go first, and then what uv has blamed."""
    if any(each.specifier for each in wanted):
        unbounded = [Requirement(str(each)) for each in wanted]
        for each in unbounded:
            each.specifier = SpecifierSet()
        return unbounded
    words = set(map(normalized, re.findall(r"[\w.-]*\w", error.output)))
    blamed = [each for each in wanted if normalized(each.name) in words - {"pytest"}]
    if not blamed:
        raise ApicompatError(f"installing {label} for its tests failed: {error.cause}") from None
    names = ", ".join(sorted({each.name for each in blamed}))
    progress.note(f"{names} can't be installed beside {label}, so the tests go without")
    return [each for each in wanted if each not in blamed]


def _release_of(copy: Copy, checkout: Checkout, installer: Installer) -> Release | None:
    """None for a project with no build. That is run in another copy, since it leaves litter."""
    origin, number = copy.version.origin, copy.version.number
    if isinstance(origin, Release):
        return origin
    if not has_a_build(copy.project, read_pyproject(copy.project)):
        return None
    with scratch_folder() as scratch:
        top = shutil.copytree(copy.top, scratch / "source", symlinks=True)
        make_repository(top, number, repository_top(checkout.project))
        source = top / copy.project.relative_to(copy.top)
        try:
            return Wheel(installer.build(source, copy.top.parent / "built", number))
        except InstallError as error:
            label = copy.version.side.label
            raise ApicompatError(f"building {label} failed: {error.cause}") from None


def _copy_source(copy: Copy, site: Path) -> list[PurePath]:
    """In place of a build: its packages, the modules that lie beside them, and its version."""
    tops = copy.version.tops
    files: list[PurePath] = []
    for folder in set(filter(None, (folder_with(each, copy.project) for each in tops))):
        for entry in folder.iterdir():
            name = entry.name.removesuffix(".py")
            is_code = entry.suffix == ".py" or layout.is_regular_package(entry)
            if name in tops or (is_code and layout.could_be_library(name.lstrip("_"))):
                found = [each.relative_to(folder) for each in files_at(entry)]
                copy_files(found, folder, site)
                files += found
    if name := normalized(string(copy.table.get("name"))).replace("-", "_"):
        record = site / f"{name}-{copy.version.number}.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {copy.version.number}\n", "utf-8")
    return files


def folder_with(top: str, project: Path) -> Path | None:
    """The one from which the project's own copy of a top-level package imports."""
    folders = list(layout.possible_search_paths(project, 2))
    for folder in folders:
        if layout.is_regular_package(folder / top) or (folder / f"{top}.py").is_file():
            return folder
    return next((each for each in folders if layout.holds(each, top)), None)


def top_of(file: PurePath) -> str:
    return file.parts[0] if len(file.parts) > 1 else file.name.partition(".")[0]


def files_at(place: Path) -> list[Path]:
    return [each for each in (place, *place.rglob("*")) if each.is_file()]


def copy_files(files: Iterable[PurePath], source: Path, target: Path) -> None:
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / file, target / file)
