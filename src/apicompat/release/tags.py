"""What a tag's name says: which version, and of what. Nothing here asks git."""

from __future__ import annotations

import enum
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

_PARTS = re.compile(r"(?P<prefix>.*?)(?<![\d.])(?P<version>\d+(?:[._]\d+)+[\w.+-]*|\d{1,3})")
_NUMBER = re.compile(r"\d+(?:[._]\d+)+|(?<=^v)\d+$")
_NO_RELEASE = re.compile(
    r"nightly|dev|rc|alpha|beta|snapshot|canary|pre|doc|\d[ab]\d", re.IGNORECASE
)
_SEPARATORS = re.compile(r"[-_./@=\s]+")
_FILLERS = {"v", "r", "rel", "release", "releases", "ver", "version", "tag", "tags"}
_LANGUAGE = {"py", "python", "pypi"}
_FIRST_YEAR = 1990


class TagKind(enum.IntEnum):
    """Surest first."""

    OWN = 1  # it has the project's name, or fits `tag-pattern`
    PLAIN = 2  # `v1.2.0`
    DATED = 3  # `2024.1.5`, which a nightly build may have as well as a release
    FOREIGN = 4  # `docs-2024.1`, `other-v1.0`


@dataclass(frozen=True)
class Tag:
    name: str
    commit: str
    version: Version
    kind: TagKind


@dataclass(frozen=True)
class TagNaming:
    """How one project's tags are told from other things'."""

    names: Collection[str] = ()  # of the distribution, its packages and its folder
    folder: str = ""  # its path in the repository
    pattern: str | None = None


def read_tags(commits: Mapping[str, str], naming: TagNaming) -> list[Tag]:
    """Those of the tags that name a version."""
    tags = []
    for name, commit in commits.items():
        if tag := _read_tag(name, commit, naming):
            tags.append(tag)
    # Beside `v2.1.0`, a `v2` is moved along with each release, and is none itself.
    dotted = [tag for tag in tags if len(tag.version.release) > 1]
    dotted_kinds = {tag.kind for tag in dotted}
    return dotted + [tag for tag in tags if tag.kind not in dotted_kinds]


def _read_tag(name: str, commit: str, naming: TagNaming) -> Tag | None:
    if naming.pattern:
        before, _, after = naming.pattern.partition("{version}")
        match = re.fullmatch(rf"{re.escape(before)}(\d.*){re.escape(after)}", name)
        if match and (version := parse_version(match[1])):
            return Tag(name, commit, version, TagKind.OWN)
    parts = _PARTS.fullmatch(name)
    version = parse_version(parts["version"]) if parts else None
    if parts is None or version is None:
        return None
    kind = TagKind.FOREIGN if naming.pattern else _kind(parts["prefix"], version, naming)
    return Tag(name, commit, version, kind)


def parse_version(text: str) -> Version | None:
    """`1_2_0` counts, as some tags have it."""
    try:
        return Version(re.sub(r"(?<=\d)_(?=\d)", ".", text))
    except InvalidVersion:
        return None


def loose_version(name: str) -> Version | None:
    """The first number in a tag's name, unless the name says that it is no release."""
    number = _NUMBER.search(name)
    if number is None or _NO_RELEASE.search(name):
        return None
    return parse_version(number[0])


def pattern_of(name: str) -> str:
    """The `tag-pattern` that a tag fits."""
    parts = _PARTS.fullmatch(name)
    if parts and parse_version(parts["version"]):
        return parts["prefix"] + "{version}"
    return _NUMBER.sub("{version}", name, count=1)


def _kind(prefix: str, version: Version, naming: TagNaming) -> TagKind:
    if not _words(prefix):
        return TagKind.DATED if version.major >= _FIRST_YEAR else TagKind.PLAIN
    unscoped = re.sub(r"^@[\w.-]+/", "", prefix)  # as in @acme/core@1.2.0
    own = [_words(name) for name in (*naming.names, naming.folder)]
    for words in _words(prefix), _words(unscoped):
        if words in own or _without_language(words) in map(_without_language, filter(None, own)):
            return TagKind.OWN
    return TagKind.FOREIGN


def _words(text: str) -> list[str]:
    words = _SEPARATORS.split(text.lower())
    return [word for word in words if word and word not in _FILLERS]


def _without_language(words: list[str]) -> list[str]:
    return [word for word in words if word not in _LANGUAGE] or words


def highest(tags: Collection[Tag]) -> Tag | None:
    return max(tags, key=lambda tag: (tag.version, -tag.kind, tag.name), default=None)


def _is_a_build(tag: Tag) -> bool:
    """`v1.2.0+g1a2b3c` is one, unless `tag-pattern` or the project's name vouches for it."""
    return tag.version.local is not None and tag.kind is not TagKind.OWN


def highest_release(tags: Collection[Tag]) -> Tag | None:
    """The highest final version, or else the highest pre-release. A nightly build is neither."""
    releases = [tag for tag in tags if not tag.version.is_devrelease and not _is_a_build(tag)]
    return highest([tag for tag in releases if not tag.version.is_prerelease] or releases)
