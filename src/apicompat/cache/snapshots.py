"""The probe's result from an earlier run, and whether it still holds."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.cache.inputs import Surroundings, file_state, gather
from apicompat.cache.store import Cache, FactStore, key_of
from apicompat.probe.request import ENTRY
from apicompat.probe.result import Editable, Footprint, ResultLines
from apicompat.system import processes

_MOST_BYTES_TO_JUDGE = 512 * 1024  # beyond that an import is the quicker way
_TIMEOUT = 60
_ANY_FOLDER = "<temporary>"


class KeptSnapshot(NamedTuple):
    lines: ResultLines
    changed_files: Sequence[str]
    has_same_surroundings: bool
    editable: Mapping[str, Sequence[Any]]  # as in the footprint

    def still_holds(self, cache: Cache, facts: FactStore, python: str) -> bool:
        """Whether no more has changed than comments, and bodies that the import never ran."""
        if not self.has_same_surroundings or set(self.changed_files) - self.editable.keys():
            return False
        edited = {file: Editable(*self.editable[file]) for file in self.changed_files}
        return _are_harmless(edited, cache, facts, python)


def find_snapshot(cache: Cache, key: str) -> KeptSnapshot | None:
    lines = cache.read(key)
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
    cache: Cache,
    key: str,
    lines: ResultLines,
    footprint: Footprint,
    python: str,
    started: int,
    copy: Copy | None,
) -> None:
    """Unless it may be out of date already. `started` is when the probe was."""
    if os.path.realpath(footprint.python) != os.path.realpath(python):
        return  # a launcher, such as pyenv's shim, may start another interpreter the next time
    if copy:
        lines, footprint = copy.to_keep(lines), copy.outside(footprint)
        python = os.path.realpath(python)
    inputs = gather(footprint, python)
    states = {file: file_state(file) for file in inputs.files}
    surroundings = inputs.surroundings
    head = [states, surroundings, surroundings.digest(), footprint.editable]
    if not inputs.changed_since(started):  # last, so that it covers the time that the rest takes
        cache.write(key, [json.dumps(head).encode(), *lines])
    cache.drop_oldest("snapshot")


def _are_harmless(
    edited: Mapping[str, Editable], cache: Cache, facts: FactStore, python: str
) -> bool:
    """The project's Python judges each edit once."""
    questions = {}
    size = 0
    for file, before in edited.items():
        try:
            source = Path(file).read_bytes()
        except OSError:
            return False
        key, question = key_of("edit", python, file), json.dumps([before, source.hex()])
        is_edited = hashlib.sha256(source).hexdigest() != before.digest
        if is_edited and cache.recall(key, [question.encode()]) is None:
            questions[key] = question.encode()
            size += len(source)
    if not questions or size > _MOST_BYTES_TO_JUDGE:
        return not questions
    if all(each.python == sys.version for each in edited.values()):
        from apicompat.probe.edits import verdicts

        answers = list(itertools.takewhile(bool, verdicts(str(facts.folder), questions.values())))
    else:
        command = [python, "-I", "-S", ENTRY, "probe.edits", str(facts.folder)]
        edits = b"\n".join(questions.values())
        answers = list(map(bool, processes.lines_from(command, stdin=edits, timeout=_TIMEOUT)))
    for key in list(questions)[: len(answers)]:  # they end at the first edit that is in doubt
        cache.remember(key, [questions[key]])
    return len(answers) == len(questions)


class Copy(NamedTuple):
    """A side whose files lie in a temporary folder: an old commit, a release or a wheel.

    The cache keeps what the probe said of it, and none of the files. They are known by their
    content, and the folder has another name each time.
    """

    folder: Path  # its name is unique, and it holds all that `content` stands for
    content: str | None  # None if nothing can tell, so that no result is kept
    place: str  # how a user gets the same files, as in "in a checkout of v1.0"
    ignored: Sequence[Path] = ()  # today's secret files, which it has been lent
    fill: Callable[[], None] = lambda: None  # slow work that is needed only for an import

    def anywhere(self, text: str) -> str:
        return text.replace(self.folder.name, _ANY_FOLDER)

    def to_keep(self, lines: ResultLines) -> ResultLines:
        return _replacing(self.folder.name, _ANY_FOLDER, lines)

    def from_kept(self, lines: ResultLines) -> ResultLines:
        return _replacing(_ANY_FOLDER, self.folder.name, lines)

    def outside(self, footprint: Footprint) -> Footprint:
        """What else the result depends on. That includes the files that are only linked to."""

        def outer(paths: Sequence[str]) -> list[str]:
            return [path for path in paths if self.folder.name not in path]

        lent = [str(Path(file).resolve()) for file in footprint.files if self.folder.name in file]
        return footprint._replace(
            files=outer([*footprint.files, *lent]),
            folders=outer(footprint.folders),
            listed_folders=outer(footprint.listed_folders),
            trees=outer(footprint.trees),
            editable={},
        )


def _replacing(old: str, new: str, lines: ResultLines) -> ResultLines:
    return ResultLines(*(line.replace(old.encode(), new.encode()) for line in lines))
