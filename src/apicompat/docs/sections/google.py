"""Google's style, and Hugging Face's: `size (int): How many.` below `Args:`."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from apicompat.docs.lines import first_indent, indent_of
from apicompat.docs.sections.entries import (
    NAMES,
    TITLE,
    DocumentedParameter,
    Entry,
    is_known,
    parameters_in,
)

_HEADER = re.compile(rf"( *){TITLE}:\s*", re.IGNORECASE)
_OTHER_SECTION = re.compile(
    r"(returns?|yields?|raises?|examples?|attributes|notes?|references?|see also|warns|methods|"
    r"usage|call arg\w+|(input|output) shapes?|todo)\b[\w ]{0,20}:(\s|$)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[A-Z][\w ]*:+")
_BLOCK_STARTS = (".. ", ">>>", "```", "#")
# "Note:" and "Default:" continue an entry.
_LABEL = re.compile(r"[`*]*([A-Z][a-z]+|[A-Z]{3,}|defaults?|shape|e\.?g)[`*]*")


class _Opening(NamedTuple):
    """The first line of an entry."""

    names: str
    description: str


def read_google(text: str, known: Container[str]) -> list[DocumentedParameter] | None:
    lines = text.splitlines()
    entries = []
    has_content = False
    for index, line in enumerate(lines):
        ends_a_sentence = index > 0 and lines[index - 1].strip() and line.strip().islower()
        if (header := _HEADER.fullmatch(line)) and not ends_a_sentence:
            body = list(_body(lines[index + 1 :], len(header[1]), known))
            if any(map(_says_something, body)):
                has_content = True
            entries += _entries(body, known)
    parameters = parameters_in(entries)
    if has_content and not parameters:
        return None
    return parameters


def _says_something(line: str) -> bool:
    return line.strip(" .`").lower() not in ("", "none", "n/a")


def _entries(body: list[str], known: Container[str]) -> list[Entry]:
    entries = []
    depth = first_indent(line for line in body if _opening(line, known))
    for line in body:
        opening = _opening(line, known)
        if opening and _is_in_line(indent_of(line), depth, opening.names in known):
            entries.append(Entry(opening.names, [opening.description]))
        elif entries:
            entries[-1].lines.append(line)
    return entries


def _is_in_line(indent: int, depth: int, is_parameter: bool) -> bool:
    """A real parameter's line may be a little out of place."""
    if is_parameter:
        return indent <= depth + 1
    return indent == depth


def _body(lines: list[str], header_indent: int, known: Container[str]) -> Iterator[str]:
    """Of the lines after a header, those that belong to its section."""
    depth = first_indent(lines)
    follows_blank = False
    for line in lines:
        if line.strip() and _ends_section(line, header_indent, depth, follows_blank, known):
            return
        follows_blank = not line.strip()
        yield line


def _ends_section(
    line: str, header_indent: int, depth: int, follows_blank: bool, known: Container[str]
) -> bool:
    opening = _opening(line, known)
    if opening and opening.names in known:
        return False
    if _starts_other_section(line, header_indent, depth, follows_blank):
        return True
    if indent_of(line) > header_indent:
        return False
    is_flat = depth <= header_indent  # its entries aren't indented either
    if is_flat and opening:
        return _is_heading(line)
    return _is_heading(line) or follows_blank


def _starts_other_section(line: str, header_indent: int, depth: int, follows_blank: bool) -> bool:
    if _HEADER.fullmatch(line):
        return True
    text = line.strip()
    if not _OTHER_SECTION.match(text) or not text[0].isupper() or indent_of(line) > depth:
        return False
    return follows_blank or _is_heading(line) or indent_of(line) <= header_indent


def _is_heading(line: str) -> bool:
    text = line.strip()
    return _HEADING.fullmatch(text) is not None or text.startswith(_BLOCK_STARTS)


def _opening(line: str, known: Container[str]) -> _Opening | None:
    """None unless the line reads as the start of an entry."""
    text = line.strip()
    match = NAMES.match(text)
    if match is None:
        return None
    names = match[1]
    rest = text[match.end() :]
    if rest.startswith("("):
        return _typed_opening(names, rest, known)
    return _described_opening(names, "", rest, known)


def _typed_opening(names: str, rest: str, known: Container[str]) -> _Opening | None:
    end = _end_of_type(rest)
    is_in_backticks = rest.startswith("(`")
    if end is None:  # the type runs on to the next line, or a colon is missing
        runs_on = rest.count("(") > rest.count(")")
        if names in known and (runs_on or is_in_backticks):
            return _Opening(names, rest)
        return None
    if end < len(rest):
        return _described_opening(names, rest[:end], rest[end:].lstrip(), known)
    if is_known(names, known) or is_in_backticks:
        return _Opening(names, rest)
    return None


def _end_of_type(text: str) -> int | None:
    """Just after the closing parenthesis that a colon or the end of the line follows."""
    depth = 0
    for end, character in enumerate(text, 1):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth == 0 and text[end:].lstrip()[:1] in (":", ""):
            return end
    return None


def _described_opening(
    names: str, type_text: str, rest: str, known: Container[str]
) -> _Opening | None:
    if not rest.startswith(":") or rest.startswith("::"):
        return None
    description = rest.removeprefix(":")
    lacks_space = bool(description[:1].strip())  # as in a URL
    if not is_known(names, known) and (lacks_space or _LABEL.fullmatch(names)):
        return None
    return _Opening(names, f"{type_text} {description.strip()}".strip())
