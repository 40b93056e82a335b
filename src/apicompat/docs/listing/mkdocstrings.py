"""mkdocstrings' `::: package.Name`."""

from __future__ import annotations

import re
from dataclasses import replace

from apicompat.docs.listing.names import DOTTED, ListedName, ListingFile

_ENTRY = re.compile(rf"\s*(?:#+ )?::: +({DOTTED})\s*")
_MEMBERS = re.compile(r"\s*members:(.*)")
# Other Markdown tools write `::: note` for a box.
_CONTAINERS = frozenset("abstract caution danger details info note tip warning".split())


def read_mkdocstrings(file: ListingFile, number: int) -> list[ListedName]:
    """The names of the entry that starts on this line, if one does."""
    match = _ENTRY.fullmatch(file.line(number))
    if match is None or match[1] in _CONTAINERS:
        return []
    listed = ListedName(match[1], (match[1],), file.path, number, has_all_members=True)
    for option_line in file.block_below(number):
        if option := _MEMBERS.match(file.line(option_line)):
            return _with_members(file, listed, option_line, option[1].strip())
    return [listed]


def _with_members(
    file: ListingFile, listed: ListedName, number: int, value: str
) -> list[ListedName]:
    listed = replace(
        listed,
        has_all_members=value.lower() in ("true", "yes", "null"),
        is_page=value.lower() not in ("false", "no", "[]"),
    )
    if value.startswith("["):
        return [listed, *listed.members_in(value, number)]
    return [listed, *file.bulleted_members(listed, below=number)]
