"""The lines of a page, and the blocks and directives of reStructuredText and Markdown in them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apicompat.docs.lines import first_indent, indent_of
from apicompat.system.files import decode, read_bytes, shown, text_of

_BULLETS = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]|#\.) +)*")
_RST_DIRECTIVE = re.compile(r"\.\. +(?:py:)?([\w:.+-]+?) ?::(?: +(.*))?")
_RST_COMMENT = re.compile(r"\.\. +[^_\s]")
_FENCE = re.compile(r"(`{3,}(?!.*`)|~{3,}|:{3,}(?= *\{)) *(.*)")
_MYST_DIRECTIVE = re.compile(r"(?:\{(?:py:)?([\w:.+-]+)\}|(eval[-_]rst))(?: +(.*))?")
_OPTION = re.compile(r"\s*:([\w-]+):(\s.*|)")
_YAML_OPTION = re.compile(r"\s*([\w-]+):(\s.*|)")
_ENDS_OPTIONS = re.compile(r"\s*($|\.\. |```|~~~|:::)")
# An admonition, a tab, a definition, a footnote or HTML: what is indented below it is not code.
_CONTAINER = ("!!!", "???", "===", ":", "[^", "<")


class Line(NamedTuple):
    text: str
    file: Path
    number: int  # from 1, as findings give it


@dataclass(frozen=True)
class Directive:
    kind: str
    argument: Line
    options: dict[str, list[Line]]  # the lines of each one's value
    body: list[Line]

    def option(self, name: str) -> str:
        return "\n".join(line.text.strip() for line in self.options.get(name, ())).strip()


def lines_of(text: str, file: Path, first: int = 1) -> list[Line]:
    texts = text.expandtabs().split("\n")
    return [Line(each, file, number) for number, each in enumerate(texts, first)]


def read_lines(file: Path) -> list[Line]:
    data = text_of(read_bytes(file)).encode()  # prose in any encoding can be passed over
    return lines_of(decode(data, shown(file)).removesuffix("\n"), file)


def between(lines: Sequence[Line], after: str, before: str) -> list[Line]:
    """The part between two texts. An empty one sets no bound, and an absent one leaves nothing."""
    text = "\n".join(line.text for line in lines)
    start = text.find(after) + len(after)
    end = text.find(before, start) if before else len(text)
    if not lines or after not in text or end < 0:
        return []
    return lines_of(text[start:end], lines[0].file, lines[0].number + text.count("\n", 0, start))


def paragraph(lines: Sequence[Line]) -> list[Line]:
    return list(itertools.takewhile(lambda line: line.text.strip(), lines))


def indented_below(lines: Sequence[Line], index: int) -> Sequence[Line]:
    """Deeper than the text of this line, which starts after any bullets."""
    outer, _ = _after_bullets(lines[index])
    for end in range(index + 1, len(lines)):
        if lines[end].text.strip() and indent_of(lines[end].text) <= outer:
            return lines[index + 1 : end]
    return lines[index + 1 :]


def _after_bullets(line: Line) -> tuple[int, str]:
    """The column at which its text starts, and that text."""
    text = _BULLETS.sub("", line.text, count=1)
    return len(line.text) - len(text), text.rstrip()


# Each of these two returns the directive that starts at the index, if one does, and how many lines
# it takes. Code and comments take lines too. Any other text takes none.


def rst_block_at(lines: Sequence[Line], index: int) -> tuple[Directive | None, int]:
    _, text = _after_bullets(lines[index])
    if match := _RST_DIRECTIVE.fullmatch(text):
        block = indented_below(lines, index)
        options, body = _options_and_rest(block, _OPTION)
        argument = lines[index]._replace(text=match[2] or "")
        return Directive(match[1].lower(), argument, options, body), 1 + len(block)
    if text.endswith("::") or _RST_COMMENT.match(text):
        return None, 1 + len(indented_below(lines, index))
    if text == ".." and paragraph(block := indented_below(lines, index)):
        return None, 1 + len(block)
    return None, 0


def markdown_block_at(lines: Sequence[Line], index: int) -> tuple[Directive | None, int]:
    column, text = _after_bullets(lines[index])
    if fence := _FENCE.fullmatch(text):
        closing = re.compile(rf" {{0,{column + 3}}}{fence[1]}{fence[1][0]}*\s*$")
        end = _first_with(closing, lines, index + 1)
        return _myst_directive(fence[2], lines[index], lines[index + 1 : end]), end + 1 - index
    if text.startswith("<!--"):
        return None, _first_with(re.compile(".*-->"), lines, index) + 1 - index
    if _RST_DIRECTIVE.fullmatch(text):  # as m2r allows
        return rst_block_at(lines, index)
    if text and not text.startswith((*_CONTAINER, "[[autodoc]]")) and ":::" not in text:
        block = indented_below(lines, index)
        if not paragraph(block) and first_indent(each.text for each in block) >= column + 4:
            code = itertools.takewhile(lambda each: not each.text[: column + 4].strip(), block)
            return None, 1 + len(list(code))
    return None, 0


def _first_with(pattern: re.Pattern[str], lines: Sequence[Line], start: int) -> int:
    matching = (index for index in range(start, len(lines)) if pattern.match(lines[index].text))
    return next(matching, len(lines))


def _myst_directive(info: str, line: Line, block: Sequence[Line]) -> Directive | None:
    match = _MYST_DIRECTIVE.fullmatch(info)
    if match is None:
        return None
    if block and block[0].text.strip() == "---":
        end = _first_with(re.compile(r"\s*---"), block, 1)
        options, _ = _options_and_rest([x for x in block[1:end] if x.text.strip()], _YAML_OPTION)
        body = list(block[end + 1 :])
    else:
        options, body = _options_and_rest(block, _OPTION)
    for value in options.values():  # YAML may quote it
        value[0] = value[0]._replace(text=re.sub(r"""^\s*(["'])(.*)\1\s*$""", r"\2", value[0].text))
    kind = (match[1] or match[2]).lower()
    gap = line._replace(text="")  # the argument never runs on into the body
    return Directive(kind, line._replace(text=match[3] or ""), options, [gap, *body])


def _options_and_rest(
    block: Sequence[Line], pattern: re.Pattern[str]
) -> tuple[dict[str, list[Line]], list[Line]]:
    """Options come before the first blank line, and before any directive within this one."""
    options: dict[str, list[Line]] = {}
    rest = []
    index = 0
    while index < len(block) and not _ENDS_OPTIONS.match(block[index].text):
        if match := pattern.fullmatch(block[index].text):
            further = paragraph(indented_below(block, index))
            options[match[1]] = [block[index]._replace(text=match[2]), *further]
            index += len(further)
        else:
            rest.append(block[index])
        index += 1
    return options, [*rest, *block[index:]]
