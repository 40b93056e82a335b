"""NumPy's style: `size : int` below an underlined `Parameters`."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container

from apicompat.docs.lines import first_indent, indent_of
from apicompat.docs.sections.entries import (
    NAMES,
    TITLE,
    DocumentedParameter,
    Entry,
    is_known,
    parameters_in,
)

_HEADER = re.compile(rf"^ *{TITLE} *\n *[-=]{{3,}} *$", re.IGNORECASE | re.MULTILINE)
_ANY_HEADER = re.compile(r"^ *\S.*\n *[-=]{3,} *$", re.MULTILINE)
_CAPITALISED = re.compile(r"[A-Z][a-z]+|[A-Z]{3,}")
_COLON = re.compile(r":(\s|$)")


def read_numpy(text: str, known: Container[str]) -> list[DocumentedParameter] | None:
    entries = []
    has_content = False
    for header in _HEADER.finditer(text):
        body = _ANY_HEADER.split(text[header.end() :], maxsplit=1)[0]
        if body.strip(" \n.").lower() not in ("", "none"):
            has_content = True
        entries += _entries(body.splitlines(), known)
    parameters = parameters_in(entries)
    if has_content and not parameters:
        return None
    return parameters


def _entries(lines: list[str], known: Container[str]) -> list[Entry]:
    entries = []
    depth = first_indent(lines)
    for line, following in itertools.pairwise([*lines, ""]):
        is_described = bool(following.strip()) and indent_of(following) > depth
        entry = _entry(line.strip(), known, is_described)
        if entry and indent_of(line) <= depth:
            names, type_text = entry
            entries.append(Entry(names, [f"({type_text})"]))
        elif entries:
            entries[-1].lines.append(line)
    return entries


def _entry(line: str, known: Container[str], is_described: bool) -> tuple[str, str] | None:
    """The names and the type, if the line reads as the start of an entry."""
    match = NAMES.match(line)
    if match is None:
        return None
    names = match[1]
    rest = line[match.end() :]
    if is_known(names, known):
        is_entry = not rest or rest.startswith(":")
    elif _CAPITALISED.fullmatch(names):
        is_entry = False  # it starts a sentence
    elif rest:
        is_entry = _COLON.match(rest) is not None
    else:
        is_entry = is_described
    if not is_entry:
        return None
    return names, rest.removeprefix(":").strip()
