"""The probe's result from an earlier run, and whether it still holds."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from apicompat.probe.result import Editable, Footprint, ResultLines
from apicompat.sides.live.cache import Cache
from apicompat.sides.live.edits import Moves, moves_by_file
from apicompat.sides.live.inputs import Surroundings, file_state, gather

_MOST_SNAPSHOTS = 64
_LITTLE_SOURCE = 64 * 1024  # bytes: parsing that many takes less time than starting a process


class KeptSnapshot(NamedTuple):
    lines: ResultLines
    changed_files: Sequence[str]
    has_same_surroundings: bool
    editable: Mapping[str, Sequence[Any]]  # as in the footprint

    def moves(self, cache: Cache, python: str) -> dict[str, Moves] | None:
        """How its lines have moved, by file. None if more than that may have changed."""
        if not self.has_same_surroundings or set(self.changed_files) - self.editable.keys():
            return None
        edited = {file: Editable(*self.editable[file]) for file in self.changed_files}
        return moves_by_file(edited, cache, python)

    def has_most_facts(self) -> bool:
        """Whether little is left to parse. A wrong guess costs only time."""
        size = 0
        for file in self.changed_files:
            with contextlib.suppress(OSError):
                size += os.path.getsize(file)
        return size < _LITTLE_SOURCE


def find_snapshot(cache: Cache, key: str) -> KeptSnapshot | None:
    lines = cache.read(f"snapshot-{key}")
    if lines is None:
        return None
    states, surroundings, their_digest, editable = json.loads(lines[0])
    return KeptSnapshot(
        lines=ResultLines(*lines[1:]),
        changed_files=[file for file, state in states.items() if file_state(file) != state],
        has_same_surroundings=Surroundings(*surroundings).digest() == their_digest,
        editable=editable,
    )


def keep_snapshot(
    cache: Cache, key: str, lines: ResultLines, footprint: Footprint, python: str, started: int
) -> None:
    """Unless it may be out of date already. `started` is when the probe was."""
    inputs = gather(footprint, python)
    states = {file: file_state(file) for file in inputs.files}
    surroundings = inputs.surroundings
    head = [states, surroundings, surroundings.digest(), footprint.editable]
    if not inputs.changed_since(started):  # last, so that it covers the time that the rest takes
        cache.write(f"snapshot-{key}", [json.dumps(head).encode(), *lines])
    cache.drop_oldest("snapshot-*", _MOST_SNAPSHOTS)
