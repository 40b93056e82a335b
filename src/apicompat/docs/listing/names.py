"""One file of a listing, and the names in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from apicompat.docs.lines import indent_of
from apicompat.docs.listing.selection import Selection
from apicompat.docs.listing.settings import Defaults

DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_BULLET = re.compile(r"""\s+- +["']?(\w+)["']?\s*""")


@dataclass(frozen=True)
class ListedName:
    name: str  # as it is written
    candidates: tuple[str, ...]  # the full names that it may mean, likeliest first
    file: Path
    line: int
    module: str | None = None  # the current module where it stands
    is_required: bool = True  # one written by hand needn't be a Python name
    is_page: bool = False  # it opens a module's page
    has_all_members: bool = False
    selection: Selection | None = None  # of those, the ones that are rendered; None for all
    has_submodules: bool = False
    excused: tuple[str, ...] = ()  # members that it leaves out by name

    def member(self, name: str, line: int) -> ListedName:
        candidates = tuple(f"{each}.{name}" for each in self.candidates)
        return ListedName(
            f"{self.name}.{name}", candidates, self.file, line, self.module, self.is_required
        )

    def members_in(self, text: str, line: int) -> list[ListedName]:
        return [self.member(name, line) for name in re.findall(DOTTED, text)]


@dataclass(frozen=True)
class ListingFile:
    """Lines are numbered from 1, as findings give them."""

    path: Path
    lines: Sequence[str]
    packages: Sequence[str]  # the ones that it documents
    defaults: Defaults

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    def after(self, number: int) -> range:
        return range(number + 1, len(self.lines) + 1)

    def block_below(self, number: int) -> range:
        """The lines that are indented below this one."""
        outer = indent_of(self.line(number))
        for end in self.after(number):
            if self.line(end).strip() and indent_of(self.line(end)) <= outer:
                return range(number + 1, end)
        return self.after(number)

    def bulleted_members(self, parent: ListedName, below: int) -> Iterator[ListedName]:
        for number in self.after(below):
            bullet = _BULLET.fullmatch(self.line(number))
            if bullet is None:
                return
            if bullet[1] != "all":
                yield parent.member(bullet[1], number)
