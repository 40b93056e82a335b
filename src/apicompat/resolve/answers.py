"""Yes, no, or None for "can't tell"."""

from __future__ import annotations

from collections.abc import Iterable

Answer = bool | None


def every(answers: Iterable[Answer]) -> Answer:
    given = set(answers)
    if False in given:
        return False
    return None if None in given else True


def some(answers: Iterable[Answer]) -> Answer:
    given = set(answers)
    if True in given:
        return True
    return None if None in given else False
