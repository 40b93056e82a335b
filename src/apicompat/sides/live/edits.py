"""Edits that leave the API as it was: to comments, and to bodies that the import never ran."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from apicompat.probe.request import ENTRY
from apicompat.sides.live.cache import Cache, digest

Moves = Mapping[int, int]  # from the line that a definition had to the one that it has

_OUTSIDE_BODIES = re.compile(rb"^(?:    )?(?:def |class |@).*|^\w.*", re.MULTILINE)
_MOST_BYTES_TO_JUDGE = 512 * 1024  # beyond that an import is the quicker way
_TIMEOUT = 60


class Edit(NamedTuple):
    file: str
    old: bytes
    lines_run: Sequence[int]  # a line of each function that ran, or whose body was read


def keep_source(cache: Cache, file: str, state: str) -> None:
    """A copy to compare the file with, once it has been edited."""
    if source_kept(cache, file, state) is None and (source := _read(file)) is not None:
        cache.write(_entry("source", file), [state.encode(), source])


def source_kept(cache: Cache, file: str, state: str) -> bytes | None:
    lines = cache.read(_entry("source", file), most_lines=2)
    if lines is None or lines[0] != state.encode():
        return None
    return lines[1]


def moves_by_file(edits: Sequence[Edit], cache: Cache, python: str) -> dict[str, Moves] | None:
    """None if any of the edits may have changed the API."""
    answers: dict[str, bytes | None] = {}
    questions = {}
    for file, old, lines_run in edits:
        new = _read(file)
        if new is None or _is_plainly_more_than_bodies(old, new):
            return None
        if new != old:
            questions[file] = json.dumps([old.hex(), new.hex(), lines_run]).encode()
            answers[file] = _kept_answer(cache, python, file, questions[file])
    unanswered = [file for file in questions if answers[file] is None]
    if sum(map(os.path.getsize, unanswered)) > _MOST_BYTES_TO_JUDGE:
        return None
    new_answers = _ask(python, [questions[file] for file in unanswered])
    for file, answer in zip(unanswered, new_answers, strict=False):
        cache.write(_entry("moves", python, file), [digest([questions[file]]).encode(), answer])
        answers[file] = answer
    if len(new_answers) < len(unanswered):
        return None
    return {file: dict(json.loads(answer)) for file, answer in answers.items() if answer}


def _kept_answer(cache: Cache, python: str, file: str, question: bytes) -> bytes | None:
    lines = cache.read(_entry("moves", python, file))
    if lines is None or lines[0] != digest([question]).encode():
        return None
    return lines[1]


def _is_plainly_more_than_bodies(old: bytes, new: bytes) -> bool:
    """It spares asking. A wrong guess costs only time."""
    return _OUTSIDE_BODIES.findall(old) != _OUTSIDE_BODIES.findall(new)


def _ask(python: str, questions: list[bytes]) -> list[bytes]:
    """The answers, up to the first edit that is in doubt."""
    if not questions:
        return []
    import subprocess

    command = [python, "-I", "-S", ENTRY, "edits", "-"]
    try:
        result = subprocess.run(
            command, input=b"\n".join(questions), capture_output=True, timeout=_TIMEOUT, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return []  # as for a syntax error, which the import will explain
    return result.stdout.splitlines()


def _entry(kind: str, *paths: str) -> str:
    return f"edits/{kind}-{digest(map(os.fsencode, paths))[:32]}"


def _read(file: str) -> bytes | None:
    try:
        return Path(file).read_bytes()
    except OSError:
        return None
