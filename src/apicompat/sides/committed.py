"""The goldens that were committed at a git ref."""

from __future__ import annotations

import functools
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.golden.folder import MANIFEST, Folder, check_limits
from apicompat.golden.names import SUFFIX
from apicompat.project import history
from apicompat.project.config import Config
from apicompat.sides.descriptions import GitRef


def committed_goldens(side: GitRef, config: Config) -> Folder:
    return _read_folder_at(history.find_revision(config.root, side.ref), config.goldens)


# The gate asks twice: for the release's packages, and then for their API.
@functools.lru_cache(maxsize=1)
def _read_folder_at(revision: history.Revision, path: Path) -> Folder:
    label = history.label_of(revision, path)
    listing = history.list_folder(revision, path)
    blobs = [blob for blob in listing if blob.name.endswith(SUFFIX)]
    if not blobs:
        raise ApicompatError(
            f"no goldens at {label}; compare with a ref that has them committed, or use "
            "`apicompat diff` on the released wheel"
        )
    blobs += [blob for blob in listing if blob.name == MANIFEST]
    check_limits(label, {blob.name: blob.size for blob in blobs})
    files = history.read_blobs(revision, blobs, label)
    manifest = files.pop(MANIFEST, None)
    return Folder(label, files, manifest)
