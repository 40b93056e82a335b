"""Where the gate's two versions come from."""

from __future__ import annotations

from pathlib import Path

from apicompat.files import parse_toml
from apicompat.project import history
from apicompat.project.pyproject import declared_version
from apicompat.release.tags import tag_version
from apicompat.sides.loading import Side


def upcoming_version(code: Side, release_version: str | None) -> str | None:
    """The one given with --release-version, or else the project's own."""
    return release_version or code.version


def version_at(revision: history.Revision, root: Path) -> str | None:
    """From pyproject.toml as it was, or else from a tag."""
    return _declared_at(revision, root) or _tagged_at(revision)


def _declared_at(revision: history.Revision, root: Path) -> str | None:
    data = history.read_file(revision, root / "pyproject.toml")
    if data is None:
        return None
    return declared_version(parse_toml(data, f"{revision.name}:pyproject.toml"))


def _tagged_at(revision: history.Revision) -> str | None:
    tags = history.tags_at(revision.top, revision.commit)
    if revision.name in tags:  # of several tags on one commit, the one that was named counts
        tags.insert(0, revision.name)
    if nearest := history.nearest_tag(revision.top, revision.commit):
        tags.append(nearest)
    for tag in tags:
        if version := tag_version(tag):
            return str(version)
    return None
