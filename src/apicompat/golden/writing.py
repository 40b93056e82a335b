"""Bringing a folder of goldens up to date: which files must change, and changing them."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.golden import codec
from apicompat.golden.folder import MANIFEST, check_limits
from apicompat.golden.store import StoredGoldens, by_file_name
from apicompat.model.api import Api
from apicompat.system.files import delete_file, delete_leftovers, replace_files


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
    delete_leftovers(folder)  # even if there is nothing to write
    contents = {}
    if manifest is not None:  # it goes first, to mark a half-filled folder as ours
        contents[folder / MANIFEST] = manifest
    for name, data in changes.write.items():
        contents[folder / name] = data
    replace_files(contents)
    for name in changes.delete:
        delete_file(folder / name)


@contextlib.contextmanager
def write_lock(project: Path) -> Iterator[None]:
    """One writer at a time. It leaves no file behind."""
    if sys.platform == "win32":  # which can't lock a folder, but deletes a lock file after use
        import hashlib
        import tempfile

        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:16]
        with FileLock(Path(tempfile.gettempdir(), f"apicompat-{name}.lock")):
            yield
    else:
        import fcntl

        descriptor = os.open(project, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):  # some network file systems have no such lock
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
