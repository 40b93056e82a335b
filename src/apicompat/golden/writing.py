"""Bringing a folder of goldens up to date: which files must change, and changing them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from apicompat.files import TEMPORARY_SUFFIX, delete_file, replace_files
from apicompat.golden import codec
from apicompat.golden.folder import MANIFEST, check_limits
from apicompat.golden.store import StoredGoldens, by_file_name
from apicompat.model.api import Api


@dataclass(frozen=True)
class FileChanges:
    write: Mapping[str, bytes]
    delete: Sequence[str]

    def names(self) -> list[str]:
        return [*self.write, *self.delete]


def plan_changes(stored: StoredGoldens, api: Api, label: str) -> FileChanges:
    """What would make the goldens record this API. One that already means the same is kept."""
    wanted = by_file_name(api)
    write = {}
    for name, golden in wanted.items():
        current = stored.by_file.get(name)
        if current is not golden and current != golden:  # `is` spares a deep comparison
            write[name] = codec.render(golden, api.dialect)
    check_limits(label, {name: len(write.get(name, b"")) for name in wanted})
    present = {*stored.by_file, *stored.malformed}
    return FileChanges(write, sorted(present - wanted.keys()))


def apply_changes(folder: Path, changes: FileChanges, manifest: bytes | None) -> None:
    """Call this under `write_lock`."""
    for leftover in folder.glob(f".*{TEMPORARY_SUFFIX}"):
        delete_file(leftover)
    contents = {}
    if manifest is not None:  # it goes first, to mark a half-filled folder as ours
        contents[folder / MANIFEST] = manifest
    for name, data in changes.write.items():
        contents[folder / name] = data
    replace_files(contents)
    for name in changes.delete:
        delete_file(folder / name)


def write_lock(folder: Path) -> AbstractContextManager[object]:
    """One writer at a time. The lock lives elsewhere, so that the folder holds goldens alone."""
    import tempfile

    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(f"{Path.home()}{folder.resolve()}")).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"apicompat-{name}.lock"))
