"""The project at an earlier commit: where it lay, what it declared, and its settings."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.project.config import Config, Workspace
from apicompat.project.config_keys import read_keys
from apicompat.project.metadata_files import METADATA_FILES, MetadataFiles, files_in
from apicompat.project.tables import lookup
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.project.workspace import inherited_keys, workspace_around
from apicompat.system.errors import ApicompatError
from apicompat.system.files import parse_toml

# What says which API there was. Other keys may be ones that this version doesn't know.
_KEYS = {
    *("packages", "goldens", "search-paths", "setup", "public", "listing"),
    *("exclude", "include", "optional", "unstable", "unstable-decorators"),
}


class PastProject:
    """Its paths are those that the files would have if the commit were checked out."""

    def __init__(self, revision: Revision, config: Config, folder: Path | None = None) -> None:
        """`folder` is that of another project in the commit, to be read in place of today's."""
        self._other = folder
        self.revision = revision
        self._today = config

    @functools.cached_property
    def folder(self) -> Path:
        """Where it is today, unless it has been moved."""
        if self._other:
            return self._other
        here = self._today.project
        name = files_in(here).name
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

    def declared_version(self) -> StatedVersion | None:
        return declared_version(self.files_in(self.folder))

    @functools.cached_property
    def settings(self) -> dict[str, Any] | None:
        """Under the names of `Config`'s fields; None if it had no `[tool.apicompat]`."""
        settings = self._settings_in(self.path_then(self._today.root) / self._today.file_name)
        if settings is None:  # they may have been moved to a file of their own since
            return self._settings_in(self.folder / "pyproject.toml")
        return settings

    @functools.cached_property
    def workspace(self) -> Workspace | None:
        """The one of which it was a member."""
        return workspace_around(self.folder, self.document)

    def _settings_in(self, file: Path) -> dict[str, Any] | None:
        table = lookup(self.document(file), "tool", "apicompat")
        if file.name == "pyproject.toml" and self.workspace:
            if inherited := inherited_keys(self.workspace):
                table = inherited | (table if isinstance(table, dict) else {})
        if not isinstance(table, dict):
            return None
        try:
            return read_keys({key: table[key] for key in table.keys() & _KEYS}, file.parent)
        except ApicompatError as error:
            raise ApicompatError(f"{history.label_of(self.revision, file)}: {error}") from None

    def document(self, file: Path) -> dict[str, Any]:
        label = history.label_of(self.revision, file)
        return parse_toml(history.read_file(self.revision, file) or b"", label)

    def files_in(self, folder: Path) -> MetadataFiles:
        return MetadataFiles(lambda name: history.read_file(self.revision, folder / name))
