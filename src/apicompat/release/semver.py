"""The version bump that findings call for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from apicompat.model.findings import Finding, Severity
from apicompat.project.versions import StatedVersion
from apicompat.system.errors import ApicompatError

if TYPE_CHECKING:
    from packaging.version import Version


Bump = Literal["none", "patch", "minor", "major"]
_BEFORE_1_0 = re.compile(r"v?0+(\.|$)")


def needed_bump(findings: Sequence[Finding], released: StatedVersion | None) -> Bump:
    """Before 1.0, each kind of change moves the next number down."""
    if not findings:
        return "none"
    is_breaking = any(each.severity is Severity.BREAKING for each in findings)
    if released and _BEFORE_1_0.match(released.text):
        return "minor" if is_breaking else "patch"
    return "major" if is_breaking else "minor"


def allows_breaks(released: str | None, upcoming: str | None) -> bool:
    """Whether the step between two versions tells users to expect breaks."""
    return _rises(released, upcoming, places=1)


def allows_additions(released: str | None, upcoming: str | None) -> bool:
    """Whether the step is a minor one at least."""
    return _rises(released, upcoming, places=2)


def _rises(released: str | None, upcoming: str | None, places: int) -> bool:
    """In its first numbers, of which before 1.0 one more counts."""
    old, new = _checked_version(released), _checked_version(upcoming)
    if old is None or new is None:
        return False
    if old.major == 0:
        places += 1
    before, after = ((each.major, each.minor, each.micro)[:places] for each in (old, new))
    return (new.epoch, after) > (old.epoch, before)


def _checked_version(text: str | None) -> Version | None:
    from packaging.version import InvalidVersion, Version

    if not text:
        return None
    try:
        return Version(text)
    except InvalidVersion as error:
        raise ApicompatError(f"{error}; a version looks like 1.2.0") from None
