"""The cache's folder, and the entries in it."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import time
import weakref
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from apicompat.cache.inputs import code_below, file_state
from apicompat.system.processes import is_in_ci

_TOOL = str(Path(__file__).parents[1])
_TAG = "apicompat-cache"  # only a folder that has one is ever deleted
_MARKS = {
    _TAG: b"",
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",  # backups pass over it
}
_MOST_OF_A_KIND = 64
_LONGEST_WAIT = 0.02  # seconds
_DAY = 24 * 3600
_MONTH = 30 * _DAY  # after which an idle project's folder is deleted, and any file's facts


def cache_home() -> Path:
    """Outside any project, where no build and no commit can take it along."""
    if chosen := os.environ.get("APICOMPAT_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):
        native = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
        home = native or os.path.expanduser("~/.cache")
    return Path(home, "apicompat")


def cache_of(project: Path) -> Cache | None:
    """None under CI, where a pass must rest on an import in that very run."""
    if is_in_ci():
        return None
    return Cache(cache_home() / key_of(project.name[:40], project.absolute()))


def key_of(kind: str, *inputs: object) -> str:
    """The name of an entry. The inputs are known by their `repr`."""
    return f"{kind}-{digest([repr(inputs).encode()])[:24]}"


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

    def start(self) -> int | None:
        """Make the folder, and tell the time by its file system. None if it can't be written."""
        try:
            self._make()
            return _next_tick(self.folder / _TAG)
        except OSError:
            return None

    def _make(self) -> None:
        if not self.folder.exists():
            self._delete_idle_neighbours()
        _mark(self.folder)

    def _delete_idle_neighbours(self) -> None:
        for mark in self.folder.parent.glob(f"*/{_TAG}"):
            with contextlib.suppress(OSError):  # another run may be doing the same
                if _age_of(mark) > _MONTH:
                    shutil.rmtree(mark.parent)

    def read(self, key: str) -> list[bytes] | None:
        try:
            seal, _, payload = (self.folder / key).read_bytes().partition(b"\n")
        except OSError:
            return None
        if seal != _seal(key, payload):
            return None
        return payload.split(b"\n")

    def write(self, key: str, lines: Sequence[bytes]) -> None:
        payload = b"\n".join(lines)
        with contextlib.suppress(OSError):  # no rename: the seal exposes a half-written entry
            (self.folder / key).unlink(missing_ok=True)
            with (self.folder / key).open("xb") as stream:
                stream.writelines([_seal(key, payload), b"\n", payload])

    def recall(self, key: str, state: Iterable[bytes]) -> bytes | None:
        """What was remembered under this key, if that was for the very same state."""
        lines = self.read(key)
        return lines[1] if lines and lines[0] == digest(state).encode() else None

    def remember(self, key: str, state: Iterable[bytes], answer: bytes = b"") -> None:
        with contextlib.suppress(OSError):
            self._make()
            self.write(key, [digest(state).encode(), answer])

    def drop_oldest(self, kind: str) -> None:
        with contextlib.suppress(OSError):
            entries = sorted(self.folder.glob(f"{kind}-*"), key=os.path.getmtime)
            for entry in entries[:-_MOST_OF_A_KIND]:
                entry.unlink()


class FactStore:
    """Where probes leave what they have read from source, under a digest of each file's content.

    Nothing else decides those facts, so they hold for any project, any side and any machine.
    """

    def __init__(self, kept_in: Path | None = None) -> None:
        self._kept_in = kept_in

    @functools.cached_property
    def folder(self) -> Path:
        """If none can be kept, it is one that the probes of this run share."""
        if self._kept_in:
            with contextlib.suppress(OSError):
                _delete_old_facts(self._kept_in)
                return self._kept_in
        import tempfile

        folder = Path(tempfile.mkdtemp(prefix="apicompat-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder


def _delete_old_facts(folder: Path) -> None:
    """Once a day. It makes the folder, too."""
    if (folder / _TAG).exists() and _age_of(folder / _TAG) < _DAY:
        return
    _mark(folder)
    for entry in folder.glob("facts-*"):
        with contextlib.suppress(FileNotFoundError):
            if _age_of(entry) > _MONTH:
                entry.unlink()


def _mark(folder: Path) -> None:
    """Make it a folder of the cache, which is in use."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, text in _MARKS.items():
        (folder / name).write_bytes(text)


def _next_tick(file: Path) -> int:
    """Its clock moves in steps, and an edit just before a run must not seem to come during it."""
    first = now = file.stat().st_mtime_ns
    deadline = time.monotonic() + _LONGEST_WAIT
    while now == first and time.monotonic() < deadline:
        time.sleep(0.001)
        file.touch()
        now = file.stat().st_mtime_ns
    return now


def _age_of(file: Path) -> float:
    return time.time() - file.stat().st_mtime


def _seal(key: str, payload: bytes) -> bytes:
    return b"%s %s %d %d" % (_tool_state(), key.encode(), len(payload), zlib.crc32(payload))
