"""The version bump that findings call for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from apicompat.model.findings import Finding, Severity, is_about_types, is_addition
from apicompat.project.versions import StatedVersion
from apicompat.system.errors import ApicompatError

if TYPE_CHECKING:
    from packaging.version import Version


Bump = Literal["none", "patch", "minor", "major"]
FIRST_YEAR = 1990  # a first number from here on is a date
_FIT_FOR_A_PATCH = {"dependency-narrowed", "result-changed"}  # a fix changes a result
_BEFORE_1_0 = re.compile(r"v?0+(\.|$)")


def needed_bump(
    findings: Sequence[Finding],
    released: StatedVersion | None,
    is_promised: Callable[[Finding], bool] = lambda addition: True,
) -> Bump:
    """Before 1.0, each kind of change moves the next number down."""
    if not findings:
        return "none"
    is_breaking = any(each.severity is Severity.BREAKING for each in findings)
    if released and _BEFORE_1_0.match(released.text):
        return "minor" if is_breaking else "patch"
    if is_breaking:
        return "major"
    return "minor" if any(exceeds_a_patch(each, is_promised) for each in findings) else "patch"


def exceeds_a_patch(finding: Finding, is_promised: Callable[[Finding], bool]) -> bool:
    if finding.severity is Severity.COMPATIBLE:
        return is_addition(finding) and is_promised(finding)
    if finding.severity is Severity.BREAKING:
        return True
    return not (finding.is_excused or is_about_types(finding) or finding.rule in _FIT_FOR_A_PATCH)


def version_after(released: str, bump: Bump) -> str:
    """With as many numbers as that one has. A pre-release is followed by its final release."""
    old = _checked_version(released)
    assert old is not None
    if old.major >= FIRST_YEAR:
        raise ApicompatError(f"{released} is a date, so the changes don't decide the next version")
    is_for_breaks = bump == ("major" if old.major else "minor")
    if old.is_prerelease and not is_for_breaks:
        return old.base_version
    place = {"major": 0, "minor": 1}.get(bump, 2)
    numbers = [*(*old.release, 0, 0)[: place + 1]]
    numbers[-1] += 1
    numbers += [0] * (len(old.release) - len(numbers))
    return (f"{old.epoch}!" if old.epoch else "") + ".".join(map(str, numbers))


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
