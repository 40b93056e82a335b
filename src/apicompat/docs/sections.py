"""The parameters that a docstring describes. This is the one adapter around griffelib.

griffelib splits an entry at a colon inside backticks, and drops all that follows an under-indented
line, so each section is tidied before it gets there. Types move into the description, where
defaults are looked for.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

import griffe

_TITLES = r"(?:(?:keyword|other|optional|required) )?(?:args|arguments|parameters|params)"
_GOOGLE_HEADER = re.compile(rf"( *){_TITLES}:\s*", re.IGNORECASE)
_NUMPY_HEADER = re.compile(rf"^( *){_TITLES} *\n *[-=]{{3,}} *$", re.IGNORECASE | re.MULTILINE)
_SPHINX_FIELD = re.compile(r"^\s*:(?:param|parameter|arg|argument|key|keyword)\b", re.MULTILINE)
_OTHER_SECTION = re.compile(
    r"(returns?|yields?|raises?|examples?|attributes|notes?|references?|see also|warns|methods|"
    r"usage|call arg\w+|(input|output) shapes?|todo)\b[\w ]{0,20}:(\s|$)",
    re.IGNORECASE,
)
_NAME = r"[`*\\]*[^\W\d]\w*\\?_?[`*]*"
_NAMES = re.compile(rf"(?:[-*] +)?({_NAME}(?:(?:, *| */ *|,? (?:and|or) ){_NAME})*)\s*")


class Entry(NamedTuple):
    name: str
    description: str
    is_shared: bool = False  # one description for several names


def documented_parameters(docstring: str, style: str, known: Container[str]) -> list[Entry] | None:
    """None if there is a parameters section that yields nothing. `known` settles doubtful lines."""
    text = inspect.cleandoc(docstring)
    readers = {"google": _google, "huggingface": _google, "numpy": _numpy, "sphinx": _sphinx}
    chosen = [_google, _numpy, _sphinx] if style == "auto" else [readers[style]]
    results = [reader(text, known) for reader in chosen]
    entries = [entry for result in results for entry in result or ()]
    return entries or (None if None in results else [])


def _parsed(
    parser: Callable[..., list[griffe.DocstringSection]], text: str
) -> list[griffe.DocstringParameter]:
    try:
        sections = parser(griffe.Docstring(text), warnings=False)
    except Exception:
        return []
    kinds = (griffe.DocstringSectionKind.parameters, griffe.DocstringSectionKind.other_parameters)
    return [each for section in sections if section.kind in kinds for each in section.value]


def _entries(parameters: list[griffe.DocstringParameter], names: list[str]) -> list[Entry]:
    """griffelib was given a number for each entry's names."""
    found = []
    for each in parameters:
        written = re.split(
            r", *| */ *|,? (?:and|or) ",
            names[int(each.name[1:])].replace(", and ", ", ").replace(", or ", ", "),
        )
        found += [
            Entry(re.sub(r"[`*\\]", "", name), each.description, len(written) > 1)
            for name in written
        ]
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _google(text: str, known: Container[str]) -> list[Entry] | None:
    lines = text.splitlines()
    names: list[str] = []
    tidy, has_content = ["Summary.", "", "Args:"], False
    for index, line in enumerate(lines):
        if header := _GOOGLE_HEADER.fullmatch(line):
            block = list(_google_block(lines[index + 1 :], len(header[1]), known))
            has_content = has_content or any(
                each.strip(" .`").lower() not in ("", "none", "n/a") for each in block
            )
            depth = next((_indent(each) for each in block if _google_item(each, known)), 0)
            for each in block:
                item = _google_item(each, known)
                if item and _is_item_line(item[0], _indent(each), depth, known):
                    tidy.append(f"    p{len(names)}: {item[1]}")
                    names.append(item[0])
                elif names:
                    tidy.append(f"        {each[min(depth, _indent(each)) :]}")
    entries = _entries(_parsed(griffe.parse_google, "\n".join(tidy)), names) if names else []
    return None if has_content and not entries else entries


def _is_item_line(name: str, indent: int, depth: int, known: Container[str]) -> bool:
    """A real parameter's line may be a little out of place."""
    return indent == depth or (indent <= depth + 1 and name in known)


def _google_block(lines: list[str], outer: int, known: Container[str]) -> Iterator[str]:
    is_flat = _indent(next((line for line in lines if line.strip()), "")) <= outer
    depth = next((_indent(line) for line in lines if line.strip()), 0)
    after_blank = False
    for line in lines:
        stripped, item = line.strip(), _google_item(line, known)
        is_parameter = item is not None and item[0] in known
        if stripped and not is_parameter:
            is_title = _OTHER_SECTION.match(stripped) and stripped[0].isupper()
            is_heading = re.fullmatch(r"[A-Z][\w ]*:+", stripped) or stripped.startswith(
                (".. ", ">>>", "```", "#")
            )
            if _GOOGLE_HEADER.fullmatch(line) or (
                is_title
                and _indent(line) <= depth
                and (after_blank or is_heading or _indent(line) <= outer)
            ):
                return
            if _indent(line) <= outer and (is_heading or (after_blank and not (is_flat and item))):
                return
        after_blank = not stripped
        yield line


def _google_item(line: str, known: Container[str]) -> tuple[str, str] | None:
    """The names and the description, if the line opens an entry."""
    match = _NAMES.match(line.strip())
    if match is None:
        return None
    names, rest, kind = match[1], line.strip()[match.end() :], ""
    if rest.startswith("("):
        depth = 0
        for index, char in enumerate(rest):
            depth += (char == "(") - (char == ")")
            if depth == 0 and rest[index + 1 :].lstrip()[:1] in (":", ""):
                kind, rest = rest[: index + 1], rest[index + 1 :].lstrip()
                break
        else:  # the type runs on to the next line, or a colon is missing
            is_typed = names in known and (depth > 0 or rest.startswith("(`"))
            return (names, rest) if is_typed else None
    is_known = names.strip("*`") in known
    if not rest and kind and (is_known or kind.startswith("(`")):
        return names, kind
    if not rest.startswith(":") or (rest[1:2].strip() and not is_known) or rest.startswith("::"):
        return None
    if not is_known and re.fullmatch(
        r"[`*]*([A-Z][a-z]+|[A-Z]{3,}|defaults?|shape|e\.?g)[`*]*", names
    ):
        return None  # "Note:" and "Default:" continue an entry
    return names, f"{kind} {rest[1:].strip()}".strip()


def _numpy(text: str, known: Container[str]) -> list[Entry] | None:
    names: list[str] = []
    tidy, has_content = ["Summary.", "", "Parameters", "----------"], False
    for header in _NUMPY_HEADER.finditer(text):
        body = re.split(r"(?m)^ *\S.*\n *[-=]{3,} *$", text[header.end() :])[0]
        has_content = has_content or body.strip(" \n.").lower() not in ("", "none")
        lines = body.splitlines()
        depth = next((_indent(line) for line in lines if line.strip()), 0)
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            match = _NAMES.match(line.strip()) if _indent(line) <= depth else None
            rest = line.strip()[match.end() :] if match else "?"
            is_described = following.strip() and _indent(following) > depth
            is_known = match is not None and match[1].strip("*`") in known
            is_prose = match is not None and not is_known and re.fullmatch(r"[A-Z][a-z]+", match[1])
            if (
                match
                and not is_prose
                and (
                    re.match(r":(\s|$)", rest)
                    or (is_known and rest[:1] in ":")
                    or (not rest and is_described)
                )
            ):
                tidy += [f"p{len(names)}", f"    ({rest[1:].strip()})"]
                names.append(match[1])
            elif names:
                tidy.append(f"    {line.strip()}")
    entries = _entries(_parsed(griffe.parse_numpy, "\n".join(tidy)), names) if names else []
    return None if has_content and not entries else entries


def _sphinx(text: str, known: Container[str]) -> list[Entry] | None:
    if not _SPHINX_FIELD.search(text):
        return []
    names: list[str] = []

    def numbered(field: re.Match[str]) -> str:
        names.append(field[1])
        return f":param p{len(names) - 1}:"

    field = rf"{_SPHINX_FIELD.pattern} +(?:[^:\n]*?[^,\s] +)??({_NAME}(?:, *{_NAME})*) *:"
    tidy = re.sub(field, lambda match: "\n" + numbered(match), text, flags=re.MULTILINE)
    parsed = _parsed(griffe.parse_sphinx, f"Summary.\n\n{tidy}")
    return _entries([each for each in parsed if re.fullmatch(r"p\d+", each.name)], names) or None
