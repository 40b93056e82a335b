"""The parameters that a docstring describes, in Google's, NumPy's or Sphinx's style."""

from __future__ import annotations

import inspect
import itertools
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from apicompat.docs.lines import first_indent, indent_of

_TITLE = r"(?:(?:keyword|other|optional|required) )?(?:args|arguments|parameters|params)"
_NAME = r"[`*\\]*[^\W\d]\w*\\?_?[`*]*"  # with any markup around it
_SEPARATOR = r",? (?:and|or) |, *| */ *"
_NAMES = re.compile(rf"(?:[-*] +)?({_NAME}(?:(?:{_SEPARATOR}){_NAME})*)\s*")

_ENCLOSED = re.compile(r'^ *(```|~~~).*?^ *\1|("""|\'\'\').*?\2', re.DOTALL | re.MULTILINE)
_DOCTEST = re.compile(r"\s*(>>>|\.\.\.)(\s|$)")
_OPENS_CODE = re.compile(
    r"\s*(\.\. (code|sourcecode|doctest|testcode|ipython)\b.*|(?!\.\. ).*::\s*)"
)

_GOOGLE_HEADER = re.compile(rf"( *){_TITLE}:\s*", re.IGNORECASE)
_OTHER_SECTION = re.compile(
    r"(returns?|yields?|raises?|examples?|attributes|notes?|references?|see also|warns|methods|"
    r"usage|call arg\w+|(input|output) shapes?|todo)\b[\w ]{0,20}:(\s|$)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[A-Z][\w ]*:+")
_BLOCK_STARTS = (".. ", ">>>", "```", "#")
# "Note:" and "Default:" continue an entry.
_LABEL = re.compile(r"[`*]*([A-Z][a-z]+|[A-Z]{3,}|defaults?|shape|e\.?g)[`*]*")

_NUMPY_HEADER = re.compile(rf"^ *{_TITLE} *\n *[-=]{{3,}} *$", re.IGNORECASE | re.MULTILINE)
_ANY_HEADER = re.compile(r"^ *\S.*\n *[-=]{3,} *$", re.MULTILINE)
_CAPITALISED = re.compile(r"[A-Z][a-z]+|[A-Z]{3,}")
_COLON = re.compile(r":(\s|$)")

_FIELD_START = re.compile(
    r"^\s*:(?:param|parameter|arg|argument|key|keyword|kwarg|kwparam)\b", re.MULTILINE
)
_TYPE = r"(?:[^:\n]*?[^,\s] +)??"
_FIELD = re.compile(rf"{_FIELD_START.pattern} +{_TYPE}({_NAME}(?:, *{_NAME})*) *:(.*)")
_ANY_FIELD = re.compile(r"\s*:\w[^:`]*:(\s|$)")


@dataclass(frozen=True)
class DocumentedParameter:
    name: str
    description: str
    is_shared: bool = False  # one description for several names


class _Entry(NamedTuple):
    """Of a parameters section. Its type is part of its lines, since that may state the default."""

    names: str  # as they are written
    lines: list[str]


class _Sections(NamedTuple):
    """What a docstring has in one style."""

    entries: list[_Entry]
    has_content: bool  # even if no entry could be read from that


def documented_parameters(
    docstring: str, style: str, known: Container[str]
) -> list[DocumentedParameter] | None:
    """None if there is a parameters section that yields nothing. `known` settles doubtful lines."""
    text = _without_examples(inspect.cleandoc(docstring))
    read = []
    if style in ("auto", "google", "huggingface"):
        read.append(_read_google(text, known))
    if style in ("auto", "numpy"):
        read.append(_read_numpy(text, known))
    if style in ("auto", "sphinx"):
        read.append(_read_sphinx(text))
    entries = [entry for sections in read for entry in sections.entries]
    if not entries and any(sections.has_content for sections in read):
        return None
    return _parameters_in(entries)


def _parameters_in(entries: Iterable[_Entry]) -> list[DocumentedParameter]:
    parameters = []
    for entry in entries:
        names = [re.sub(r"[`*\\]", "", each) for each in re.split(_SEPARATOR, entry.names)]
        description = "\n".join(entry.lines).strip()
        parameters += [DocumentedParameter(name, description, len(names) > 1) for name in names]
    return parameters


def _is_known(written_names: str, known: Container[str]) -> bool:
    return written_names.strip("*`") in known


def _without_examples(text: str) -> str:
    """Their lines become blank: a section inside an example belongs to the example."""
    text = _ENCLOSED.sub(lambda code: "\n" * code[0].count("\n"), text)
    lines = text.splitlines()
    kept: list[str] = []
    while len(kept) < len(lines):
        line = lines[len(kept)]
        kept.append("" if _DOCTEST.match(line) else line)
        if _OPENS_CODE.fullmatch(line):
            kept += [""] * _length_of_block(lines[len(kept) :], indent_of(line))
    return "\n".join(kept)


def _length_of_block(lines: list[str], outer: int) -> int:
    """A block starts after a blank line, and lasts while it is as deep as its first line."""
    written = [(number, indent_of(line)) for number, line in enumerate(lines) if line.strip()]
    if not written or lines[0].strip() or written[0][1] <= outer:
        return 0
    return next((number for number, depth in written if depth < written[0][1]), len(lines))


# Google's style, and Hugging Face's: `size (int): How many.` below `Args:`


def _read_google(text: str, known: Container[str]) -> _Sections:
    lines = text.splitlines()
    entries = []
    has_content = False
    for index, line in enumerate(lines):
        ends_a_sentence = index > 0 and lines[index - 1].strip() and line.strip().islower()
        if (header := _GOOGLE_HEADER.fullmatch(line)) and not ends_a_sentence:
            body = list(_body(lines[index + 1 :], len(header[1]), known))
            if any(map(_says_something, body)):
                has_content = True
            entries += _google_entries(body, known)
    return _Sections(entries, has_content)


def _says_something(line: str) -> bool:
    return line.strip(" .`").lower() not in ("", "none", "n/a")


def _google_entries(body: list[str], known: Container[str]) -> list[_Entry]:
    entries = []
    depth = first_indent(line for line in body if _opening(line, known))
    for line in body:
        opening = _opening(line, known)
        if opening and _is_in_line(indent_of(line), depth, opening.names in known):
            entries.append(opening)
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
    if _GOOGLE_HEADER.fullmatch(line):
        return True
    text = line.strip()
    if not _OTHER_SECTION.match(text) or not text[0].isupper() or indent_of(line) > depth:
        return False
    return follows_blank or _is_heading(line) or indent_of(line) <= header_indent


def _is_heading(line: str) -> bool:
    text = line.strip()
    return _HEADING.fullmatch(text) is not None or text.startswith(_BLOCK_STARTS)


def _opening(line: str, known: Container[str]) -> _Entry | None:
    """None unless the line reads as the start of an entry."""
    text = line.strip()
    match = _NAMES.match(text)
    if match is None:
        return None
    names = match[1]
    rest = text[match.end() :]
    if rest.startswith("("):
        return _typed_opening(names, rest, known)
    return _described_opening(names, "", rest, known)


def _typed_opening(names: str, rest: str, known: Container[str]) -> _Entry | None:
    end = _end_of_type(rest)
    is_in_backticks = rest.startswith("(`")
    if end is None:  # the type runs on to the next line, or a colon is missing
        runs_on = rest.count("(") > rest.count(")")
        if names in known and (runs_on or is_in_backticks):
            return _Entry(names, [rest])
        return None
    if end < len(rest):
        return _described_opening(names, rest[:end], rest[end:].lstrip(), known)
    if _is_known(names, known) or is_in_backticks:
        return _Entry(names, [rest])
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
) -> _Entry | None:
    if not rest.startswith(":") or rest.startswith("::"):
        return None
    description = rest.removeprefix(":")
    lacks_space = bool(description[:1].strip())  # as in a URL
    if not _is_known(names, known) and (lacks_space or _LABEL.fullmatch(names)):
        return None
    return _Entry(names, [f"{type_text} {description.strip()}".strip()])


# NumPy's style: `size : int` below an underlined `Parameters`


def _read_numpy(text: str, known: Container[str]) -> _Sections:
    entries = []
    has_content = False
    for header in _NUMPY_HEADER.finditer(text):
        body = _ANY_HEADER.split(text[header.end() :], maxsplit=1)[0]
        if body.strip(" \n.").lower() not in ("", "none"):
            has_content = True
        entries += _numpy_entries(body.splitlines(), known)
    return _Sections(entries, has_content)


def _numpy_entries(lines: list[str], known: Container[str]) -> list[_Entry]:
    entries = []
    depth = first_indent(lines)
    for line, following in itertools.pairwise([*lines, ""]):
        is_described = bool(following.strip()) and indent_of(following) > depth
        entry = _numpy_opening(line.strip(), known, is_described)
        if entry and indent_of(line) <= depth:
            entries.append(entry)
        elif entries:
            entries[-1].lines.append(line)
    return entries


def _numpy_opening(line: str, known: Container[str], is_described: bool) -> _Entry | None:
    """None unless the line reads as the start of an entry."""
    match = _NAMES.match(line)
    if match is None:
        return None
    names = match[1]
    rest = line[match.end() :]
    if _is_known(names, known):
        is_entry = not rest or rest.startswith(":")
    elif _CAPITALISED.fullmatch(names):
        is_entry = False  # it starts a sentence
    elif rest:
        is_entry = _COLON.match(rest) is not None
    else:
        is_entry = is_described
    if not is_entry:
        return None
    return _Entry(names, [f"({rest.removeprefix(':').strip()})"])


# Sphinx's style: `:param int size: How many.`


def _read_sphinx(text: str) -> _Sections:
    if not _FIELD_START.search(text):
        return _Sections([], has_content=False)
    entries = []
    depth = None  # of the field that is still open
    follows_blank = False
    for line in text.splitlines():
        if field := _FIELD.match(line):
            entries.append(_Entry(field[1], [field[2].strip()]))
            depth = indent_of(line)
        elif depth is not None and _ends_field(line, depth, follows_blank):
            depth = None
        elif depth is not None:
            entries[-1].lines.append(line)
        follows_blank = not line.strip()
    return _Sections(entries, has_content=True)


def _ends_field(line: str, depth: int, follows_blank: bool) -> bool:
    if _ANY_FIELD.match(line):
        return True
    return follows_blank and bool(line.strip()) and indent_of(line) <= depth
