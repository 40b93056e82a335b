"""Hugging Face's `[[autodoc]] Name`."""

from __future__ import annotations

import re

from apicompat.docs.listing.names import DOTTED, ListedName, ListingFile

_AUTODOC = re.compile(rf"\s*\[\[autodoc\]\]\s+({DOTTED})\s*")


def read_autodoc(file: ListingFile, number: int) -> list[ListedName]:
    """The names of the entry that starts on this line, if one does."""
    match = _AUTODOC.fullmatch(file.line(number))
    if match is None:
        return []
    name = match[1]
    candidates = tuple(f"{package}.{name}" for package in file.packages)
    if any(name.startswith(f"{package}.") for package in file.packages):
        candidates = (name,)
    listed = ListedName(name, candidates, file.path, number, has_all_members=True)
    return [listed, *file.bulleted_members(listed, below=number)]
