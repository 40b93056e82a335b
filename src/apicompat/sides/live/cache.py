"""Results that are kept between runs. Any fault here makes a miss, never an error."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from apicompat.sides.live.inputs import Inputs, gather

_TOOL = str(Path(__file__).parents[2])
_MARKS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",  # backups pass over it
}
_MOST_SNAPSHOTS = 32
_LITTLE_SOURCE = (
    64 * 1024
)  # bytes: parsing that many takes less time than starting a process to do it


def open_cache(folder: Path | None) -> Cache | None:
    """None under CI, where a pass must rest on nothing but that run."""
    if folder is None or os.environ.get("CI", "").lower() not in ("", "0", "false"):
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
    files = gather([], [], [_TOOL]).files  # that is all its code, so no folder need be listed again
    return Inputs(files, []).digest().encode()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.facts = folder / "facts"

    def start(self) -> int | None:
        """Make the folder, and tell the time by its file system. None if it can't be written."""
        try:
            self.folder.mkdir(exist_ok=True)
            for name, text in _MARKS.items():
                (self.folder / name).write_bytes(text)
            self.facts.mkdir(exist_ok=True)
            return (self.folder / ".gitignore").stat().st_mtime_ns
        except OSError:
            return None

    def snapshot(self, key: str) -> list[bytes] | None:
        """The probe's result, if nothing that it read has changed."""
        lines = self._read(f"snapshot-{key}")
        if lines is None:
            return None
        state, files, folders = json.loads(lines[0])
        if Inputs(files, folders).digest() != state:
            return None
        return lines[1:]

    def has_most_facts(self, key: str) -> bool:
        """Whether little has changed since this snapshot. A wrong guess costs only time."""
        lines = self._read(f"snapshot-{key}")
        if lines is None:
            return False
        _, files, folders = json.loads(lines[0])
        try:
            written = (self.folder / f"snapshot-{key}").stat().st_mtime_ns
        except OSError:
            return False
        return Inputs(files, folders).bytes_changed_since(written) < _LITTLE_SOURCE

    def keep_snapshot(self, key: str, lines: Sequence[bytes], inputs: Inputs, started: int) -> None:
        state = inputs.digest()  # first, so that the test below covers the time that it takes
        if not inputs.changed_since(started):
            self._write(f"snapshot-{key}", [json.dumps([state, *inputs]).encode(), *lines])
        with contextlib.suppress(OSError):
            entries = sorted(self.folder.glob("snapshot-*"), key=os.path.getmtime)
            for entry in entries[:-_MOST_SNAPSHOTS]:
                entry.unlink()

    def has_matched(self, subject: str, state: str) -> bool:
        """Whether these very goldens were found to agree with this very API."""
        return self._read(f"match-{subject}") == [state.encode()]

    def keep_match(self, subject: str, state: str) -> None:
        if self.start() is not None:
            self._write(f"match-{subject}", [state.encode()])

    def _read(self, name: str) -> list[bytes] | None:
        try:
            seal, _, payload = (self.folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        if seal != _seal(name, payload):
            return None
        return payload.split(b"\n")

    def _write(self, name: str, lines: Sequence[bytes]) -> None:
        payload = b"\n".join(lines)
        with contextlib.suppress(OSError):  # no rename: the seal exposes a half-written entry
            (self.folder / name).unlink(missing_ok=True)
            with (self.folder / name).open("xb") as stream:
                stream.writelines([_seal(name, payload), b"\n", payload])


def _seal(name: str, payload: bytes) -> bytes:
    return b"%s %s %d %d" % (_tool_state(), name.encode(), len(payload), zlib.crc32(payload))
