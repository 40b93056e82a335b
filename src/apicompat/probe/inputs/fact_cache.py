"""Source facts stored by content, so that a file is parsed once, by either process."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import pickle
import sys
import warnings
import zlib

from ...source import arguments, bodies, facts, imports, outline, statements
from ...source.extraction import extract
from ...source.facts import Facts
from ...source.statements import decoded
from .files import read_source
from .watching import read_unwatched

_CHECKSUM_SIZE = 4
_KINDS_OF_FACT = {
    name: value
    for module in (arguments, bodies, facts, imports, outline, statements)
    for name, value in vars(module).items()
    if isinstance(value, type) and issubclass(value, tuple)
}


class _FactUnpickler(pickle.Unpickler):
    """Builds nothing but facts, whatever an entry asks for."""

    def find_class(self, module: str, name: str) -> type:
        if name not in _KINDS_OF_FACT:
            raise pickle.UnpicklingError(f"{name} is no kind of fact")
        return _KINDS_OF_FACT[name]


class FactCache:
    """An entry holds the digests of its source and of the extractor, a checksum, and the facts."""

    def __init__(self, folder: str, is_kept: bool = True) -> None:
        """Only a folder that is kept for another run has a use for outlines."""
        self._is_kept = is_kept
        self.loaded: dict[str, Facts] = {}  # by file
        self._folder = folder
        self._extractor = _digest_of_extractor()

    def load(self, file: str) -> Facts:
        """The facts of a file; none if it can't be read or parsed."""
        if file not in self.loaded:
            source, digest = _read(file)
            self.loaded[file] = self.stored(file, digest) or self._extract(file, source, digest)
        return self.loaded[file]

    def stored(self, file: str, digest: bytes) -> Facts | None:
        """The facts that the file had when its source had this digest."""
        key = digest + self._extractor
        entry = io.BytesIO(read_unwatched(self._entry(file)))
        if entry.read(len(key)) != key:
            return None
        checksum = entry.read(_CHECKSUM_SIZE)
        payload = entry.read()
        if checksum != _checksum(payload):
            return None
        loaded: Facts = _FactUnpickler(io.BytesIO(payload)).load()
        return loaded

    def prepare(self, file: str) -> bytes:
        """Store a file's facts, unless they are there already. Returns its source's digest."""
        source, digest = _read(file)
        key = digest + self._extractor
        if read_unwatched(self._entry(file), len(key)) != key:
            self._extract(file, source, digest)
        return digest

    def _entry(self, file: str) -> str:
        # One entry per file and interpreter, so that edits don't make the cache grow.
        name = hashlib.sha256(os.fsencode(file + sys.version)).hexdigest()[:32]
        return os.path.join(self._folder, name)

    def _extract(self, file: str, source: bytes, digest: bytes) -> Facts:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                extracted = extract(decoded(source), with_outline=self._is_kept)
            payload = pickle.dumps(extracted, pickle.HIGHEST_PROTOCOL)
        except (SyntaxError, ValueError, RecursionError):
            return facts.no_facts()
        # No rename: the checksum exposes an entry that is half written.
        with contextlib.suppress(OSError), open(self._entry(file), "wb") as stream:
            stream.write(digest + self._extractor + _checksum(payload) + payload)
        return extracted


def _read(file: str) -> tuple[bytes, bytes]:
    """The source and its digest."""
    source = read_source(file)
    return source, hashlib.sha256(source).digest()


def _digest_of_extractor() -> bytes:
    """Of the code that reads facts and of the interpreter, since either may change a file's."""
    digest = hashlib.sha256(sys.version.encode() + read_unwatched(__file__))
    folder = os.path.dirname(facts.__file__)
    for name in sorted(os.listdir(folder)):
        digest.update(read_unwatched(os.path.join(folder, name)))
    return digest.digest()


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_SIZE, "big")
