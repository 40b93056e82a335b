"""The pages that Sphinx or MkDocs builds from a folder."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from apicompat.docs.listing.mkdocs import (
    MARKDOWN_SUFFIXES,
    MkDocsSite,
    mkdocs_file_in,
    read_mkdocs_site,
)
from apicompat.docs.listing.sphinx_conf import SphinxSite, conf_file_in, read_sphinx_site
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown

_USUAL_SUFFIXES = (".rst", ".txt", ".md", ".mdx")
# Build output repeats the sources, and a template's names are placeholders.
_UNWANTED_FOLDER = re.compile(r"\..*|_build|_templates|node_modules|site-packages")


@dataclass(frozen=True)
class Page:
    file: Path
    is_markdown: bool = False
    sphinx: SphinxSite | None = None  # the nearest of each kind
    mkdocs: MkDocsSite | None = None


def pages_in(path: Path) -> list[Page]:
    """A file is a page whatever the settings say."""
    if not (path.is_dir() or path.is_file()):
        raise ApicompatError(f"the listing {shown(path)} doesn't exist")
    path = Path(os.path.abspath(path))
    read_sphinx, read_mkdocs = functools.cache(read_sphinx_site), functools.cache(read_mkdocs_site)
    find_mkdocs = functools.cache(mkdocs_file_in)
    pages = []
    for folder, names in _walk(path) if path.is_dir() else [(path.parent, [path.name])]:
        conf = _nearest(folder, conf_file_in)
        settings = _nearest(folder, find_mkdocs)
        sphinx = read_sphinx(conf) if conf else None
        mkdocs = read_mkdocs(settings) if settings else None
        sites = [site for site in (sphinx, mkdocs) if site and _overlap(site.folder, path)]
        for file in (folder / name for name in names):
            is_built = any(site.builds(file) for site in sites)
            is_usual = not sites and file.suffix in _USUAL_SUFFIXES
            if is_built or is_usual or file == path:
                pages.append(Page(file, _is_markdown(file, sphinx), sphinx, mkdocs))
    return sorted(pages, key=lambda page: page.file)


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files' names. Both tools follow links."""
    real = folder.resolve()
    if any(each.is_relative_to(real) for each in above):
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise ApicompatError(f"can't read {shown(folder)}: {error.strerror}") from None
    names = [each.name for each in entries if os.path.isfile(each)]
    if not all(name.endswith((".py", ".yml", ".yaml")) for name in names):  # examples of settings
        yield folder, names
    for entry in entries:
        if os.path.isdir(entry) and not _UNWANTED_FOLDER.fullmatch(entry.name):
            yield from _walk(folder / entry.name, (*above, real))


def _nearest(start: Path, find: Callable[[Path], Path | None]) -> Path | None:
    """Settings are looked for upwards, as far as the top of the repository."""
    for folder in (start, *start.parents):
        if file := find(folder):
            return file
        if (folder / ".git").exists():
            break
    return None


def _overlap(sources: Path, listed: Path) -> bool:
    return sources.is_dir() and (sources.is_relative_to(listed) or listed.is_relative_to(sources))


def _is_markdown(file: Path, sphinx: SphinxSite | None) -> bool:
    if sphinx and file.suffix in sphinx.suffixes:
        return sphinx.suffixes[file.suffix]
    return file.suffix in (*MARKDOWN_SUFFIXES, ".mdx")
