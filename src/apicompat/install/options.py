"""`--with` and `--exclude-newer`, checked and put as uv reads them."""

from __future__ import annotations

import datetime
import os
import re
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from apicompat.install.indexes import redacted
from apicompat.project.metadata_files import normalized
from apicompat.project.settings import Settings
from apicompat.system.errors import ApicompatError


@dataclass(frozen=True)
class ReleaseOptions:
    additions: tuple[str, ...] = ()
    exclude_newer: str | None = None  # a time in UTC
    refused_date: bool = False  # one was given, and this side can't be installed with it


def release_options(settings: Settings) -> ReleaseOptions:
    additions = tuple(sorted(map(_requirement, settings.with_requirements)))
    if settings.exclude_newer is None:
        return ReleaseOptions(additions)
    return ReleaseOptions(additions, _cutoff(settings.exclude_newer))


def relaxed(options: ReleaseOptions, failure: str) -> ReleaseOptions:
    """Without the date, or else without the additions that the installer blamed, or else all."""
    if options.exclude_newer:
        return ReleaseOptions(options.additions, refused_date=True)
    words = set(map(normalized, re.findall(r"[\w.-]+", failure)))
    kept = []
    for addition in options.additions:
        if normalized(Requirement(addition).name) not in words:
            kept.append(addition)
    if len(kept) == len(options.additions):
        kept = []
    return ReleaseOptions(tuple(kept), refused_date=options.refused_date)


def refuse_adding(library: str, options: ReleaseOptions) -> None:
    for addition in map(Requirement, options.additions):
        is_the_library = normalized(addition.name) == normalized(library)
        if is_the_library and (addition.specifier or addition.url):
            raise ApicompatError(f"--with can't choose a version of {library}, which is compared")


def _requirement(text: str) -> str:
    written = text
    if text.endswith(".whl") and os.path.isfile(text):
        file = Path(text).absolute()
        written = f"{file.name.partition('-')[0]} @ {file.as_uri()}"
    try:
        requirement = Requirement(written)
    except InvalidRequirement:
        requirement = None
    if requirement is None or requirement.name.endswith(".whl"):
        raise ApicompatError(
            f"--with takes a requirement, such as 'numpy<2', or a wheel, not {redacted(text)!r}"
        )
    return str(requirement)


def _cutoff(text: str) -> str:
    """uv would read a bare date in the local time zone."""
    try:
        moment = datetime.datetime.fromisoformat(text)
        if len(text) <= len("2024-01-31"):
            moment += datetime.timedelta(days=1)
        moment = moment.replace(tzinfo=moment.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    except (ValueError, OverflowError):
        raise ApicompatError(
            "--exclude-newer takes a date, such as 2024-01-31, or a time, such as "
            f"2024-01-31T12:00:00Z, not {text!r}"
        ) from None
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")
