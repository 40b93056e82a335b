"""Which tags name releases, and which of those is the latest. Nothing here asks git."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from packaging.version import InvalidVersion, Version

_VERSION_IN_TAG = re.compile(r"^v?(?P<plain>\d+(\.\d+.*)?)$|[-_/@]v?(?P<prefixed>\d+\.\d+.*)$")
_PLAIN_RELEASE_TAG = r"(release[-_/])?v?(\d+\.|\d{1,3}$)"


def tag_version(tag: str) -> Version | None:
    """`v1.2.0`, `1.2` and `mylib-1.2.0` all name a version."""
    match = _VERSION_IN_TAG.search(tag)
    if match is None:
        return None
    try:
        return Version(match["plain"] or match["prefixed"])
    except InvalidVersion:
        return None


def highest_release(tags: Iterable[str], project_name: str) -> str | None:
    """The tag of the highest final version, or else of the highest pre-release."""
    versions = {}
    for tag in tags:
        if version := tag_version(tag):
            versions[tag] = version
    releases = _likeliest_kind(list(versions), project_name)
    finals = [tag for tag in releases if not versions[tag].is_prerelease]
    return max(finals or releases, key=versions.__getitem__, default=None)


def _likeliest_kind(tags: list[str], project_name: str) -> list[str]:
    """Other things get tags too (`docs-2024.1`, `20240101`), so only one kind counts."""
    name = re.sub(r"[^\w.-]", "", project_name)
    any_spelling = re.sub(r"[-_.]+", "[-_.]", name)
    for pattern in (rf"{any_spelling}[-_/@]v?\d", _PLAIN_RELEASE_TAG):
        matching = [tag for tag in tags if re.match(pattern, tag, re.IGNORECASE)]
        if matching:
            return matching
    return tags


def being_released(
    tags_at_head: Sequence[str], upcoming: str | None, pushed_tag: str | None
) -> list[str]:
    """The tags of the release that is being checked, which can't be its own baseline."""
    version = tag_version(upcoming or "")
    tags = []
    for tag in tags_at_head:
        has_that_version = version is not None and str(tag_version(tag)) == str(version)
        if has_that_version or tag == pushed_tag:
            tags.append(tag)
    return tags
