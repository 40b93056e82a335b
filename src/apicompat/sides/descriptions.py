"""The kinds of side that an API can come from, and how the command line names them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from apicompat.errors import ApicompatError

_PINNED_REQUIREMENT = re.compile(r"(?P<name>\w[\w.-]*)(\[[\w.,-]+\])?==\w[\w.!+-]*")


@dataclass(frozen=True)
class LiveCode:
    """The project's packages, as they are now."""


@dataclass(frozen=True)
class GoldensFolder:
    path: Path


@dataclass(frozen=True)
class GitRef:
    """The goldens that were committed at a ref."""

    ref: str
    version: str | None = None  # `release.baseline` works it out


@dataclass(frozen=True)
class Wheel:
    file: Path


@dataclass(frozen=True)
class PublishedRelease:
    distribution: str
    requirement: str  # `name==version`, perhaps with extras


SideDescription = LiveCode | GoldensFolder | GitRef | Wheel | PublishedRelease


def parse_side(text: str) -> SideDescription:
    """What OLD or NEW means."""
    if Path(text).is_dir():
        return GoldensFolder(Path(text))
    if text.startswith("git:"):
        return GitRef(text.removeprefix("git:"))
    if text.endswith(".whl") and Path(text).is_file():
        return Wheel(Path(text))
    if pinned := _PINNED_REQUIREMENT.fullmatch(text):
        return PublishedRelease(pinned["name"], text)
    raise ApicompatError(
        f"{text!r} is not a goldens directory, git:REF, a wheel file or name==version"
    )
