"""The code that a docstring shows. A section inside it belongs to the example."""

from __future__ import annotations

import re

from apicompat.docs.lines import indent_of

_ENCLOSED = re.compile(r'^ *(```|~~~).*?^ *\1|("""|\'\'\').*?\2', re.DOTALL | re.MULTILINE)
_DOCTEST = re.compile(r"\s*(>>>|\.\.\.)(\s|$)")
_OPENS_CODE = re.compile(
    r"\s*(\.\. (code|sourcecode|doctest|testcode|ipython)\b.*|(?!\.\. ).*::\s*)"
)


def without_examples(text: str) -> str:
    """Their lines become blank."""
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
