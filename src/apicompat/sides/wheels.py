"""An installed wheel: which of its files are the packages that users import, and their API."""

from __future__ import annotations

import dataclasses
import mmap
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import PackagePath, PathDistribution
from pathlib import Path, PurePath

from apicompat.cache.snapshots import Copy
from apicompat.model.paths import name_of, outermost, within
from apicompat.probe.result import Skip
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment
from apicompat.project.layout import (
    EXTENSIONS,
    MYPYC_HELPER,
    could_be_library,
    module_name,
    path_of,
)
from apicompat.project.metadata import installed_table, metadata_in, under_main_package
from apicompat.project.metadata_files import normalized
from apicompat.sides.contents import Contents, contents_of_wheel
from apicompat.sides.kinds import Release, Wanted
from apicompat.sides.probe_process import MissingModuleError
from apicompat.sides.results import Result
from apicompat.sides.snapshots import Snapshot, take_snapshot
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes
from apicompat.system.progress import Progress

_DECLARES_A_NAMESPACE = re.compile(rb"extend_path\(|declare_namespace\(")
_DEFINES_SOMETHING = re.compile(rb"^(def |class |from (?!pkgutil|pkg_resources|__future__))", re.M)


@dataclass(frozen=True)
class ReadRelease:
    side: Release
    version: str
    site: Path  # where its files lay
    dependencies: Mapping[str, str]
    snapshot: Snapshot
    unimported: Mapping[str, MissingModuleError]  # for each minor package that lacks a dependency
    contents: Contents
    borrowers: Sequence[str] = ()  # modules that don't import with only what it requires

    @property
    def skips(self) -> list[Skip]:
        return [*self.snapshot.skips.values(), *(each.cause for each in self.unimported.values())]

    @property
    def skipped_packages(self) -> dict[str, str]:
        return {name: error.cause.reason for name, error in self.unimported.items()}


def import_release(
    side: Release,
    environment: Environment,
    scratch: Path,
    wanted: Wanted,
    named: Sequence[str],
    checkout: Checkout,
    progress: Progress,
    borrowed: Sequence[str] = (),
) -> ReadRelease:
    """The environment lies in `scratch`. `named` packages may be chosen, if it has them.

    What the environment lacks is looked for in the `borrowed` folders.
    """
    name, settings = normalized(side.distribution), checkout.settings
    distribution = PathDistribution(environment.records()[name].folder)
    files = distribution.files or []
    packages = outermost(wanted.choose(wheel_packages(name, files, environment.site, named)))
    if not packages:
        raise ApicompatError(f"{side.name} installs no public package; pass --package")
    isolated = dataclasses.replace(  # nothing of the current project may stand in for the release
        checkout.with_settings(
            python=environment.python,
            search_paths=(),
            exclude=(*settings.exclude, f"*{MYPYC_HELPER}"),
        ),
        root=scratch,
    )
    content = environment.content(name) if checkout.cache else None
    copy = Copy(scratch, content, f"where {side.name} is installed")
    skip_any = not settings.no_skip
    table = installed_table(distribution)
    metadata = under_main_package(metadata_in(table), packages)
    results: list[Result] = []
    unimported = {}
    for package in packages:
        try:
            snapshot = take_snapshot(
                isolated,
                [package],
                progress,
                metadata,
                copy,
                skip_any=skip_any,
                isolated=True,
                insides=wanted.insides,
                sibling_paths=borrowed,
            )
        except MissingModuleError as error:
            is_required = settings.no_skip or settings.packages
            if is_required or not _is_minor(package, packages, name, files):
                raise
            unimported[package] = error
        else:
            results += snapshot.results
    return ReadRelease(
        side=side,
        version=distribution.version,
        site=environment.site,
        dependencies={each: text for each, text in environment.versions().items() if each != name},
        snapshot=Snapshot(isolated, results, skip_any),
        unimported=unimported,
        contents=contents_of_wheel(table, map(Path, files), environment.site),
    )


def _is_minor(
    package: str, packages: Sequence[str], distribution: str, files: Sequence[PackagePath]
) -> bool:
    """Such as a server that comes with a library, and needs an extra."""

    def size_of(name: str) -> int:
        return sum(file.size or 1 for file in files if within(".".join(file.parts), name))

    is_smaller = size_of(package) < max(map(size_of, packages))
    return is_smaller and not _is_namesake(package, distribution)


def wheel_packages(
    distribution: str, files: Iterable[PurePath], site: Path, named: Sequence[str]
) -> list[str]:
    """Its public ones, and those of the named ones that it has. `files` start from `site`."""
    names = _import_names(distribution, files, site)
    public = outermost([name for name in names if "._" not in f".{name}"])
    likely = [name for name in public if _is_the_library(name, distribution)]
    held = [package for package in named if any(within(name, package) for name in names)]
    return sorted({*(likely or public), *held})  # a library may really be called `tools`


def _import_names(distribution: str, files: Iterable[PurePath], site: Path) -> set[str]:
    """Each folder that holds modules, or where that is shared, the modules themselves."""
    modules = [file for file in files if _is_a_module(file, site)]
    folders = {".".join(module.parent.parts) for module in modules}
    shared = {folder for folder in folders if _is_shared(folder, distribution, site)}
    names = set()
    for module in modules:
        folder = ".".join(module.parent.parts)
        if folder not in shared:
            names.add(folder)
        elif not module.name.startswith("__init__."):
            names.add(module_name(module))
    return names


def _is_namesake(package: str, distribution: str) -> bool:
    return normalized(package) == normalized(distribution)


def _is_a_module(file: PurePath, site: Path) -> bool:
    """`NAME.libs`, `NAME.data` and scripts are in folders that no import could name."""
    stem = file.name.partition(".")[0]
    if not all(map(str.isidentifier, (*file.parent.parts, stem))) or stem.endswith(MYPYC_HELPER):
        return False
    if file.suffix in EXTENSIONS:
        return _is_an_extension(site / file, stem)
    return file.name == f"{stem}.py"


def _is_an_extension(file: Path, stem: str) -> bool:
    """Rather than a shared library. Only a module has the function that Python calls to load it."""
    if stem == "__init__":
        stem = file.parent.name
    entries = (f"PyInit_{stem}", f"PyModExport_{stem}", "PyInitU_")
    try:
        with (
            open(file, "rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as contents,
        ):
            return any(contents.find(entry.encode()) >= 0 for entry in entries)
    except (OSError, ValueError):
        return False


def _is_shared(folder: str, distribution: str, site: Path) -> bool:
    """Whether other distributions put their modules there too, so that it is none's package."""
    if not folder:
        return True
    path = path_of(site, folder)
    if (path / "__init__.py").is_file():
        source = read_bytes(path / "__init__.py")
        if not _DECLARES_A_NAMESPACE.search(source) or _DEFINES_SOMETHING.search(source):
            return False
        return not _is_namesake(folder, distribution)
    if any(path.glob("__init__.*")):
        return False
    return normalized(distribution).startswith(f"{normalized(folder)}-")


def _is_the_library(name: str, distribution: str) -> bool:
    if _is_namesake(name, distribution):
        return True
    return could_be_library(name) and name_of(name) not in ("test", "tests")
