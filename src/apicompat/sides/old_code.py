"""The code at a git ref, imported with the project's own interpreter and so its dependencies."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.git import history
from apicompat.git.copies import export_commit, link
from apicompat.golden.folder import has_goldens, read_folder
from apicompat.probe.request import Metadata
from apicompat.project.config import Config
from apicompat.project.ignored import find_ignored, module_at
from apicompat.project.interpreter import find_python
from apicompat.project.metadata import declared_metadata
from apicompat.project.metadata_files import has_a_build
from apicompat.project.packages import (
    PackageChoice,
    find_packages,
    has_source,
    outermost,
    search_paths,
)
from apicompat.project.past import PastProject
from apicompat.project.shipped import find_shipped
from apicompat.sides.building import build_into
from apicompat.sides.descriptions import GitRef
from apicompat.sides.live.copies import Copy
from apicompat.sides.live.snapshot import Snapshot, take_snapshot
from apicompat.sides.old_dependencies import Additions, asked_for, dropped_since
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_toml_if_any, scratch_folder
from apicompat.system.progress import Progress


class AbsentProjectError(ApicompatError):
    """The commit has nothing of the project's."""


class UnimportableCommitError(ApicompatError):
    """Its code doesn't import here, neither as it is nor built."""


class OldCode(NamedTuple):
    snapshot: Snapshot
    home: Path  # the folder that its files' paths start from, which has gone by now
    generated: Sequence[str]  # today's modules that git ignores, and that a build may not make


def import_commit(
    side: GitRef, choose: PackageChoice, config: Config, progress: Progress
) -> OldCode:
    with scratch_folder() as scratch:
        return _Commit(side, scratch, config, progress).read(choose)


class _Commit:
    def __init__(self, side: GitRef, scratch: Path, config: Config, progress: Progress) -> None:
        self._revision = side.revision
        self._version = side.version.text if side.version else "0"
        self._may_install = side.may_install
        self._today = config
        self._past = PastProject(side.revision, config, side.folder)
        self._progress = progress
        self._scratch = scratch
        self._source = scratch / "source"
        self._export()
        self._config = self._config_then()
        self._lent: list[Path] = []

    def read(self, choose: PackageChoice) -> OldCode:
        packages = choose(self._packages())
        if not packages:
            raise AbsentProjectError(f"{self._revision.name} has neither goldens nor the package")
        lacking = self._lend_ignored_files(packages)
        ways = [self._import_source]
        if self._may_install and has_a_build(self._config.root, self._config.pyproject):
            # Without a generated module it might import through a fallback, unlike today's.
            is_built_today = lacking or self._today.search_paths == ()
            ways.insert(0 if is_built_today else 1, self._import_built)
        given = asked_for(self._past, self._config, self._scratch, self._today, self._progress)
        problems = []
        for way in ways:
            try:
                snapshot = self._as_whole_as_can_be(functools.partial(way, packages), given)
            except ApicompatError as error:
                problems.append(str(error))
            else:
                home = self._source if way == self._import_source else snapshot.config.root
                return OldCode(snapshot, home, lacking)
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
        if not self._may_install:
            return None
        return dropped_since(self._past, self._config, self._scratch, self._today, self._progress)

    def _export(self) -> None:
        """The project's folder, unless its packages lay outside that."""
        folder = self._past.folder
        if not all(path.is_relative_to(folder) for path in self._search_paths() or ()):
            folder = self._revision.top
        if not history.has_folder(self._revision, folder):
            raise AbsentProjectError(
                f"{self._revision.name} is older than this project: nothing to compare with"
            )
        self._source.mkdir()
        export_commit(self._revision, folder, self._source)

    def _inside(self, path: Path) -> Path:
        return self._source / history.path_in_repository(self._revision.top, path)

    def _search_paths(self) -> list[Path] | None:
        settings = self._past.settings
        if settings is not None and "search_paths" not in self._today.from_flags:
            return list(settings.get("search_paths", ())) or None
        return list(map(self._past.path_then, self._today.search_paths or ())) or None

    def _config_then(self) -> Config:
        """Today's settings, with the layout that the project had."""
        root = self._inside(self._past.folder)
        paths = tuple(filter(Path.exists, map(self._inside, self._search_paths() or ())))
        config = dataclasses.replace(
            self._today,
            root=root,
            python=find_python(self._today),
            search_paths=paths or None,
            pyproject=read_toml_if_any(root / "pyproject.toml"),
            reads_install_records=False,
            redirect=None,
        )
        if self._past.settings is not None and "setup" not in config.from_flags:
            config = dataclasses.replace(config, setup=self._past.settings.get("setup", ()))
        if config.goldens.resolve().is_relative_to(self._revision.top.resolve()):
            if has_goldens(goldens := self._inside(self._past.path_then(config.goldens))):
                config = dataclasses.replace(config, goldens=goldens)
        listing = tuple(
            filter(Path.exists, map(self._inside, (self._past.settings or {}).get("listing", ())))
        )
        if config.public == "listing" and listing:
            config = dataclasses.replace(config, listing=listing)
        return config

    def _packages(self) -> list[str]:
        config = self._config
        if listed := (self._past.settings or {}).get("packages"):
            return list(listed)
        named = [package for package in config.packages if has_source(config, package)]
        if config.goldens.is_relative_to(self._source) and config.dialect == "apicompat":
            named += [
                each for each in read_folder(config.goldens).packages() if has_source(config, each)
            ]
        is_guesswork = config.root in search_paths(config) and find_shipped(config).is_guess
        if named and is_guesswork:  # a folder beside the package need not have been shipped
            return outermost(named)
        compiled = [each.name for each in find_shipped(self._today).packages if each.is_compiled]
        return outermost([*named, *find_packages(config)]) or compiled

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
        return [name for name in names if name and not has_source(self._config, name)]

    def _place_of(self, file: Path) -> Path:
        """Where the commit would have a file of today's, which may have moved with its package."""
        for today, then in zip(search_paths(self._today), search_paths(self._config), strict=False):
            if file.is_relative_to(today) and file.parent != today:
                return then / file.relative_to(today)
        return self._inside(self._past.path_then(file.parent)) / file.name

    def _import_source(self, packages: Sequence[str], additions: Additions) -> Snapshot:
        return self._import(self._config, packages, additions)

    def _import_built(self, packages: Sequence[str], additions: Additions) -> Snapshot:
        site = self._scratch / "built"
        site.mkdir(exist_ok=True)
        built = dataclasses.replace(self._config, root=site, search_paths=(site,))
        return self._import(
            built, packages, additions, declared_metadata(self._config), self._build
        )

    def _build(self) -> None:
        from apicompat.install.installer import Installer

        site, top = self._scratch / "built", self._revision.top
        if any(site.iterdir()):
            return
        self._progress.note(f"building {self._revision.name}")
        with scratch_folder() as copy:
            export_commit(self._revision, top, copy)  # a build may reach outside its project
            folder = history.path_in_repository(top, self._past.folder)
            build_into(site, copy, folder, self._version, Installer(self._today, self._progress))

    def _import(
        self,
        config: Config,
        packages: Sequence[str],
        additions: Additions,
        metadata: dict[str, Metadata] | None = None,
        fill: Callable[[], None] = lambda: None,
    ) -> Snapshot:
        submodules = [
            each.commit for each in history.submodules(self._revision, self._revision.top)
        ]
        content = repr((self._revision.commit, submodules, self._version, additions.content))
        copy = Copy(
            self._scratch, content, f"in a checkout of {self._revision.name}", self._lent, fill
        )
        return take_snapshot(
            config,
            packages,
            self._progress,
            metadata,
            copy,
            skip_any=not config.no_skip,
            confined=True,
            leading_paths=list(map(str, additions.paths)),
        )
