"""The names that a listing has, and which members each one stands for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from apicompat.docs.listing.markup import Line
from apicompat.model.docstrings import Exported

DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
NO_DOCSTRING = "it has no docstring"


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

    def member(self, name: str, line: Line) -> ListedName:
        candidates = tuple(f"{each}.{name}" for each in self.candidates)
        return ListedName(
            f"{self.name}.{name}", candidates, line.file, line.number, self.module, self.is_required
        )


@dataclass(frozen=True)
class Selection:
    """Which of a module's names a tool renders, when an entry asks for all its members."""

    tool: Literal["autodoc", "mkdocstrings"]
    has_undocumented: bool = False
    has_imported: bool = False
    heeds_all: bool = True  # the module's `__all__`
    filters: tuple[str, ...] = ()  # mkdocstrings' patterns; one that starts with "!" excludes

    def excludes(self, name: str) -> bool:
        """On purpose. The last filter that matches decides."""
        for pattern in reversed(self.filters):
            if re.search(pattern.removeprefix("!"), name):
                return pattern.startswith("!")
        return bool(self.filters) and not any(each.startswith("!") for each in self.filters)

    def why_left_out(self, exported: Exported, *, is_in_all: bool) -> str | None:
        if self.tool == "autodoc":
            return self._by_autodoc(exported, is_in_all and self.heeds_all)
        if exported.is_imported and not (is_in_all or self.has_imported):
            return "it is imported, and not in `__all__`"
        if not (exported.has_docstring or exported.has_documented_member or self.has_undocumented):
            return NO_DOCSTRING
        return None

    def _by_autodoc(self, exported: Exported, is_in_all: bool) -> str | None:
        if exported.is_data:
            is_documented = exported.has_docstring or exported.has_comment
            if is_documented and not exported.is_imported:
                return None
            return "autodoc renders a variable only if this module gives it a doc comment"
        if not (exported.claims_module or is_in_all or self.has_imported):
            return "`:members:` passes over an imported name that `__all__` doesn't list"
        if not (exported.has_docstring or exported.inherits_docstring or self.has_undocumented):
            return NO_DOCSTRING
        return None
