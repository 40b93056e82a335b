"""The goldens that were committed at a git ref."""

from __future__ import annotations

import functools
from pathlib import Path

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.golden.folder import MANIFEST, USUAL_PLACES, Folder, check_limits
from apicompat.golden.names import SUFFIX
from apicompat.project.config import Config
from apicompat.project.packages import has_source
from apicompat.project.past import PastProject


def committed_goldens(
    revision: Revision, config: Config, project: Path | None = None
) -> Folder | None:
    """From where they are today, or else where the settings had them, or else where they were."""
    past = PastProject(revision, config, project)
    places = [past.path_then(config.goldens)]
    if past.settings is not None and "goldens" not in config.from_flags:
        places.append(past.settings.get("goldens", past.path_then(config.root) / USUAL_PLACES[0]))
    if project:
        places += [project / place for place in USUAL_PLACES]
    for place in places:
        if folder := _read_folder_at(revision, place):
            return folder
    return None if project else _moved_away(revision, config)


def _moved_away(revision: Revision, config: Config) -> Folder | None:
    """The one folder of this project's goldens that the commit has and the working tree doesn't."""
    folders = []
    for manifest in history.find_files(revision, (MANIFEST,)):
        folder = None if manifest.exists() else _read_folder_at(revision, manifest.parent)
        if folder and any(has_source(config, package) for package in folder.packages()):
            folders.append(folder)
    return folders[0] if len(folders) == 1 else None


# The gate asks twice: whether there are any, and then for their API.
@functools.lru_cache(maxsize=2)
def _read_folder_at(revision: Revision, path: Path) -> Folder | None:
    if not path.resolve().is_relative_to(revision.top.resolve()):
        return None
    listing = history.list_folder(revision, path)
    blobs = [blob for blob in listing if blob.name.endswith(SUFFIX)]
    if not blobs:
        return None
    blobs += [blob for blob in listing if blob.name == MANIFEST]
    label = history.label_of(revision, path)
    check_limits(label, {blob.name: blob.size for blob in blobs})
    files = history.read_blobs(revision, path, blobs)
    manifest = files.pop(MANIFEST, None)
    return Folder(label, files, manifest)
