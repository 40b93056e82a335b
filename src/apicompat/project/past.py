"""The project at an earlier commit: where it lay, what it declared, and its settings."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.golden.folder import MANIFEST, USUAL_PLACES, Folder, check_limits
from apicompat.golden.names import SUFFIX
from apicompat.project.checkout import Checkout
from apicompat.project.metadata_files import METADATA_FILES, MetadataFiles
from apicompat.project.packages import has_source
from apicompat.project.settings import Settings, read_keys
from apicompat.project.tables import lookup
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.project.workspace import Workspace, inherited_keys, workspace_around
from apicompat.system.errors import ApicompatError
from apicompat.system.files import parse_toml

# What says which API there was. Other keys may be ones that this version doesn't know.
_KEYS = {
    *("packages", "goldens", "search-paths", "setup", "public", "listing"),
    *("exclude", "include", "optional", "unstable", "unstable-decorators"),
    *("promised", "dependents"),
}


class PastProject:
    """Its paths are those that the files would have if the commit were checked out."""

    def __init__(self, revision: Revision, checkout: Checkout, folder: Path | None = None) -> None:
        """`folder` is that of another project in the commit, to be read in place of today's."""
        self._other = folder
        self.revision = revision
        self._today = checkout

    @functools.cached_property
    def folder(self) -> Path:
        """Where it is today, unless it has been moved."""
        if self._other:
            return self._other
        here = self._today.project
        name = self._today.project_files.name
        if not name or self.files_in(here).name == name:
            return here
        for file in history.find_files(self.revision, METADATA_FILES):
            if self.files_in(file.parent).name == name:
                return file.parent
        return here

    def path_then(self, path: Path) -> Path:
        """Where a file of today's project would have been."""
        if path.is_relative_to(self._today.project):
            return self.folder / path.relative_to(self._today.project)
        return path

    @property
    def exists(self) -> bool:
        return history.has_path(self.revision, self.folder)

    @functools.cached_property
    def pyproject(self) -> dict[str, Any]:
        return self.document(self.folder / "pyproject.toml")

    def declared_version(self) -> StatedVersion | None:
        return declared_version(self.files_in(self.folder))

    @property
    def settings(self) -> Settings:
        return self.written_settings or Settings()

    @functools.cached_property
    def written_settings(self) -> Settings | None:
        """None if it had no `[tool.apicompat]`."""
        settings = self._settings_in(self.path_then(self._today.root) / self._today.settings_file)
        if settings is None:  # they may have been moved to a file of their own since
            return self._settings_in(self.folder / "pyproject.toml")
        return settings

    @functools.cached_property
    def workspace(self) -> Workspace | None:
        """The one of which it was a member."""
        return workspace_around(self.folder, self.document)

    def _settings_in(self, file: Path) -> Settings | None:
        table = lookup(self.document(file), "tool", "apicompat")
        if file.name == "pyproject.toml" and self.workspace:
            if inherited := inherited_keys(self.workspace):
                table = inherited | (table if isinstance(table, dict) else {})
        if not isinstance(table, dict):
            return None
        try:
            known = {key: table[key] for key in table.keys() & _KEYS}
            return Settings(**read_keys(known, file.parent))
        except ApicompatError as error:
            raise ApicompatError(f"{history.label_of(self.revision, file)}: {error}") from None

    def document(self, file: Path) -> dict[str, Any]:
        label = history.label_of(self.revision, file)
        return parse_toml(history.read_file(self.revision, file) or b"", label)

    def files_in(self, folder: Path) -> MetadataFiles:
        return MetadataFiles(lambda name: history.read_file(self.revision, folder / name))


def committed_goldens(
    revision: Revision, checkout: Checkout, project: Path | None = None
) -> Folder | None:
    """From where they are today, or else where the settings had them, or else where they were."""
    past = PastProject(revision, checkout, project)
    places = [past.path_then(checkout.goldens)]
    if past.written_settings and "goldens" not in checkout.settings.from_flags:
        places.append(past.settings.goldens or past.path_then(checkout.root) / USUAL_PLACES[0])
    if project:
        places += [project / place for place in USUAL_PLACES]
    for place in places:
        if folder := _read_folder_at(revision, place):
            return folder
    return None if project else _moved_away(revision, checkout)


def _moved_away(revision: Revision, checkout: Checkout) -> Folder | None:
    """The one folder of this project's goldens that the commit has and the working tree doesn't."""
    folders = []
    for manifest in history.find_files(revision, (MANIFEST,)):
        folder = None if manifest.exists() else _read_folder_at(revision, manifest.parent)
        if folder and any(has_source(checkout, package) for package in folder.packages()):
            folders.append(folder)
    return folders[0] if len(folders) == 1 else None


# The gate asks twice: whether there are any, and then for their API.
@functools.lru_cache(maxsize=2)
def _read_folder_at(revision: Revision, path: Path) -> Folder | None:
    if not path.resolve().is_relative_to(revision.top.resolve()):
        return None
    listing = history.ids_in(revision, path)
    ids = {name: listing[name] for name in listing if name.endswith(SUFFIX) or name == MANIFEST}
    if ids.keys() <= {MANIFEST}:
        return None
    label = history.label_of(revision, path)
    check_limits(label, history.sizes_of(revision.top, ids))
    files = {
        name: history.through_lfs(revision, path / name, data)
        for name, data in history.read_objects(revision.top, ids).items()
    }
    manifest = files.pop(MANIFEST, None)
    return Folder(label, files, manifest)
