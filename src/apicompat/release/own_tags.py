"""Which of a repository's tags are this project's releases.

A tag with the project's name is. Whether `v3.0.0` is depends on who else could have made it, and
the version that the project declared at that commit settles the question. What nothing settles is
in doubt, and the gate then refuses to guess.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.project.config import Config
from apicompat.project.metadata_files import METADATA_FILES, files_in
from apicompat.project.past import PastProject
from apicompat.project.versions import declared_version
from apicompat.release.tags import Tag, TagKind, TagNaming, highest, parse_version, read_tags
from apicompat.resolve.answers import Answer

_MOVING_RELEASE_TAGS = {"release", "released", "stable"}  # for a project that tags no versions
_MOST_CHALLENGERS = 50  # each costs a few runs of git


@dataclass(frozen=True)
class OwnTags:
    sure: Sequence[Tag]
    doubtful: Sequence[Tag]  # higher than the sure ones
    others: Sequence[Tag]


def find_own_tags(config: Config, top: Path) -> OwnTags:
    commits = history.tags(top)
    tags = read_tags(commits, naming_of(config, top))
    if not tags and not config.tag_pattern:
        for name in commits.keys() & _MOVING_RELEASE_TAGS:
            if version := version_declared_at(name, commits[name], config, top):
                tags.append(Tag(name, commits[name], version, TagKind.PLAIN))
    has_rivals = _has_rivals(config, top, tags)
    return sort_out(tags, lambda tag: is_declared(tag, config, top), shares_repository=has_rivals)


def is_declared(tag: Tag, config: Config, top: Path) -> Answer:
    """Whether the project declared a tag's version at that tag; None if it declared none."""
    version = version_declared_at(tag.name, tag.commit, config, top)
    return None if version is None else version == tag.version


def version_declared_at(name: str, commit: str, config: Config, top: Path) -> Version | None:
    declared = PastProject(Revision(top, name, commit), config).declared_version()
    return parse_version(declared.text) if declared else None


def naming_of(config: Config, top: Path) -> TagNaming:
    folder = history.path_in_repository(top, config.project)
    names = [files_in(config.project).name, *config.packages]
    if folder:
        names.append(config.project.name)
    return TagNaming(names, folder, config.tag_pattern)


def _has_rivals(config: Config, top: Path, tags: Sequence[Tag]) -> bool:
    """Whether the project lies beside others that are released on their own."""
    project = config.project.resolve()
    head = history.commit_of(top, "HEAD")
    if project == top.resolve() or head is None:
        return False
    if files_in(top).name:
        return True
    files = history.find_files(Revision(top, "HEAD", head), METADATA_FILES)
    has_siblings = any(file.parent != top and not file.is_relative_to(project) for file in files)
    return has_siblings and not _is_released_together(config, files, tags)


def _is_released_together(config: Config, files: Sequence[Path], tags: Sequence[Tag]) -> bool:
    """One series of tags, and one version or none, for all the projects."""
    if any(tag.kind in (TagKind.OWN, TagKind.FOREIGN) for tag in tags):
        return False
    versions = (declared_version(files_in(file.parent)) for file in files)
    return len({each.text for each in versions if each}) <= 1


def sort_out(
    tags: Sequence[Tag], is_declared: Callable[[Tag], Answer], *, shares_repository: bool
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
