"""Reading an API reference: Sphinx directives, mkdocstrings and Hugging Face's `[[autodoc]]`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.files import decode, read_bytes, shown

_SUFFIXES = (".rst", ".md", ".mdx", ".txt")
_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_DIRECTIVE = re.compile(
    r"\s*(?:\.\.\s+(?:py:)?([\w-]+)\s?::|(?:`{3,}|:{3,})\{(?:py:)?([\w-]+)\})\s*(.*)"
)
_OPTION = re.compile(r"\s*:([\w-]+):(.*)")
_MKDOCSTRINGS = re.compile(rf"\s*(?:#+ )?::: +({_DOTTED})\s*")
_AUTODOC = re.compile(rf"\s*\[\[autodoc\]\]\s+({_DOTTED})\s*")
_KINDS = (
    "attribute class classmethod data decorator exception function method property staticmethod "
    "type"
)
_BY_HAND = frozenset(_KINDS.split())
_AUTOMATIC = frozenset(
    f"auto{kind}" for kind in (*_BY_HAND, "module", "protocol", "namedtuple", "enum")
)
_VERBATIM = frozenset(
    "code code-block doctest literalinclude parsed-literal raw sourcecode testcode".split()
)
_CONTAINERS = frozenset("abstract caution danger details info note tip warning".split())


@dataclass
class Entry:
    name: str
    candidates: list[str]  # the full names that it may mean, likeliest first
    file: Path
    line: int
    module: str | None = None  # the current module where it stands
    is_required: bool = True  # one written by hand needn't be a Python name
    is_page: bool = False  # it opens a module's page
    has_all_members: bool = False
    excused: list[str] = field(default_factory=list)  # members that it leaves out by name


def read_listing(paths: Sequence[Path], packages: Sequence[str]) -> list[Entry]:
    entries = []
    for path in paths:
        if not path.exists():
            raise ApicompatError(f"the listing {shown(path)} doesn't exist")
        found = [
            entry
            for file in _files(path)
            for entry in _Reader(_text(file), file, packages).entries()
        ]
        if not found:
            raise ApicompatError(f"{shown(path)} has no Sphinx, mkdocstrings or [[autodoc]] entry")
        entries += found
    return entries


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    files = (
        each for each in sorted(path.rglob("*")) if each.suffix in _SUFFIXES and each.is_file()
    )
    # Build output repeats the sources, and a template's names are placeholders.
    unwanted = re.compile(r"\..*|_build|_templates|node_modules|site-packages")
    return [
        each
        for each in files
        if not any(map(unwanted.fullmatch, each.relative_to(path).parts[:-1]))
    ]


def _text(file: Path) -> str:
    data = read_bytes(file)
    if not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode(errors="replace").encode()  # prose in any encoding can be passed over
    return decode(data, shown(file))


def in_module_docstring(page: Entry, docstring: str, packages: Sequence[str]) -> Iterator[Entry]:
    """`automodule` pulls in the module's docstring, which may list names itself."""
    text = f".. currentmodule:: {page.name}\n{docstring}"
    for entry in _Reader(text, Path(page.name), packages).entries():
        yield replace(entry, file=page.file, line=page.line, is_required=False)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Reader:
    def __init__(self, text: str, file: Path, packages: Sequence[str]) -> None:
        self.file, self.packages = file, packages
        self.is_markdown = file.suffix in (".md", ".mdx")
        if self.is_markdown:
            text = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), text)
        self.lines = text.expandtabs().split("\n")
        self.module: str | None = None
        self.classes: list[tuple[int, Entry]] = []  # the enclosing classes, by indent

    def entries(self) -> Iterator[Entry]:
        index, in_rst = 0, not self.is_markdown
        while index < len(self.lines):
            line = self.lines[index]
            index += 1
            if line.strip():
                self.classes = [each for each in self.classes if each[0] < _indent(line)]
            directive = _DIRECTIVE.fullmatch(line)
            fence = re.match(r"\s*(`{3,}|~{3,})\s*(.*)", line) if self.is_markdown else None
            kind = directive and (directive[1] or directive[2])
            if fence and (in_rst or fence[2].strip("{} ") in ("eval-rst", "eval_rst")):
                in_rst = not in_rst
            elif fence:
                end = next(
                    (
                        i
                        for i in range(index, len(self.lines))
                        if self.lines[i].strip().startswith(fence[1])
                    ),
                    len(self.lines),
                )
                if directive and kind:
                    yield from self.directive(kind, directive[3], range(index, end))
                index = end + 1
            elif directive and kind not in _VERBATIM:
                yield from self.directive(kind or "", directive[3], self.block(index))
            elif directive or (
                in_rst and (line.rstrip().endswith("::") or re.match(r"\s*\.\.(\s|$)", line))
            ):
                index = self.block(index).stop  # a literal block, or a comment
            else:
                yield from self.markdown(line, index)

    def block(self, start: int) -> range:
        """The lines indented below the one before `start`."""
        outer, end = _indent(self.lines[start - 1]), start
        while end < len(self.lines) and (
            not self.lines[end].strip() or _indent(self.lines[end]) > outer
        ):
            end += 1
        return range(start, end)

    def entry(self, text: str, number: int) -> Entry | None:
        match = re.match(rf"~?\.?({_DOTTED})\s*($|[(\[=:]|\s)", text.strip().replace("::", "."))
        if match is None:
            return None
        name = match[1]
        outer = self.classes[-1][1].candidates if self.classes else []
        candidates = [f"{each}.{name}" for each in (*outer, self.module) if each]
        is_absolute = any(name == each or name.startswith(each + ".") for each in self.packages)
        return Entry(
            name,
            [name, *candidates] if is_absolute else [*candidates, name],
            self.file,
            number,
            self.module,
        )

    def directive(self, kind: str, argument: str, body: range) -> Iterator[Entry]:
        number = body.start
        if kind in ("module", "currentmodule", "automodule"):
            self.module = None if argument.strip() == "None" else argument.strip()
            if self.module and kind != "currentmodule":
                page = Entry(
                    self.module,
                    [self.module],
                    self.file,
                    number,
                    self.module,
                    kind == "automodule",
                    is_page=True,
                )
                yield from self.with_members(page, body)
        elif kind == "autosummary":
            for index in body:
                if entry := self.entry(self.lines[index], index + 1):
                    entry.has_all_members = True
                    yield entry
        elif kind in _AUTOMATIC | _BY_HAND and (entry := self.entry(argument, number)):
            entry.is_required = kind in _AUTOMATIC
            yield from self.with_members(entry, body)
            if kind.endswith(("class", "exception")):
                self.classes.append((_indent(self.lines[number - 1]), entry))

    def with_members(self, entry: Entry, body: range) -> Iterator[Entry]:
        yield entry
        option = None
        for index in body:
            line = self.lines[index]
            if match := _OPTION.fullmatch(line):
                option, line = match[1], match[2]
                following = self.lines[index + 1] if index + 1 in body else ""
                if (
                    option == "members"
                    and not line.strip()
                    and (not following.strip() or _OPTION.fullmatch(following))
                ):
                    entry.has_all_members = True
            elif not line.strip() or option is None:
                return
            names = re.findall(_DOTTED, line)
            if option == "members":
                yield from (self.member(entry, name, index + 1) for name in names)
            elif option == "exclude-members":
                entry.excused += names

    def member(self, parent: Entry, name: str, number: int) -> Entry:
        candidates = [f"{each}.{name}" for each in parent.candidates]
        return Entry(
            f"{parent.name}.{name}",
            candidates,
            self.file,
            number,
            parent.module,
            parent.is_required,
        )

    def markdown(self, line: str, number: int) -> Iterator[Entry]:
        if (match := _MKDOCSTRINGS.fullmatch(line)) and match[1] not in _CONTAINERS:
            entry = Entry(match[1], [match[1]], self.file, number)
            body = self.block(number)
            start = next((i for i in body if re.match(r"\s*members:", self.lines[i])), None)
            inline = self.lines[start].partition(":")[2].strip() if start else "true"
            entry.has_all_members, entry.is_page = (
                inline.lower() in ("true", "yes", "null"),
                start is not None and inline.lower() not in ("false", "no", "[]"),
            )
            yield entry
            if start and inline.startswith("["):
                yield from (
                    self.member(entry, name, start + 1) for name in re.findall(_DOTTED, inline)
                )
            elif start:
                yield from self.bullets(entry, start + 1)
        elif match := _AUTODOC.fullmatch(line):
            name = match[1]
            is_absolute = any(name.startswith(each + ".") for each in self.packages)
            entry = Entry(
                name,
                [name] if is_absolute else [f"{each}.{name}" for each in self.packages],
                self.file,
                number,
                has_all_members=True,
            )
            yield entry
            yield from self.bullets(entry, number)

    def bullets(self, parent: Entry, start: int) -> Iterator[Entry]:
        for index in range(start, len(self.lines)):
            match = re.fullmatch(r"""\s+- +["']?(\w+)["']?\s*""", self.lines[index])
            if match is None:
                return
            if match[1] != "all":
                yield self.member(parent, match[1], index + 1)
