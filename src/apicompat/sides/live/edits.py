"""Edits that leave the API as it was: to comments, and to bodies that the import never ran."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from apicompat.probe.request import ENTRY
from apicompat.probe.result import Editable
from apicompat.sides.live.cache import Cache, digest

Moves = Mapping[int, int]  # from the line that a definition had to the one that it has

_MOST_BYTES_TO_JUDGE = 512 * 1024  # beyond that an import is the quicker way
_TIMEOUT = 60


def moves_by_file(
    edited: Mapping[str, Editable], cache: Cache, python: str
) -> dict[str, Moves] | None:
    """None if any of the edits may have changed the API."""
    answers: dict[str, bytes | None] = {}
    questions = {}
    for file, before in edited.items():
        try:
            source = Path(file).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(source).hexdigest() != before.digest:
            questions[file] = json.dumps([file, before, source.hex()]).encode()
            answers[file] = _kept_answer(cache, python, file, questions[file])
    unanswered = [file for file in questions if answers[file] is None]
    if sum(map(os.path.getsize, unanswered)) > _MOST_BYTES_TO_JUDGE:
        return None
    new_answers = _ask(python, cache, [questions[file] for file in unanswered])
    for file, answer in zip(unanswered, new_answers, strict=False):
        cache.write(_entry(python, file), [digest([questions[file]]).encode(), answer])
        answers[file] = answer
    if len(new_answers) < len(unanswered):
        return None
    return {file: dict(json.loads(answer)) for file, answer in answers.items() if answer}


def _kept_answer(cache: Cache, python: str, file: str, question: bytes) -> bytes | None:
    lines = cache.read(_entry(python, file))
    if lines is None or lines[0] != digest([question]).encode():
        return None
    return lines[1]


def _ask(python: str, cache: Cache, questions: list[bytes]) -> list[bytes]:
    """The answers, up to the first edit that is in doubt."""
    if not questions:
        return []
    import subprocess

    command = [python, "-I", "-S", ENTRY, "edits", str(cache.facts)]
    try:
        result = subprocess.run(
            command, input=b"\n".join(questions), capture_output=True, timeout=_TIMEOUT, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return []  # as for a syntax error, which the import will explain
    return result.stdout.splitlines()


def _entry(*paths: str) -> str:
    return f"edits/moves-{digest(map(os.fsencode, paths))[:32]}"
