"""The files of a side that no golden holds: its docs, its metadata and its source."""

from __future__ import annotations

import functools
import os
import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from apicompat.docs import mentions
from apicompat.git import history
from apicompat.git.history import Revision
from apicompat.git.repository import GitError, ignored_paths, repository_top
from apicompat.project.checkout import Checkout, checkout_at
from apicompat.project.layout import walk
from apicompat.project.past import PastProject
from apicompat.sides.kinds import (
    GitRef,
    GoldensFolder,
    ProjectFolder,
    PublishedRelease,
    Sdist,
    SideDescription,
    Wheel,
)
from apicompat.system.files import is_environment, read_bytes, scratch_folder
from apicompat.system.progress import Progress

if TYPE_CHECKING:
    from apicompat.install.installer import Installer

Files = dict[str, bytes]  # by their paths from the project's folder

_UNWANTED_FOLDER = re.compile(r"\.[^.].*|_build|node_modules|site-packages|_?tests?|_?vendor(ed)?")


def files_of(side: SideDescription, checkout: Checkout, progress: Progress) -> Files:
    """Empty for a side whose files are not to be had."""
    match side:
        case GitRef():
            return _at_commit(PastProject(side.revision, checkout, side.folder))
        case ProjectFolder():
            return in_working_tree(checkout_at(side.path.resolve()))
        case GoldensFolder():
            is_the_projects = side.path.resolve() == checkout.goldens.resolve()
            return at_head(checkout) if is_the_projects else {}
        case Sdist() | PublishedRelease():
            return _in_sdist(side, checkout, progress)
        case Wheel():  # which has no docs, whether or not the project does
            return {}


def at_head(checkout: Checkout) -> Files:
    """The working tree stands in until the project has been committed."""
    real = checkout_at(checkout.real_root) if checkout.redirect else checkout
    top = repository_top(real.root)
    files: Files = {}
    try:
        if (top / ".git").exists() and (head := history.commit_of(top, "HEAD")):
            files = _at_commit(PastProject(Revision(top, "HEAD", head), real))
    except GitError:  # `check` needs no git, and without the docs every break counts
        return {}
    return files if any(name.endswith(".py") for name in files) else in_working_tree(checkout)


def in_working_tree(checkout: Checkout) -> Files:
    project = checkout.project
    top = repository_top(project)
    files = _files_below(top, project, ignored_paths(top))
    for path in checkout.settings.listing:
        for file in filter(Path.is_file, (path, *path.rglob("*"))):
            if _is_wanted(name := _as_a_page(file.as_posix())):
                files[name] = read_bytes(file)
    return files


def _as_a_page(path: str) -> str:
    """What `listing` names is among the docs, wherever it lies."""
    return "docs/listed_" + path.replace("/", "_")


def _files_below(top: Path, project: Path, ignored: set[Path]) -> Files:
    def named(folder: Path) -> str:
        return Path(os.path.relpath(folder, project)).as_posix()

    def is_entered(folder: Path) -> bool:
        if folder in ignored or is_environment(folder):
            return False
        return project.is_relative_to(folder) or _is_entered(named(folder))

    files = {}
    for folder, names in walk(top, is_entered):
        start = named(folder)
        for name in names:
            path = name if start == "." else f"{start}/{name}"
            if _is_wanted(path) and (file := folder / name) not in ignored and file.is_file():
                files[path] = read_bytes(project / path)
    return files


def _at_commit(past: PastProject) -> Files:
    top = past.revision.top
    folder = "/" + history.path_in_repository(top, past.folder)
    ids = {}
    for path, entry in history.entries_below(past.revision, "").items():
        name = posixpath.relpath(f"/{path}", folder)
        if any(map((top / path).is_relative_to, past.settings.listing)):
            name = _as_a_page(path)
        if entry.kind == "blob" and _is_wanted(name):
            ids[name] = entry.id
    return history.read_objects(top, ids)


def _in_sdist(side: Sdist | PublishedRelease, checkout: Checkout, progress: Progress) -> Files:
    from apicompat.install.installer import Installer

    with scratch_folder() as scratch:
        top = unpack_sdist(side, Installer(checkout, progress), scratch)
        return _files_below(top, top, set()) if top else {}


def unpack_sdist(side: Sdist | PublishedRelease, installer: Installer, folder: Path) -> Path | None:
    """Its top folder, somewhere in this one. None if the release has no sdist."""
    if isinstance(side, Sdist):
        url: str | None = side.file.absolute().as_uri()
    else:
        url = installer.sdist_of(side.distribution, side.version)
    return installer.unpack(side.distribution, url, folder) if url else None


def _is_wanted(name: str) -> bool:
    if not _is_entered(posixpath.dirname(name)):
        return False
    if name.startswith("../"):
        return mentions.is_wanted(name)
    return name.endswith((".py", "/entry_points.txt")) or mentions.is_wanted(name)


@functools.cache
def _is_entered(folder: str) -> bool:
    """Above the project, as at the top of a repository with several, only the docs count."""
    parts = [part for part in folder.split("/") if part not in ("", ".", "..")]
    if folder.startswith("..") and parts and not mentions.DOCS_FOLDER.fullmatch(parts[0].lower()):
        return False
    return not any(map(_UNWANTED_FOLDER.fullmatch, parts))
