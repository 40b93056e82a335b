"""Source facts stored by content, so that a file is parsed once, by whichever process is first."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import pickle
import sys
import warnings
import zlib
from collections.abc import Iterator

from ...source import arguments, bodies, facts, imports, outline, statements
from ...source.extraction import extract
from ...source.facts import Facts
from ...source.statements import decoded
from .files import read_source
from .watching import read_unwatched

if sys.platform != "win32":
    import fcntl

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
    """An entry is named for its source and for the extractor. It holds a checksum and the facts."""

    def __init__(self, folder: str) -> None:
        self.loaded: dict[str, Facts] = {}  # by file
        self.digests: dict[str, str] = {}  # of the source of each of those
        self._entries: dict[str, bytes] = {}
        self._folder = folder
        self._extractor = _digest_of_extractor()

    def load(self, file: str) -> Facts:
        """The facts of a file; none if it can't be read or parsed."""
        if file not in self.loaded:
            source, digest = _read(file)
            found = self.stored(digest)
            if found is None:
                with _locked(self._entry(digest), wait=True):
                    found = self.stored(digest) or self._extract(source, digest)
            self.loaded[file], self.digests[file] = found, digest
        return self.loaded[file]

    def stored(self, digest: str) -> Facts | None:
        """Those of the source that has this digest."""
        entry = read_unwatched(self._entry(digest))
        checksum, payload = entry[:_CHECKSUM_SIZE], entry[_CHECKSUM_SIZE:]
        if not payload or checksum != _checksum(payload):
            return None
        loaded: Facts = _FactUnpickler(io.BytesIO(payload)).load()
        return loaded

    def may_spell(self, file: str, word: str) -> bool:
        """Whether the facts of a loaded file may have it. To walk them takes far longer."""
        if file not in self._entries:
            self._entries[file] = read_unwatched(self._entry(self.digests[file]))
        entry = self._entries[file]
        return word.encode() in entry or not entry

    def prepare(self, file: str) -> str:
        """Store a file's facts, unless another process sees to it. Returns its source's digest."""
        source, digest = _read(file)
        with _locked(self._entry(digest), wait=False) as is_ours:
            if is_ours and not read_unwatched(self._entry(digest), 1):
                self._extract(source, digest)
        return digest

    def _entry(self, digest: str) -> str:
        name = hashlib.sha256(self._extractor + digest.encode()).hexdigest()[:40]
        return os.path.join(self._folder, f"facts-{name}")

    def _extract(self, source: bytes, digest: str) -> Facts:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                extracted = extract(decoded(source))
            payload = pickle.dumps(extracted, pickle.HIGHEST_PROTOCOL)
        except (SyntaxError, ValueError, RecursionError):
            return facts.no_facts()
        # No rename: the checksum exposes an entry that is half written.
        with contextlib.suppress(OSError), open(self._entry(digest), "wb") as stream:
            stream.write(_checksum(payload) + payload)
        return extracted


@contextlib.contextmanager
def _locked(entry: str, *, wait: bool) -> Iterator[bool]:
    """False if another process has the lock. Where there are none, two may do the same work."""
    is_ours = True
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            try:
                stream = stack.enter_context(open(entry, "ab", buffering=0))
                fcntl.flock(stream, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                is_ours = not isinstance(error, BlockingIOError)
        yield is_ours


def _read(file: str) -> tuple[bytes, str]:
    """The source and its digest."""
    source = read_source(file)
    return source, hashlib.sha256(source).hexdigest()


def _digest_of_extractor() -> bytes:
    """Of the code that reads facts and of the interpreter, since either may change a file's."""
    digest = hashlib.sha256(sys.version.encode() + read_unwatched(__file__))
    folder = os.path.dirname(facts.__file__)
    for name in sorted(os.listdir(folder)):
        digest.update(read_unwatched(os.path.join(folder, name)))
    return digest.digest()


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_SIZE, "big")
