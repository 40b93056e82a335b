"""What a tag's name says, and which of a repository's tags are this project's releases.

A tag with the project's name is. Whether `v3.0.0` is depends on who else could have made it, and
the version that the project declared at that commit settles the question. What nothing settles is
in doubt, and the gate then refuses to guess.
"""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.version import InvalidVersion, Version

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.project.checkout import Checkout
from apicompat.project.metadata_files import METADATA_FILES, files_in
from apicompat.project.past import PastProject
from apicompat.project.versions import StatedVersion, declared_version
from apicompat.release.semver import FIRST_YEAR

_PARTS = re.compile(r"(?P<prefix>.*?)(?<![\d.])(?P<version>\d+(?:[._]\d+)+[\w.+-]*|\d{1,3})")
_NUMBER = re.compile(r"\d+(?:[._]\d+)+|(?<=^v)\d+$")
_NO_RELEASE = re.compile(
    r"nightly|dev|rc|alpha|beta|snapshot|canary|pre|doc|\d[ab]\d", re.IGNORECASE
)
_SEPARATORS = re.compile(r"[-_./@=\s]+")
_FILLERS = {"v", "r", "rel", "release", "releases", "ver", "version", "tag", "tags"}
_LANGUAGE = {"py", "python", "pypi"}
_MOVING_RELEASE_TAGS = {"release", "released", "stable"}  # for a project that tags no versions
_MOST_CHALLENGERS = 50  # each costs a few runs of git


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


def number_of(stated: StatedVersion | None) -> Version | None:
    return parse_version(stated.text) if stated else None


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
        return TagKind.DATED if version.major >= FIRST_YEAR else TagKind.PLAIN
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


def is_a_release(tag: Tag) -> bool:
    """A nightly build is none. Nor is `v1.2.0+g1a2b3c`, unless it is surely the project's."""
    is_a_build = tag.version.local is not None and tag.kind is not TagKind.OWN
    return not tag.version.is_devrelease and not is_a_build


def highest_release(tags: Collection[Tag]) -> Tag | None:
    """The highest final version, or else the highest pre-release."""
    releases = list(filter(is_a_release, tags))
    return highest([tag for tag in releases if not tag.version.is_prerelease] or releases)


@dataclass(frozen=True)
class OwnTags:
    sure: Sequence[Tag]
    doubtful: Sequence[Tag]  # higher than the sure ones
    others: Sequence[Tag]


def find_own_tags(checkout: Checkout, top: Path) -> OwnTags:
    commits = history.tags(top)
    tags = read_tags(commits, naming_of(checkout, top))
    if not tags and not checkout.settings.tag_pattern:
        for name in commits.keys() & _MOVING_RELEASE_TAGS:
            if version := version_declared_at(name, commits[name], checkout, top):
                tags.append(Tag(name, commits[name], version, TagKind.PLAIN))
    has_rivals = _has_rivals(checkout, top, tags)
    return sort_out(tags, lambda tag: is_declared(tag, checkout, top), shares_repository=has_rivals)


def is_declared(tag: Tag, checkout: Checkout, top: Path) -> bool | None:
    """Whether the project declared a tag's version at that tag; None if it declared none."""
    version = version_declared_at(tag.name, tag.commit, checkout, top)
    return None if version is None else version == tag.version


def version_declared_at(name: str, commit: str, checkout: Checkout, top: Path) -> Version | None:
    return number_of(PastProject(Revision(top, name, commit), checkout).declared_version())


def naming_of(checkout: Checkout, top: Path) -> TagNaming:
    folder = history.path_in_repository(top, checkout.project)
    names = [checkout.project_files.name, *checkout.settings.packages]
    if folder:
        names.append(checkout.project.name)
    return TagNaming(names, folder, checkout.settings.tag_pattern)


def _has_rivals(checkout: Checkout, top: Path, tags: Sequence[Tag]) -> bool:
    """Whether the project lies beside others that are released on their own."""
    project = checkout.project.resolve()
    head = history.commit_of(top, "HEAD")
    if project == top.resolve() or head is None:
        return False
    if files_in(top).name:
        return True
    files = history.find_files(Revision(top, "HEAD", head), METADATA_FILES)
    has_siblings = any(file.parent != top and not file.is_relative_to(project) for file in files)
    return has_siblings and not _is_released_together(files, tags)


def _is_released_together(files: Sequence[Path], tags: Sequence[Tag]) -> bool:
    """One series of tags, and one version or none, for all the projects."""
    if any(tag.kind in (TagKind.OWN, TagKind.FOREIGN) for tag in tags):
        return False
    versions = (declared_version(files_in(file.parent)) for file in files)
    return len({each.text for each in versions if each}) <= 1


def sort_out(
    tags: Sequence[Tag], is_declared: Callable[[Tag], bool | None], *, shares_repository: bool
) -> OwnTags:
    """`is_declared` says whether the project declared a tag's version at that tag."""
    surest = TagKind.OWN
    if not shares_repository:
        surest = min({tag.kind for tag in tags} - {TagKind.FOREIGN}, default=surest)
    sure = [tag for tag in tags if tag.kind is surest]
    best = highest(sure)
    doubtful = []
    for tag in _challengers(tags, best):
        answer = is_declared(tag)
        # Beside tags with its name, a sibling's version may be the same as its own by chance.
        if answer and not (shares_repository and best):
            sure.append(tag)
        elif answer is not False or (best and not is_declared(best)):
            doubtful.append(tag)
    doubtful = _challengers(doubtful, highest(sure))
    return OwnTags(sure, doubtful, list(set(tags).difference(sure, doubtful)))


def _challengers(tags: Sequence[Tag], best: Tag | None) -> list[Tag]:
    """Those that would be the latest release if they were the project's, highest first."""
    possible = [tag for tag in tags if tag.kind is not TagKind.FOREIGN]
    higher = [tag for tag in possible if best is None or tag.version > best.version]
    return sorted(higher, key=lambda tag: tag.version, reverse=True)[:_MOST_CHALLENGERS]
