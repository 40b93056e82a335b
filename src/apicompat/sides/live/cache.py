"""Results that are kept between runs. Any fault here makes a miss, never an error."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import time
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from apicompat.project.config import is_in_ci
from apicompat.sides.live.inputs import code_below, file_state

_TOOL = str(Path(__file__).parents[2])
_MARKS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",  # backups pass over it
}
_IDLE_SECONDS = 30 * 24 * 3600  # after which a project's folder is deleted


def open_cache(folder: Path | None) -> Cache | None:
    """None under CI, where a pass must rest on nothing but that run."""
    if folder is None or is_in_ci():
        return None
    return Cache(folder)


def digest(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(b"%d:" % len(part))
        total.update(part)
    return total.hexdigest()


@functools.cache
def _tool_state() -> bytes:
    states = [file + file_state(file) for file in code_below(_TOOL)]
    return digest(map(os.fsencode, states)).encode()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.facts = folder / "facts"

    def start(self) -> int | None:
        """Make the folder, and tell the time by its file system. None if it can't be written."""
        try:
            if not self.folder.exists():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._delete_idle_neighbours()
            for name, text in _MARKS.items():
                (self.folder / name).write_bytes(text)
            self.facts.mkdir(exist_ok=True)
            (self.folder / "edits").mkdir(exist_ok=True)
            return (self.folder / ".gitignore").stat().st_mtime_ns
        except OSError:
            return None

    def _delete_idle_neighbours(self) -> None:
        import shutil

        for mark in self.folder.parent.glob("*/CACHEDIR.TAG"):
            with contextlib.suppress(OSError):  # another run may be doing the same
                if time.time() - mark.stat().st_mtime > _IDLE_SECONDS:
                    shutil.rmtree(mark.parent)

    def read(self, name: str) -> list[bytes] | None:
        try:
            seal, _, payload = (self.folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        if seal != _seal(name, payload):
            return None
        return payload.split(b"\n")

    def write(self, name: str, lines: Sequence[bytes]) -> None:
        payload = b"\n".join(lines)
        with contextlib.suppress(OSError):  # no rename: the seal exposes a half-written entry
            (self.folder / name).unlink(missing_ok=True)
            with (self.folder / name).open("xb") as stream:
                stream.writelines([_seal(name, payload), b"\n", payload])

    def drop_oldest(self, pattern: str, most_kept: int) -> None:
        with contextlib.suppress(OSError):
            entries = sorted(self.folder.glob(pattern), key=os.path.getmtime)
            for entry in entries[:-most_kept]:
                entry.unlink()


def _seal(name: str, payload: bytes) -> bytes:
    return b"%s %s %d %d" % (_tool_state(), name.encode(), len(payload), zlib.crc32(payload))
