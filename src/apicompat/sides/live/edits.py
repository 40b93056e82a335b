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
    answers = {}
    questions = {}
    for file, old, lines_run in edits:
        new = _read(file)
        if new is None or _is_plainly_more_than_bodies(old, new):
            return None
        if new == old:
            continue
        question = json.dumps([old.hex(), new.hex(), lines_run]).encode()
        kept = cache.read(_entry("moves", file))
        if kept and kept[0] == _label(question, python):
            answers[file] = kept[1]
        else:
            questions[file] = question
    for file, answer in zip(questions, _ask(python, list(questions.values())), strict=False):
        cache.write(_entry("moves", file), [_label(questions[file], python), answer])
        answers[file] = answer
    if questions.keys() - answers.keys():
        return None
    return {file: dict(json.loads(answer)) for file, answer in answers.items()}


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


def _label(question: bytes, python: str) -> bytes:
    return digest([question, os.fsencode(python)]).encode()


def _entry(kind: str, file: str) -> str:
    return f"edits/{kind}-{digest([os.fsencode(file)])[:32]}"


def _read(file: str) -> bytes | None:
    try:
        return Path(file).read_bytes()
    except OSError:
        return None
