"""The version bump that findings call for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from apicompat.errors import ApicompatError
from apicompat.model.findings import Finding, Severity

Bump = Literal["none", "patch", "minor", "major"]


def needed_bump(findings: Sequence[Finding], released: str | None) -> Bump:
    """Before 1.0, each kind of change moves the next number down."""
    if not findings:
        return "none"
    is_early = re.match(r"v?0+(\.|$)", released or "") is not None
    if any(each.severity is Severity.BREAKING for each in findings):
        return "minor" if is_early else "major"
    return "patch" if is_early else "minor"


def allows_breaks(released: str | None, upcoming: str | None) -> bool:
    """Whether the step between two versions tells users to expect breaks."""
    from packaging.version import InvalidVersion, Version

    try:
        old, new = (Version(text) if text else None for text in (released, upcoming))
    except InvalidVersion as error:
        raise ApicompatError(f"{error}; a version looks like 1.2.0") from None
    if old is None or new is None:
        return False
    width = 2 if old.major else 3
    return (new.epoch, new.major, new.minor)[:width] > (old.epoch, old.major, old.minor)[:width]
