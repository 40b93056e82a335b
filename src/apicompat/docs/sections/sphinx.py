"""Sphinx's style: `:param int size: How many.`"""

from __future__ import annotations

import re
from collections.abc import Container

from apicompat.docs.lines import indent_of
from apicompat.docs.sections.entries import NAME, DocumentedParameter, Entry, parameters_in

_FIELD_START = re.compile(r"^\s*:(?:param|parameter|arg|argument|key|keyword)\b", re.MULTILINE)
_TYPE = r"(?:[^:\n]*?[^,\s] +)??"
_FIELD = re.compile(rf"{_FIELD_START.pattern} +{_TYPE}({NAME}(?:, *{NAME})*) *:(.*)")
_ANY_FIELD = re.compile(r"\s*:\w[^:`]*:(\s|$)")


def read_sphinx(text: str, known: Container[str]) -> list[DocumentedParameter] | None:
    """A field is never in doubt, so this style has no use for the `known` names."""
    if not _FIELD_START.search(text):
        return []
    entries = []
    depth = None  # of the field that is still open
    follows_blank = False
    for line in text.splitlines():
        if field := _FIELD.match(line):
            entries.append(Entry(field[1], [field[2].strip()]))
            depth = indent_of(line)
        elif depth is not None and _ends_field(line, depth, follows_blank):
            depth = None
        elif depth is not None:
            entries[-1].lines.append(line)
        follows_blank = not line.strip()
    return parameters_in(entries) or None


def _ends_field(line: str, depth: int, follows_blank: bool) -> bool:
    if _ANY_FIELD.match(line):
        return True
    return follows_blank and bool(line.strip()) and indent_of(line) <= depth
