"""The code at a git ref, imported with the project's own interpreter and so its dependencies."""

from __future__ import annotations

import dataclasses
import functools
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.errors import ApicompatError
from apicompat.files import read_toml_if_any
from apicompat.probe.request import Metadata
from apicompat.progress import Progress
from apicompat.project import history, layout
from apicompat.project.checkout import export_commit, generated_files
from apicompat.project.config import Config
from apicompat.project.interpreter import find_python
from apicompat.project.metadata import declared_metadata
from apicompat.project.packages import PackageChoice, find_packages, has_source, search_paths
from apicompat.project.past import PastProject
from apicompat.project.shipped import find_shipped
from apicompat.project.siblings import needs_of
from apicompat.sides.descriptions import GitRef
from apicompat.sides.kept_folders import evict_beside, filled_folder, kept_folder
from apicompat.sides.live.dependencies import require_dependencies
from apicompat.sides.live.snapshot import Snapshot, take_snapshot
from apicompat.sides.old_siblings import with_fitting_siblings

if TYPE_CHECKING:  # most refs need no build, and the gate should start quickly
    from apicompat.sides.installing.installer import Installer

_MOST_KEPT = 32
_Attempt = Callable[[Config, Sequence[str], Path], tuple[Snapshot, Path]]


class OldCode:
    def __init__(self, side: GitRef, config: Config, progress: Progress) -> None:
        self._revision = side.revision
        self._version = side.version.text if side.version else "0"
        self._today = config
        self._past = PastProject(side.revision, config)
        self._python = find_python(config)
        self._progress = progress

    def snapshot(self, choose: PackageChoice) -> tuple[Snapshot, Path]:
        """With the folder that its files' paths start from."""
        require_dependencies(needs_of(self._today).dependencies, self._python, self._today)
        with filled_folder(self._kept_as("source"), self._export) as copy:
            config = self._config_in(copy)
            packages = choose(self._packages_in(config))
            if not packages:
                raise ApicompatError(f"{self._revision.name} has neither goldens nor the package")
            problems = []
            for attempt in self._ways_to_import(config, packages):
                try:
                    return attempt(config, packages, copy)
                except ApicompatError as error:
                    problems.append(str(error))
        causes = "; and ".join(dict.fromkeys(problems))
        raise ApicompatError(
            f"{self._revision.name} has no goldens, and its code can't be read: {causes}; "
            "compare with its wheel or name==version instead"
        )

    def _ways_to_import(self, config: Config, packages: Sequence[str]) -> list[_Attempt]:
        """A project that says nothing of a build has no step that could make a module."""
        has_script = any((config.root / name).exists() for name in ("setup.py", "setup.cfg"))
        if not has_script and "build-system" not in config.pyproject:
            return [self._import]
        if self._lacks_generated_files(config, packages):
            return [self._import_built, self._import]
        return [self._import, self._import_built]

    def _import_built(
        self, config: Config, packages: Sequence[str], _: Path
    ) -> tuple[Snapshot, Path]:
        with filled_folder(self._kept_as("built"), self._build) as site:
            built = dataclasses.replace(config, root=site, search_paths=(site,))
            return self._import(built, packages, site, declared_metadata(config))

    def _kept_as(self, form: str) -> Path | None:
        if self._today.cache is None:
            return None
        inputs = [history.path_in_repository(self._revision.top, self._exported_folder())]
        inputs += [each.commit for each in history.submodules(self._revision, self._revision.top)]
        if form == "built":
            inputs += [os.path.realpath(self._python), self._version, self._installer.key()]
        folder = kept_folder("commits", f"{self._revision.commit[:12]}-{form}", *inputs)
        evict_beside(folder, _MOST_KEPT)
        return folder

    def _exported_folder(self) -> Path:
        """The project's, unless its packages lay outside that."""
        paths = self._search_paths() or ()
        if all(path.is_relative_to(self._past.folder) for path in paths):
            return self._past.folder
        return self._revision.top

    def _export(self, copy: Path) -> None:
        folder = self._exported_folder()
        if not history.has_folder(self._revision, folder):
            raise ApicompatError(
                f"{self._revision.name} is older than this project: nothing to compare with"
            )
        copy.mkdir()
        export_commit(self._revision, folder, copy)

    def _search_paths(self) -> list[Path] | None:
        settings = self._past.settings
        if settings is not None and "search_paths" not in self._today.from_flags:
            return list(settings.get("search_paths", ())) or None
        return list(map(self._past.path_then, self._today.search_paths or ())) or None

    def _config_in(self, copy: Path) -> Config:
        """Today's settings, with the layout that the project had."""

        def inside(path: Path) -> Path:
            return copy / history.path_in_repository(self._revision.top, path)

        root = inside(self._past.folder)
        paths = tuple(filter(Path.exists, map(inside, self._search_paths() or ())))
        config = dataclasses.replace(
            self._today,
            root=root,
            python=self._python,
            search_paths=paths or None,
            pyproject=read_toml_if_any(root / "pyproject.toml"),
            reads_install_records=False,
        )
        if self._past.settings is not None and "setup" not in config.from_flags:
            config = dataclasses.replace(config, setup=self._past.settings.get("setup", ()))
        return config

    def _packages_in(self, config: Config) -> list[str]:
        if listed := (self._past.settings or {}).get("packages"):
            return list(listed)
        named = [package for package in config.packages if has_source(config, package)]
        is_guesswork = config.root in search_paths(config) and find_shipped(config).is_guess
        if named and is_guesswork:  # a folder beside the package need not have been shipped
            return named
        compiled = [each.name for each in find_shipped(self._today).packages if each.is_compiled]
        return sorted({*named, *find_packages(config)}) or compiled

    def _lacks_generated_files(self, config: Config, packages: Sequence[str]) -> bool:
        """It might import without them, through a fallback, and then differ from today's code."""
        if self._today.search_paths == ():  # today's is an installed copy
            return True
        for folder in search_paths(self._today):
            for file in generated_files(layout.path_of(folder, each) for each in packages):
                module = str(file.relative_to(folder)).partition(".")[0]
                if not any((each / f"{module}.py").exists() for each in search_paths(config)):
                    return True
        return False

    @functools.cached_property
    def _installer(self) -> Installer:
        from apicompat.sides.installing.choice import choose_installer

        return choose_installer(self._today, self._progress)

    def _build(self, site: Path) -> None:
        from apicompat.sides.installing.building import build

        self._progress.note(f"building {self._revision.name}, which has no goldens")
        with tempfile.TemporaryDirectory(prefix="apicompat-", ignore_cleanup_errors=True) as name:
            top = self._revision.top
            export_commit(self._revision, top, Path(name, "source"))  # a build may reach outside
            source = Path(name, "source", history.path_in_repository(top, self._past.folder))
            build(source, self._version, site, self._installer)

    def _import(
        self,
        config: Config,
        packages: Sequence[str],
        home: Path,
        metadata: dict[str, Metadata] | None = None,
    ) -> tuple[Snapshot, Path]:
        if config.cache:
            config = dataclasses.replace(config, cache=home / ".apicompat_cache")
        take = functools.partial(
            take_snapshot,
            config,
            packages,
            self._progress,
            metadata,
            skip_any=not config.no_skip,
            confined=True,
        )
        siblings = needs_of(config).sibling_paths
        if not siblings:
            return take(), home
        return with_fitting_siblings(take, siblings, self._revision, config), home
