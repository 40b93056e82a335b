"""How bad a finding is. It stands apart so that a run with no findings doesn't load their classes.

The probe doesn't load this file, which needs Python 3.11.
"""

from __future__ import annotations

import enum


class Severity(enum.StrEnum):
    """Worst first. `ERROR` belongs to `apicompat docs`."""

    BREAKING = "breaking"
    ERROR = "error"
    WARNING = "warning"
    COMPATIBLE = "compatible"
