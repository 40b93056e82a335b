"""The code at a git ref, imported with the project's own interpreter and so its dependencies."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import time
from collections.abc import Callable, Sequence
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from apicompat.cache.snapshots import Copy
from apicompat.git import history
from apicompat.git.copies import Export, export_commit, link
from apicompat.git.repository import GitError
from apicompat.golden.folder import has_goldens, read_folder
from apicompat.model.paths import outermost
from apicompat.probe.change_times import is_stale
from apicompat.probe.request import Metadata
from apicompat.project.build_settings import has_a_build
from apicompat.project.checkout import Checkout
from apicompat.project.dependencies import Needs, local_names, missing_dependencies, needs_of
from apicompat.project.environment import Dependency, Environment, InstallRecord
from apicompat.project.ignored import find_ignored
from apicompat.project.interpreter import find_python
from apicompat.project.layout import has_code, module_at
from apicompat.project.metadata import declared_metadata, required_dependencies
from apicompat.project.metadata_files import METADATA_FILES, normalized, read_pyproject
from apicompat.project.packages import find_packages, has_source, search_paths, source_paths
from apicompat.project.past import PastProject
from apicompat.project.shipped import find_shipped
from apicompat.sides.builds import build_into
from apicompat.sides.contents import Contents, contents_of_checkout
from apicompat.sides.kinds import GitRef, Wanted
from apicompat.sides.snapshots import Snapshot, take_snapshot
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress


class AbsentProjectError(ApicompatError):
    """The commit has nothing of the project's."""


class UnimportableCommitError(ApicompatError):
    """Its code doesn't import here, neither as it is nor built."""


class OldCode(NamedTuple):
    snapshot: Snapshot
    home: Path  # the folder that its files' paths start from, which has gone by now
    generated: Sequence[str]  # today's modules that git ignores, and that a build may not make
    contents: Contents


class Additions(NamedTuple):
    paths: Sequence[Path] = ()  # searched before the environment
    content: str = ""  # a digest of what has been installed there


def import_commit(side: GitRef, wanted: Wanted, checkout: Checkout, progress: Progress) -> OldCode:
    with scratch_folder() as scratch:
        return _Commit(side, wanted, scratch, checkout, progress).read()


class _Commit:
    def __init__(
        self, side: GitRef, wanted: Wanted, scratch: Path, checkout: Checkout, progress: Progress
    ) -> None:
        self._revision = side.revision
        self._wanted = wanted
        self._version = side.version.text if side.version else "0"
        self._may_install = side.may_install
        self._today = checkout
        self._past = PastProject(side.revision, checkout, side.folder)
        self._progress = progress
        self._scratch = scratch
        self._source = scratch / "source"
        self._copied = self._export()
        self._checkout = self._checkout_then()
        self._lent: list[Path] = []

    def read(self) -> OldCode:
        packages = self._wanted.choose(self._packages())
        self._refuse_gaps(packages)
        if not packages:
            raise AbsentProjectError(f"{self._revision.name} has neither goldens nor the package")
        lacking = self._lend_ignored_files(packages)
        ways = [self._import_source]
        if self._may_install and has_a_build(self._checkout.root, self._checkout.pyproject):
            # Without a generated module it might import through a fallback, unlike today's.
            is_built_today = lacking or self._today.settings.search_paths == ()
            ways.insert(0 if is_built_today else 1, self._import_built)
        given = self._installed([], "with")
        problems = []
        for way in ways:
            try:
                snapshot = self._as_whole_as_can_be(functools.partial(way, packages), given)
            except GitError:
                raise
            except ApicompatError as error:
                problems.append(str(error))
            else:
                home = self._source if way == self._import_source else snapshot.checkout.root
                contents = contents_of_checkout(self._checkout, snapshot)
                return OldCode(snapshot, home, lacking, contents)
        raise UnimportableCommitError("; and ".join(dict.fromkeys(problems)))

    def _as_whole_as_can_be(
        self, take: Callable[[Additions], Snapshot], given: Additions
    ) -> Snapshot:
        """With today's dependencies and siblings, unless more of it imports with those it had."""
        try:
            snapshot = take(given)
        except ApicompatError:
            if self._dropped is None:
                raise
            return take(self._dropped)
        if all(skip.is_script for skip in snapshot.skips.values()):
            return snapshot
        try:
            other = take(self._dropped) if self._dropped else snapshot
        except ApicompatError:  # an old sibling may have to be compiled
            return snapshot
        return other if len(other.skips) < len(snapshot.skips) else snapshot

    @functools.cached_property
    def _dropped(self) -> Additions | None:
        """Its siblings as they were, and the dependencies that are missing or too new, if any."""
        if not self._may_install:
            return None
        dependencies, siblings = self._needs()
        records = Environment(find_python(self._today)).records()
        wanted = missing_dependencies(dependencies, self._checkout)
        wanted += [each for each in dependencies if _is_outgrown(each, records.get(each.name))]
        requirements = [
            each.name + each.bounds
            for each in wanted
            if each.name not in self._local_names and "@" not in each.bounds
        ]
        if requirements:
            names, ref = ", ".join(requirements), self._revision.name
            self._progress.note(f"installing {names} for {ref}, into a separate environment")
        elif not siblings:
            return None
        installed = self._installed(requirements, "dropped")
        return installed._replace(paths=[*siblings, *installed.paths])

    def _needs(self) -> Needs:
        dependencies = required_dependencies(self._checkout)
        workspace = self._past.workspace or self._today.workspace  # which may be newly declared
        if not dependencies or workspace is None:
            return Needs(dependencies, [])
        whole, top = self._scratch / "whole", self._revision.top
        whole.mkdir(exist_ok=True)
        export_commit(self._revision, top, whole)
        copied = workspace._replace(root=whole / history.path_in_repository(top, workspace.root))
        return needs_of(dataclasses.replace(self._checkout, workspace=copied))

    @functools.cached_property
    def _local_names(self) -> set[str]:
        """Those that came from the repository or a URL. An index can have only a namesake."""
        files = history.find_files(self._revision, METADATA_FILES)
        names = {self._past.files_in(file.parent).name for file in files}
        then = dataclasses.replace(self._checkout, workspace=self._past.workspace)
        return set(map(normalized, filter(None, names))) | local_names(then)

    def _installed(self, requirements: Sequence[str], folder: str) -> Additions:
        """With what `--with` names. What they require gets the project's own versions."""
        if not requirements and not self._today.settings.with_requirements:
            return Additions()
        from apicompat.install.installer import Installer, Order
        from apicompat.install.options import release_options

        installer = Installer(self._today, self._progress)
        options = release_options(self._today.settings)
        added = {normalized(Requirement(each).name) for each in options.additions}
        order = Order(
            [*requirements, *options.additions],
            exclude_newer=options.exclude_newer,
            preferred=Environment(installer.python).versions_from_an_index(),
            without=self._local_names - added,
        )
        environment = installer.install(order, self._scratch / folder)
        return Additions([environment.site], environment.content())

    def _export(self) -> Export:
        """The project's folder, unless its packages lay outside that."""
        folder = self._past.folder
        if not all(path.is_relative_to(folder) for path in self._search_paths()):
            folder = self._revision.top
        if not history.has_path(self._revision, folder):
            raise AbsentProjectError(
                f"{self._revision.name} is older than this project: nothing to compare with"
            )
        self._source.mkdir()
        return export_commit(self._revision, folder, self._source)

    def _refuse_gaps(self, packages: Sequence[str]) -> None:
        """What the copy lacks of a package would seem to be new, and hide any break in it."""
        if not self._copied.gaps:
            return
        of_today = source_paths(
            self._today, self._today.settings.packages or find_packages(self._today)
        )
        homes = source_paths(self._checkout, packages)
        top = self._revision.top
        homes += [
            self._source / each.relative_to(top) for each in of_today if each.is_relative_to(top)
        ]
        for gap, cause in self._copied.gaps.items():
            name = gap.relative_to(self._source)
            overlaps = (gap.is_relative_to(home) or home.is_relative_to(gap) for home in homes)
            if any(overlaps) and _may_have_had_code(top / name):
                raise UnimportableCommitError(f"{name.as_posix()} {cause}")

    def _inside(self, path: Path) -> Path:
        return self._source / history.path_in_repository(self._revision.top, path)

    def _search_paths(self) -> list[Path]:
        if self._past.written_settings and "search_paths" not in self._today.settings.from_flags:
            return list(self._past.settings.search_paths or ())
        return list(map(self._past.path_then, self._today.settings.search_paths or ()))

    def _checkout_then(self) -> Checkout:
        """Today's settings, with the layout that the project had."""
        root = self._inside(self._past.folder)
        paths = tuple(filter(Path.exists, map(self._inside, self._search_paths())))
        checkout = dataclasses.replace(
            self._today.with_settings(python=find_python(self._today), search_paths=paths or None),
            root=root,
            pyproject=read_pyproject(root),
            is_todays=False,
            redirect=None,
        )
        if self._past.written_settings and "setup" not in checkout.settings.from_flags:
            checkout = checkout.with_settings(setup=self._past.settings.setup)
        if checkout.goldens.resolve().is_relative_to(self._revision.top.resolve()):
            if has_goldens(goldens := self._inside(self._past.path_then(checkout.goldens))):
                checkout = dataclasses.replace(checkout, goldens=goldens)
        listing = tuple(filter(Path.exists, map(self._inside, self._past.settings.listing)))
        if checkout.settings.public == "listing" and listing:
            checkout = checkout.with_settings(listing=listing)
        return checkout

    def _packages(self) -> list[str]:
        checkout, settings = self._checkout, self._checkout.settings
        if listed := self._past.settings.packages:
            return list(listed)
        named = [package for package in settings.packages if has_source(checkout, package)]
        if checkout.goldens.is_relative_to(self._source) and settings.dialect == "apicompat":
            recorded = read_folder(checkout.goldens).packages()
            named += [each for each in recorded if has_source(checkout, each)]
        is_guesswork = checkout.root in search_paths(checkout) and find_shipped(checkout).is_guess
        if named and is_guesswork:  # a folder beside the package need not have been shipped
            return outermost(named)
        compiled = [each.name for each in find_shipped(self._today).packages if each.is_compiled]
        return outermost([*named, *find_packages(checkout)]) or compiled

    def _lend_ignored_files(self, packages: Sequence[str]) -> list[str]:
        """It gets this machine's settings and version file. Returns the modules that it lacks."""
        ignored = find_ignored(self._today, packages)
        versions = [file for file in ignored.generated if file.stem == "_version"]
        for file in (*ignored.private, *versions):
            place = self._place_of(file)
            if place.parent.is_dir() and not place.exists():
                link(file, place)
                self._lent += [] if file in versions else [file, place]
        starts = search_paths(self._today)
        names = [module_at(file, starts) for file in ignored.generated]
        return [name for name in names if name and not has_source(self._checkout, name)]

    def _place_of(self, file: Path) -> Path:
        """Where the commit would have a file of today's, which may have moved with its package."""
        folders = search_paths(self._today), search_paths(self._checkout)
        for today, then in zip(*folders, strict=False):
            if file.is_relative_to(today) and file.parent != today:
                return then / file.relative_to(today)
        return self._inside(self._past.path_then(file.parent)) / file.name

    def _import_source(self, packages: Sequence[str], additions: Additions) -> Snapshot:
        lend = functools.partial(self._lend_bytecode, packages)
        return self._import(self._checkout, packages, additions, fill=lend)

    def _lend_bytecode(self, packages: Sequence[str]) -> None:
        """To compile a package takes longer than to import it, and most files are as they were."""
        places = source_paths(self._today, packages), source_paths(self._checkout, packages)
        for today, then in zip(*places, strict=False):
            for bytecode in today.glob("**/__pycache__/*.pyc"):
                with contextlib.suppress(OSError, ValueError):
                    _copy_if_it_serves(bytecode, then / bytecode.relative_to(today))

    def _import_built(self, packages: Sequence[str], additions: Additions) -> Snapshot:
        site = self._scratch / "built"
        site.mkdir(exist_ok=True)
        built = dataclasses.replace(self._checkout.with_settings(search_paths=(site,)), root=site)
        return self._import(
            built, packages, additions, declared_metadata(self._checkout), self._build
        )

    def _build(self) -> None:
        from apicompat.install.installer import Installer

        site, top = self._scratch / "built", self._revision.top
        if any(site.iterdir()):
            return
        self._progress.note(f"building {self._revision.name}")
        with scratch_folder() as copy:
            export_commit(self._revision, top, copy)  # a build may reach outside its project
            installer = Installer(self._today, self._progress)
            build_into(site, copy, top, self._past.folder, self._version, installer)

    def _import(
        self,
        checkout: Checkout,
        packages: Sequence[str],
        additions: Additions,
        metadata: dict[str, Metadata] | None = None,
        fill: Callable[[], None] = lambda: None,
    ) -> Snapshot:
        revision = self._revision
        submodules = list(self._copied.submodules.values())
        content = repr((revision.commit, submodules, self._version, additions.content))
        copy = Copy(self._scratch, content, f"in a checkout of {revision.name}", self._lent, fill)
        return take_snapshot(
            checkout,
            packages,
            self._progress,
            metadata,
            copy,
            skip_any=not checkout.settings.no_skip,
            confined=True,
            insides=self._wanted.insides,
            leading_paths=list(map(str, additions.paths)),
        )


def _copy_if_it_serves(bytecode: Path, place: Path) -> None:
    source, twin = (Path(source_from_cache(str(each))) for each in (bytecode, place))
    if twin.resolve() != twin or place.resolve() != place:  # a link may lead out of the copy
        return
    if source.read_bytes() == twin.read_bytes() and not is_stale(str(bytecode)):
        status = source.stat()
        os.utime(twin, ns=(status.st_atime_ns, status.st_mtime_ns))  # as the bytecode has it
        place.parent.mkdir(exist_ok=True)
        place.write_bytes(bytecode.read_bytes())
        later = time.time_ns() + 10**9  # or a coarse clock would make it look stale
        os.utime(place, ns=(later, later))


def _may_have_had_code(path: Path) -> bool:
    """By what is there today. One that is not checked out is absent from both sides."""
    if path.is_dir():
        return has_code(path)
    return path.suffix in (".py", ".pyi") or not (path.suffix or path.exists())


def _is_outgrown(dependency: Dependency, record: InstallRecord | None) -> bool:
    with contextlib.suppress(ValueError):  # its bounds, or the version, are not well formed
        if record and not dependency.marker:
            bounds = Requirement(dependency.name + dependency.bounds).specifier
            return not bounds.contains(record.version, prereleases=True)
    return False
