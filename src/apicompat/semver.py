"""The version bump that findings call for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from apicompat.model import Finding, Severity

Bump = Literal["none", "patch", "minor", "major"]


def needed_bump(findings: Sequence[Finding], released: str | None) -> Bump:
    """Before 1.0, each kind of change moves the next number down."""
    if not findings:
        return "none"
    is_early = re.match(r"v?0+(\.|$)", released or "") is not None
    if any(each.severity is Severity.BREAKING for each in findings):
        return "minor" if is_early else "major"
    return "patch" if is_early else "minor"
