"""Sphinx's style: `:param int size: How many.`"""

from __future__ import annotations

import re
from collections.abc import Container

from apicompat.docs.sections.tidied import NAME, DocumentedParameter, TidiedSection

_FIELD_START = re.compile(r"^\s*:(?:param|parameter|arg|argument|key|keyword)\b", re.MULTILINE)
_TYPE = r"(?:[^:\n]*?[^,\s] +)??"
_FIELD = re.compile(rf"{_FIELD_START.pattern} +{_TYPE}({NAME}(?:, *{NAME})*) *:", re.MULTILINE)


def read_sphinx(text: str, known: Container[str]) -> list[DocumentedParameter] | None:
    """A field is never in doubt, so this style has no use for the `known` names."""
    if not _FIELD_START.search(text):
        return []
    section = TidiedSection("sphinx")
    section.add(_FIELD.sub(lambda field: f"\n:param {section.stand_in(field[1])}:", text))
    return section.parameters() or None
