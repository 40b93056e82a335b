"""Findings."""

from __future__ import annotations

import enum
from dataclasses import dataclass


class Severity(enum.StrEnum):
    """Worst first. `ERROR` belongs to `apicompat docs`."""

    BREAKING = "breaking"
    ERROR = "error"
    WARNING = "warning"
    COMPATIBLE = "compatible"


@dataclass(frozen=True, slots=True)
class Finding:
    """One cause of a difference. `also` lists the other public paths where it shows."""

    rule: str
    severity: Severity
    path: str
    message: str
    old: str | None = None
    new: str | None = None
    example: str | None = None
    file: str | None = None
    line: int | None = None
    also: tuple[str, ...] = ()
