"""The project as it is being committed: how it differs from the working tree, and a copy."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.cache.store import Cache
from apicompat.git.copies import export_index, link
from apicompat.git.index import Staging
from apicompat.git.repository import up_to_the_top
from apicompat.golden.folder import MANIFEST, read_folder
from apicompat.golden.names import SUFFIX
from apicompat.probe.request import Redirect
from apicompat.project import layout
from apicompat.project.checkout import Checkout, load_checkout, settings_files
from apicompat.project.interpreter import find_python
from apicompat.project.packages import choose_packages, search_paths, source_paths
from apicompat.project.settings import Flags
from apicompat.system import trust
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder, shown

_METADATA_SUFFIXES = (".egg-info", ".dist-info")
_PROSE_SUFFIXES = (".md", ".rst")
_NEVER_IMPORTED = frozenset({"benchmarks", "doc", "docs", "examples", "test", "tests"})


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

    def real_checkout(self) -> Checkout:
        """The staged settings, with the working tree's paths: for git, and for reports."""
        return load_checkout(self.flags, read_from=self._settings_file)

    def checkout(self) -> Checkout:
        """The staged settings, with the copy's paths and the project's own interpreter."""
        real = self.real_checkout()
        checkout = dataclasses.replace(
            real.with_settings(accepted=self.place_of(real.accepted)),
            root=self.place_of(real.root),
            goldens=self.place_of(real.goldens),
            # It spares a second import when only the goldens have changed.
            cache=real.cache and Cache(self.top.parent / "cache"),
            redirect=self._redirect(),
        )
        checkout.root.mkdir(parents=True, exist_ok=True)
        if real.settings.search_paths is not None:
            paths = tuple(map(self._search_path, real.settings.search_paths))
            checkout = checkout.with_settings(search_paths=paths)
        if trust.may_import() and find_python(checkout) != find_python(real):
            checkout = checkout.with_settings(python=find_python(real))
        return checkout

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
        for folder in (*up_to_the_top(Path.cwd(), self.staging.top), self.staging.top):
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
            if file.suffix in layout.MODULE_SUFFIXES and "site-packages" not in file.parts:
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
    checkout = copy.real_checkout()
    records = [*unstaged_goldens(staging, checkout), *unstaged_ledger(staging, checkout)]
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


def is_all_staged(staging: Staging, flags: Flags) -> bool:
    """Whether judging the working tree is as good as judging the index. In doubt, it is not."""
    if unstaged_settings(staging, flags):
        return False
    checkout = load_checkout(flags)
    if unstaged_goldens(staging, checkout) or unstaged_ledger(staging, checkout):
        return False
    try:
        return not unstaged_sources(staging, checkout)
    except ApicompatError:  # the working tree has no package, but the index may
        return False


def unstaged_settings(staging: Staging, flags: Flags) -> list[Path]:
    differing = {*staging.changed, *staging.untracked, *staging.unmerged}
    return sorted(differing.intersection(settings_files(flags)))


def unstaged_goldens(staging: Staging, checkout: Checkout) -> list[Path]:
    """Those that git ignores too: unlike a generated module, they must be committed."""
    folder = checkout.goldens.resolve()
    files = {file for file in (*staging.changed, *staging.unmerged) if file.parent == folder}
    with contextlib.suppress(OSError):
        files.update(file for file in folder.iterdir() if _is_left_out(staging, file))
    return sorted(file for file in files if file.name == MANIFEST or file.suffix == SUFFIX)


def unstaged_ledger(staging: Staging, checkout: Checkout) -> list[Path]:
    file = checkout.accepted.resolve()
    if file in staging.changed or (file.exists() and _is_left_out(staging, file)):
        return [file]
    return []


def _is_left_out(staging: Staging, file: Path) -> bool:
    """Of the files that a commit to this repository could hold."""
    if staging.holds(file) or not file.is_relative_to(staging.top):
        return False
    return not any(map(staging.holds, file.parents))  # a folder in the index is a submodule


def unstaged_sources(staging: Staging, checkout: Checkout) -> list[Path]:
    files = [*staging.changed, *staging.unmerged, *staging.untracked]
    return relevant_files(staging, checkout, files)


def relevant_files(staging: Staging, checkout: Checkout, files: Sequence[Path]) -> list[Path]:
    """Those that importing the packages, or reading their version, may depend on."""
    if not files:
        return []
    root = checkout.root.resolve()
    folders = [folder.resolve() for folder in search_paths(checkout)]
    names = choose_packages(checkout, read_folder(checkout.goldens))
    packages = [path.resolve() for path in source_paths(checkout, names)]
    relevant = []
    for file in files:
        if any(map(file.is_relative_to, packages)):
            relevant.append(file)
        elif staging.holds(file) or _may_be_imported(file, folders):
            if _may_be_read(file, root, staging.top):
                relevant.append(file)
    return relevant


def _may_be_read(file: Path, root: Path, top: Path) -> bool:
    """For a file outside the packages, such as VERSION or a module of a sibling project."""
    if file.is_relative_to(root):
        is_candidate = file.suffix not in _PROSE_SUFFIXES
        parts = file.relative_to(root).parts
    else:
        is_candidate = file.suffix in layout.MODULE_SUFFIXES
        parts = file.relative_to(top).parts
    return is_candidate and _NEVER_IMPORTED.isdisjoint(parts)


def _may_be_imported(file: Path, folders: Sequence[Path]) -> bool:
    if file.suffix not in layout.MODULE_SUFFIXES or "site-packages" in file.parts:
        return False
    return any(map(file.is_relative_to, folders)) or layout.is_regular_package(file.parent)
