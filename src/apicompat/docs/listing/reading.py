"""Going through a listing's pages, and the files that they include. A page may mix the formats."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from apicompat.docs.listing import markup
from apicompat.docs.listing.markup import Directive, Line
from apicompat.docs.listing.mkdocs import read_mkdocstrings, snippets_at
from apicompat.docs.listing.names import DOTTED, ListedName
from apicompat.docs.listing.pages import Page, pages_in
from apicompat.docs.listing.sphinx import SphinxReader
from apicompat.model.docstrings import Docstrings
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown

_VERBATIM = frozenset(
    "code code-block code-cell code-tab doctest ipython jupyter-execute literalinclude "
    "parsed-literal raw sourcecode testcode testoutput".split()
)
_HUGGING_FACE_ENTRY = re.compile(rf"\s*\[\[autodoc\]\]\s+({DOTTED})\s*")
_BULLET = re.compile(r"""\s+- +["']?(\w+)["']?\s*""")


def read_listing(paths: Sequence[Path], packages: Sequence[str]) -> list[ListedName]:
    """The entries in these files and folders. Nothing is run."""
    listing = []
    for path in paths:
        names = []
        for page in pages_in(path):
            names += names_in(markup.read_lines(page.file), page, packages)
        if not names:
            raise ApicompatError(
                f"{shown(path)} has no Sphinx, mkdocstrings or [[autodoc]] entry "
                "on a page that is built"
            )
        listing += names
    return list(dict.fromkeys(listing))  # several pages may include one file


def names_in_module_docstrings(
    listing: Sequence[ListedName], docstrings: Docstrings, packages: Sequence[str]
) -> list[ListedName]:
    """`automodule` pulls in the module's docstring, which may list names itself."""
    names = []
    for page in listing:
        docstring = docstrings.modules.get(page.name)
        if page.is_page and page.is_required and docstring and docstring.text:
            text = f".. currentmodule:: {page.name}\n\n{docstring.text}"
            inner = names_in(markup.lines_of(text, page.file), Page(page.file), packages)
            names += [_pulled_in(each, page) for each in inner]
    return names


def _pulled_in(listed: ListedName, page: ListedName) -> ListedName:
    if listed.is_page:  # a page within a page is not expanded any further
        listed = replace(listed, has_all_members=False)
    return replace(listed, file=page.file, line=page.line, is_required=False)


def names_in(lines: Sequence[Line], page: Page, packages: Sequence[str]) -> list[ListedName]:
    reader = _PageReader(page, packages)
    parts = [lines]
    if page.sphinx and not page.is_markdown:
        parts = [page.sphinx.prolog, lines, page.sphinx.epilog]
    return [name for part in parts for name in reader.read(part, page.is_markdown, None)]


class _PageReader:
    """`holder` is the class whose directive the lines are in."""

    def __init__(self, page: Page, packages: Sequence[str]) -> None:
        self._page = page
        self._packages = packages
        self._sphinx = SphinxReader(packages, page.sphinx.autodoc_options if page.sphinx else {})
        self._including: list[Line] = []  # the first line of each part that is being included

    def read(
        self, lines: Sequence[Line], is_markdown: bool, holder: ListedName | None
    ) -> Iterator[ListedName]:
        block_at = markup.markdown_block_at if is_markdown else markup.rst_block_at
        mkdocs = self._page.mkdocs
        index = 0
        while index < len(lines):
            directive, length = block_at(lines, index)
            if directive:
                yield from self._read_directive(directive, is_markdown, holder)
            elif not length:
                options = mkdocs.options if mkdocs else {}
                yield from read_mkdocstrings(lines, index, self._packages, options)
                yield from _read_hugging_face(lines, index, self._packages)
                for snippet in snippets_at(lines, index, mkdocs) if mkdocs else ():
                    yield from self._read_included(snippet, is_markdown, holder)
            index += length or 1

    def _read_directive(
        self, directive: Directive, is_markdown: bool, holder: ListedName | None
    ) -> Iterator[ListedName]:
        kind = directive.kind
        if kind in ("include", "mdinclude"):
            if parser := directive.option("parser").lower():
                is_markdown = not re.search("rst|rest", parser)
            lines = _included_by(directive, self._page)
            yield from self._read_included(lines, is_markdown or kind == "mdinclude", holder)
        elif kind not in _VERBATIM:
            names = self._sphinx.read(directive, holder)
            yield from names
            if names and kind.endswith(("class", "exception")):
                holder = names[0]
            is_markdown = is_markdown and kind not in ("eval-rst", "eval_rst")
            yield from self.read(directive.body, is_markdown, holder)

    def _read_included(
        self, lines: Sequence[Line], is_markdown: bool, holder: ListedName | None
    ) -> Iterator[ListedName]:
        if lines and lines[0] not in self._including:
            self._including.append(lines[0])
            yield from self.read(lines, is_markdown, holder)
            self._including.pop()


def _included_by(directive: Directive, page: Page) -> list[Line]:
    """Nothing for a file that is not there, since a build may write it first."""
    name = directive.argument.text.strip()
    file = page.file.parent / name  # Sphinx starts from the page, even within an included file
    if name.startswith("/"):
        file = (page.sphinx.folder if page.sphinx else page.file.parent) / name.lstrip("/")
    if directive.options.keys() & {"literal", "code"} or not os.path.isfile(file):
        return []
    try:
        start, end = (directive.option(each) for each in ("start-line", "end-line"))
        chosen = slice(int(start) if start else None, int(end) if end else None)
    except ValueError:
        place = f"{shown(directive.argument.file)}:{directive.argument.number}"
        raise ApicompatError(f"{place}: `start-line` and `end-line` take a number") from None
    lines = markup.read_lines(file.resolve() if ".." in file.parts else file)[chosen]
    return markup.between(lines, directive.option("start-after"), directive.option("end-before"))


def _read_hugging_face(
    lines: Sequence[Line], index: int, packages: Sequence[str]
) -> list[ListedName]:
    """The names of `[[autodoc]] Name` and of the bullets below it, if that is on this line."""
    line = lines[index]
    match = _HUGGING_FACE_ENTRY.fullmatch(line.text)
    if match is None:
        return []
    name = match[1]
    candidates = tuple(f"{package}.{name}" for package in packages)
    if any(name.startswith(f"{package}.") for package in packages):
        candidates = (name,)
    listed = ListedName(name, candidates, line.file, line.number, has_all_members=True)
    names = [listed]
    for below in lines[index + 1 :]:
        bullet = _BULLET.fullmatch(below.text)
        if bullet is None:
            break
        if bullet[1] != "all":
            names.append(listed.member(bullet[1], below))
    return names
