"""Lines of text: their indentation, and the one at which a docstring's finding is shown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from apicompat.model.docstrings import Docstring
from apicompat.model.findings import Finding

# What may stand before a parameter's name: a Sphinx field, other names, or a bullet and markup.
_BEFORE_NAME = r"^[ \t]*(:\w+ [^:\n]*?|[\w, ]*, |[-*`\\ ]*)"
_AFTER_NAME = r"[`*]* *[:(,]"


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def first_indent(lines: Iterable[str]) -> int:
    """That of the first line that isn't blank."""
    for line in lines:
        if line.strip():
            return indent_of(line)
    return 0


def in_docstring(finding: Finding, docstring: Docstring, offset: int = 0) -> Finding:
    """On the line that holds this offset of the text."""
    line = docstring.line
    if line and docstring.text:
        line += docstring.text.count("\n", 0, offset)
    return replace(finding, file=docstring.file, line=line)


def at_parameter(finding: Finding, docstring: Docstring, name: str) -> Finding:
    pattern = rf"{_BEFORE_NAME}\b{re.escape(name)}\b{_AFTER_NAME}"
    if match := re.search(pattern, docstring.text or "", re.MULTILINE):
        return in_docstring(finding, docstring, match.start())
    return in_docstring(finding, docstring)
