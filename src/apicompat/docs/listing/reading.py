"""Finding a listing's files, and going through each. One file may mix the formats."""

from __future__ import annotations

import codecs
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from apicompat.docs.listing.mkdocstrings import mkdocstrings_options_in, read_mkdocstrings
from apicompat.docs.listing.names import DOTTED, ListedName, ListingFile
from apicompat.docs.listing.sphinx import SphinxReader, autodoc_options_in, directive_at
from apicompat.model.docstrings import Docstrings
from apicompat.system.errors import ApicompatError
from apicompat.system.files import decode, read_bytes, shown

_MARKDOWN_SUFFIXES = (".md", ".mdx")
_SUFFIXES = (".rst", ".txt", *_MARKDOWN_SUFFIXES)
# Build output repeats the sources, and a template's names are placeholders.
_UNWANTED_FOLDER = re.compile(r"\..*|_build|_templates|node_modules|site-packages")
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_RST_COMMENT = re.compile(r"\s*\.\.(\s|$)")
_FENCE = re.compile(r"\s*(?P<marks>`{3,}|~{3,})\s*(?P<language>.*)")

_HUGGING_FACE_ENTRY = re.compile(rf"\s*\[\[autodoc\]\]\s+({DOTTED})\s*")
_BULLET = re.compile(r"""\s+- +["']?(\w+)["']?\s*""")


def read_listing(paths: Sequence[Path], packages: Sequence[str]) -> list[ListedName]:
    listing = []
    read_conf = functools.cache(autodoc_options_in)
    read_mkdocs = functools.cache(mkdocstrings_options_in)
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"the listing {shown(path)} doesn't exist")
        names = []
        for file in _files(path):
            conf = _nearest(file.parent, "conf.py")
            mkdocs = _nearest(file.parent, "mkdocs.yml", "mkdocs.yaml")
            options = read_conf(conf) if conf else {}, read_mkdocs(mkdocs) if mkdocs else {}
            names += names_in(_read_text(file), file, packages, *options)
        if not names:
            raise ApicompatError(f"{shown(path)} has no Sphinx, mkdocstrings or [[autodoc]] entry")
        listing += names
    return listing


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    files = []
    for file in sorted(path.rglob("*")):
        if file.suffix in _SUFFIXES and file.is_file():
            folders = file.relative_to(path).parent.parts
            if not any(map(_UNWANTED_FOLDER.fullmatch, folders)):
                files.append(file)
    return files


def _nearest(start: Path, *names: str) -> Path | None:
    for folder in (start, *start.absolute().parents):
        for name in names:
            if (folder / name).is_file():
                return folder / name
        if (folder / ".git").exists():
            break
    return None


def _read_text(file: Path) -> str:
    data = read_bytes(file)
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode(errors="replace").encode()  # prose in any encoding can be passed over
    return decode(data, shown(file))


def names_in_module_docstrings(
    listing: Sequence[ListedName], docstrings: Docstrings, packages: Sequence[str]
) -> list[ListedName]:
    """`automodule` pulls in the module's docstring, which may list names itself."""
    names = []
    for page in listing:
        docstring = docstrings.modules.get(page.name)
        if page.is_page and page.is_required and docstring and docstring.text:
            text = f".. currentmodule:: {page.name}\n{docstring.text}"
            names += [_pulled_in(each, page) for each in names_in(text, Path(page.name), packages)]
    return names


def _pulled_in(listed: ListedName, page: ListedName) -> ListedName:
    if listed.is_page:  # a page within a page is not expanded any further
        listed = replace(listed, has_all_members=False)
    return replace(listed, file=page.file, line=page.line, is_required=False)


def names_in(
    text: str,
    path: Path,
    packages: Sequence[str],
    autodoc_options: Mapping[str, str] = {},
    mkdocstrings_options: Mapping[str, Any] = {},
) -> list[ListedName]:
    """The path's suffix tells Markdown from reStructuredText."""
    is_markdown = path.suffix in _MARKDOWN_SUFFIXES
    if is_markdown:
        text = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    file = ListingFile(
        path, text.expandtabs().split("\n"), packages, autodoc_options, mkdocstrings_options
    )
    return _FileReader(file, is_markdown).read()


class _FileReader:
    """Each method that reads a line returns the number of the next one to read."""

    def __init__(self, file: ListingFile, is_markdown: bool) -> None:
        self._file = file
        self._is_markdown = is_markdown
        self._in_rst = not is_markdown
        self._sphinx = SphinxReader(file)
        self._names: list[ListedName] = []

    def read(self) -> list[ListedName]:
        number = 1
        while number <= len(self._file.lines):
            line = self._file.line(number)
            self._sphinx.close_classes(line)
            if self._is_markdown and (fence := _FENCE.match(line)):
                number = self._read_fence(number, fence["marks"], fence["language"])
            else:
                number = self._read_line(number)
        return self._names

    def _read_fence(self, number: int, marks: str, language: str) -> int:
        if self._in_rst or language.strip("{} ") in ("eval-rst", "eval_rst"):
            self._in_rst = not self._in_rst
            return number + 1
        body = self._fenced_below(number, marks)
        if directive := directive_at(self._file, number):
            self._names += self._sphinx.read(directive, body)
        return body.stop + 1

    def _fenced_below(self, number: int, marks: str) -> range:
        for end in self._file.after(number):
            if self._file.line(end).strip().startswith(marks):
                return range(number + 1, end)
        return self._file.after(number)

    def _read_line(self, number: int) -> int:
        directive = directive_at(self._file, number)
        if directive and not directive.is_verbatim:
            self._names += self._sphinx.read(directive, self._file.block_below(number))
            return number + 1  # its body may hold more directives
        if directive or (self._in_rst and _opens_literal_or_comment(self._file.line(number))):
            return self._file.block_below(number).stop
        self._names += read_mkdocstrings(self._file, number)
        self._names += _read_hugging_face(self._file, number)
        return number + 1


def _opens_literal_or_comment(line: str) -> bool:
    return line.rstrip().endswith("::") or _RST_COMMENT.match(line) is not None


def _read_hugging_face(file: ListingFile, number: int) -> list[ListedName]:
    """The names of `[[autodoc]] Name` and of the bullets below it, if that is on this line."""
    match = _HUGGING_FACE_ENTRY.fullmatch(file.line(number))
    if match is None:
        return []
    name = match[1]
    candidates = tuple(f"{package}.{name}" for package in file.packages)
    if any(name.startswith(f"{package}.") for package in file.packages):
        candidates = (name,)
    listed = ListedName(name, candidates, file.path, number, has_all_members=True)
    names = [listed]
    for below in file.after(number):
        bullet = _BULLET.fullmatch(file.line(below))
        if bullet is None:
            break
        if bullet[1] != "all":
            names.append(listed.member(bullet[1], below))
    return names
