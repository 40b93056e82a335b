"""The probe's result from an earlier run, and whether it still holds."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from apicompat.probe.result import Footprint, ResultLines
from apicompat.sides.live.cache import Cache
from apicompat.sides.live.edits import Edit, Moves, keep_source, moves_by_file, source_kept
from apicompat.sides.live.inputs import Surroundings, file_state, gather

_MOST_SNAPSHOTS = 32
_LITTLE_SOURCE = 64 * 1024  # bytes: parsing that many takes less time than starting a process


class KeptSnapshot(NamedTuple):
    lines: ResultLines
    changed_files: Mapping[str, str]  # each with the state that it had
    has_same_surroundings: bool
    editable: Mapping[str, list[int]]  # by file: a line of each body that matters

    def moves(self, cache: Cache, python: str) -> dict[str, Moves] | None:
        """How its lines have moved, by file. None if more than that may have changed."""
        if not self.has_same_surroundings or self.changed_files.keys() - self.editable.keys():
            return None
        edits = []
        for file, state in self.changed_files.items():
            old = source_kept(cache, file, state)
            if old is None:
                return None
            edits.append(Edit(file, old, self.editable[file]))
        return moves_by_file(edits, cache, python)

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
        changed_files={file: state for file, state in states.items() if file_state(file) != state},
        has_same_surroundings=Surroundings(*surroundings).digest() == their_digest,
        editable=editable,
    )


def keep_snapshot(
    cache: Cache, key: str, lines: ResultLines, footprint: Footprint, python: str, started: int
) -> None:
    """Unless it may be out of date already. `started` is when the probe was."""
    inputs = gather(footprint, python)
    states = {file: file_state(file) for file in inputs.files}
    editable = _editable(footprint, inputs.own_files)
    for file in editable:
        keep_source(cache, file, states[file])
    surroundings = inputs.surroundings
    head = [states, surroundings, surroundings.digest(), editable]
    if not inputs.changed_since(started):  # last, so that it covers the time that the rest takes
        cache.write(f"snapshot-{key}", [json.dumps(head).encode(), *lines])
    cache.drop_oldest("snapshot-*", _MOST_SNAPSHOTS)


def _editable(footprint: Footprint, own_files: set[str]) -> dict[str, Sequence[int]]:
    """The package's own source, less what the import or the walk has read as text."""
    if footprint.lines_run is None:
        return {}
    editable = {}
    for file in own_files.difference(footprint.read_whole):
        if file.endswith(".py"):
            editable[file] = footprint.lines_run.get(file, [])
    return editable
