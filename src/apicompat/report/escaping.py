"""Making users' text harmless."""

from __future__ import annotations

import re

# Controls, line and direction overrides, surrogates and the two characters that XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """One line, with whatever a terminal would act on written as an escape sequence."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
