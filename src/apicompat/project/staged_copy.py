"""The project as it is being committed, in a temporary folder."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from apicompat.git.copies import link
from apicompat.git.index import Staging, export_index
from apicompat.probe.request import Redirect
from apicompat.project import layout
from apicompat.project.config import Config
from apicompat.project.config_loading import Flags, load_config
from apicompat.project.interpreter import find_python
from apicompat.project.unstaged import MODULE_SUFFIXES, unstaged_goldens, unstaged_ledger
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder, shown

_METADATA_SUFFIXES = (".egg-info", ".dist-info")


@dataclass(frozen=True)
class StagedCopy:
    staging: Staging
    flags: Flags
    top: Path  # stands for the top of the work tree

    def place_of(self, path: Path) -> Path:
        """Where the copy has a path of the working tree. One outside it stands for itself."""
        resolved = path.resolve()
        if not resolved.is_relative_to(self.staging.top):
            return path
        return self.top / resolved.relative_to(self.staging.top)

    def real_config(self) -> Config:
        """The staged settings, with the working tree's paths: for git, and for reports."""
        return load_config(self.flags, read_from=self._settings_file)

    def config(self) -> Config:
        """The staged settings, with the copy's paths and the project's own interpreter."""
        real = self.real_config()
        config = dataclasses.replace(
            real,
            root=self.place_of(real.root),
            goldens=self.place_of(real.goldens),
            accepted=self.place_of(real.root / real.accepted),
            redirect=self._redirect(),
        )
        config.root.mkdir(parents=True, exist_ok=True)
        if real.search_paths is not None:
            paths = tuple(map(self._search_path, real.search_paths))
            config = dataclasses.replace(config, search_paths=paths)
        if real.cache:  # it spares a second import when only the goldens have changed
            config = dataclasses.replace(config, cache=self.top.parent / "cache")
        python = find_python(real)
        if find_python(config) != python:
            config = dataclasses.replace(config, python=python)
        return config

    def take(self, files: Iterable[Path]) -> None:
        """Make the copy what it would be if these files were staged too."""
        for file in files:
            place = self.top / file.relative_to(self.staging.top)
            place.unlink(missing_ok=True)
            if file.exists():
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, place)
        _add_generated_files(self)  # a new folder may hold some

    def with_real_paths(self, text: str) -> str:
        """The text, with each path in the copy turned into the working tree's."""
        here = Path.cwd()
        for folder in (here, *here.parents, self.staging.top):
            if not folder.is_relative_to(self.staging.top):
                continue
            prefix = f"{shown(folder)}/".removeprefix("./")
            for spelling in _spellings(self.place_of(folder)):
                text = text.replace(f"{spelling}/", prefix).replace(f"{spelling}{os.sep}", prefix)
        for spelling in _spellings(self.top):
            text = text.replace(spelling, shown(self.staging.top))
        return text

    def _settings_file(self, file: Path) -> Path:
        place = self.place_of(file)
        if file == self.flags.config and not place.exists():  # it was asked for by name
            return file
        return place

    def _search_path(self, folder: Path) -> Path:
        """One that git ignores, such as build/lib, holds a build, which no commit has."""
        if any(folder.resolve().is_relative_to(ignored) for ignored in self.staging.ignored):
            return folder
        return self.place_of(folder)

    def _redirect(self) -> Redirect:
        absent = []
        for file in self.staging.untracked:
            if file.suffix in MODULE_SUFFIXES and "site-packages" not in file.parts:
                absent.append(str(file))
        return {"source": str(self.staging.top), "target": str(self.top), "absent": absent}


def _spellings(path: Path) -> list[str]:
    """The relative one first, since it may end with the absolute one."""
    return [shown(path), path.as_posix(), str(path)]


@contextlib.contextmanager
def staged_copy(staging: Staging, flags: Flags) -> Iterator[StagedCopy]:
    if staging.unmerged:
        raise ApicompatError(
            f"{shown(staging.unmerged[0])} has a merge conflict; resolve it and `git add` the file"
        )
    with scratch_folder() as scratch:
        copy = StagedCopy(staging, flags, scratch / "staged")
        try:
            copy.top.mkdir()
            export_index(staging, copy.top)
            for folder in staging.submodules():
                link(folder, copy.place_of(folder))
            _add_generated_files(copy)
            yield copy
        except ApicompatError as error:
            raise ApicompatError(copy.with_real_paths(str(error))) from None


def _add_generated_files(copy: StagedCopy) -> None:
    """No commit holds a built extension or a `_version.py`, yet the import needs them."""
    staging = copy.staging
    config = copy.real_config()
    records = [*unstaged_goldens(staging, config), *unstaged_ledger(staging, config)]
    must_be_committed = set(records)
    for file in records:
        must_be_committed.update(file.parents)
    untracked_folders = {file.parent for file in staging.untracked}
    for path in staging.ignored:
        if path in must_be_committed or not _may_be_generated(path):
            continue
        place = copy.top / path.relative_to(staging.top)
        if place.parent.is_dir():
            link(path, place)
        elif _is_in_a_package(place) and path.parent not in untracked_folders:
            link(path, place)  # its folder holds generated files alone


def _is_in_a_package(path: Path) -> bool:
    return any(map(layout.is_regular_package, path.parents))


def _may_be_generated(path: Path) -> bool:
    """As opposed to an environment, a build folder or a cache."""
    if not path.is_dir():
        return path.suffix != ".pyc"
    if path.name == "__pycache__":
        return False
    if path.suffix in _METADATA_SUFFIXES:
        return True
    return layout.is_regular_package(path) or _is_in_a_package(path)
