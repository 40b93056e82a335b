"""Source facts stored by content, so that a file is parsed once, by either process."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import os
import sys
import warnings
import zlib
from importlib.util import decode_source

from . import facts, syntax
from .facts import Facts


class FactCache:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        extractor = _read(facts.__file__) + _read(syntax.__file__)
        self.salt = hashlib.sha256(extractor + sys.version.encode()).digest()
        self.files_read: set[str] = set()

    def load(self, file: str) -> Facts:
        """The facts of a file; none if it can't be read or parsed."""
        self.files_read.add(file)
        source = _read(file)
        entry, key = self._entry(file, source)
        stored = _read(entry)
        if stored.startswith(key):
            checksum, payload = stored[len(key) : len(key) + 4], stored[len(key) + 4 :]
            if checksum == _checksum(payload):
                loaded: Facts = marshal.loads(payload)
                return loaded
        return self._parse(source, entry, key)

    def prepare(self, file: str) -> None:
        source = _read(file)
        entry, key = self._entry(file, source)
        if _read(entry, len(key)) != key:
            self._parse(source, entry, key)

    def _entry(self, file: str, source: bytes) -> tuple[str, bytes]:
        # One entry per file and interpreter, so that edits don't make the cache grow.
        name = hashlib.sha256(os.fsencode(file + sys.version)).hexdigest()[:32]
        return os.path.join(self.folder, name), hashlib.sha256(self.salt + source).digest()

    def _parse(self, source: bytes, entry: str, key: bytes) -> Facts:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                found = facts.extract(decode_source(source))
        except (SyntaxError, ValueError, RecursionError):
            return facts.no_facts()
        payload = marshal.dumps(dict(found))
        # No rename: the checksum exposes an entry that is half written.
        with contextlib.suppress(OSError), open(entry, "wb") as stream:
            stream.write(key + _checksum(payload) + payload)
        return found


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(4, "big")


def _read(file: str, size: int = -1) -> bytes:
    try:
        with open(file, "rb") as stream:
            return stream.read(size)
    except OSError:
        return b""
