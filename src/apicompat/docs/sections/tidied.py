"""What the styles share. This is the one adapter around griffelib.

griffelib splits an entry at a colon inside backticks, and drops all that follows an under-indented
line, so each section is tidied before it gets there. Types move into the description, where
defaults are looked for.
"""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

import griffe

TITLE = r"(?:(?:keyword|other|optional|required) )?(?:args|arguments|parameters|params)"
NAME = r"[`*\\]*[^\W\d]\w*\\?_?[`*]*"  # with any markup around it
_SEPARATOR = r",? (?:and|or) |, *| */ *"
NAMES = re.compile(rf"(?:[-*] +)?({NAME}(?:(?:, *| */ *|,? (?:and|or) ){NAME})*)\s*")
_STAND_IN = re.compile(r"p(\d+)")
_PARAMETER_SECTIONS = (
    griffe.DocstringSectionKind.parameters,
    griffe.DocstringSectionKind.other_parameters,
)


@dataclass(frozen=True)
class DocumentedParameter:
    name: str
    description: str
    is_shared: bool = False  # one description for several names


class TidiedSection:
    """The text that griffelib gets, in which a stand-in takes the place of each entry's names."""

    def __init__(self, style: Literal["google", "numpy", "sphinx"], *heading: str) -> None:
        self._style = style
        self._lines = ["Summary.", "", *heading]
        self._written_names: list[str] = []

    @property
    def has_entries(self) -> bool:
        return bool(self._written_names)

    def stand_in(self, written_names: str) -> str:
        self._written_names.append(written_names)
        return f"p{len(self._written_names) - 1}"

    def add(self, *lines: str) -> None:
        self._lines += lines

    def parameters(self) -> list[DocumentedParameter]:
        if not self.has_entries:
            return []
        parameters = []
        for entry in self._parse():
            if stand_in := _STAND_IN.fullmatch(entry.name):
                names = _split_names(self._written_names[int(stand_in[1])])
                for name in names:
                    parameters.append(DocumentedParameter(name, entry.description, len(names) > 1))
        return parameters

    def _parse(self) -> Sequence[griffe.DocstringParameter]:
        docstring = griffe.Docstring("\n".join(self._lines))
        try:
            sections = griffe.parse(docstring, self._style, warnings=False)
        except Exception:
            return []
        entries = []
        for section in sections:
            if section.kind in _PARAMETER_SECTIONS:
                entries += section.value
        return entries


def _split_names(written: str) -> list[str]:
    return [re.sub(r"[`*\\]", "", name) for name in re.split(_SEPARATOR, written)]


def is_known(written_names: str, known: Container[str]) -> bool:
    return written_names.strip("*`") in known
