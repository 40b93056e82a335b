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
    old = _checked_version(released)
    new = _checked_version(upcoming)
    if old is None or new is None:
        return False
    if old.major == 0:
        return (new.epoch, new.major, new.minor) > (old.epoch, old.major, old.minor)
    return (new.epoch, new.major) > (old.epoch, old.major)


def allows_additions(released: str | None, upcoming: str | None) -> bool:
    """Whether the step is a minor one at least, as which before 1.0 the third number counts."""
    old = _checked_version(released)
    new = _checked_version(upcoming)
    if old is None or new is None:
        return False
    if old.major == 0:
        return (new.epoch, new.major, new.minor, new.micro) > (old.epoch, 0, old.minor, old.micro)
    return (new.epoch, new.major, new.minor) > (old.epoch, old.major, old.minor)


def _checked_version(text: str | None) -> Version | None:
    from packaging.version import InvalidVersion, Version

    if not text:
        return None
    try:
        return Version(text)
    except InvalidVersion as error:
        raise ApicompatError(f"{error}; a version looks like 1.2.0") from None
