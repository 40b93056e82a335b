"""One renderer per format. Each keeps users' names, defaults and messages as text."""

from __future__ import annotations

import importlib
import re

from apicompat.report.outcome import Outcome

# Each is a module here and its function, and is imported only when its format is asked for.
_RENDERERS = {
    "text": ("text", "render"),
    "json": ("json", "render"),
    "github": ("github", "render"),
    "markdown": ("markdown", "render"),
    "sarif": ("code_scanning", "render_sarif"),
    "junit": ("junit", "render"),
    "html": ("html", "render"),
    "gitlab": ("code_scanning", "render_gitlab"),
}
FORMATS = tuple(_RENDERERS)
# Controls, line and direction overrides, surrogates and the two characters that XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def render(outcome: Outcome, format_name: str) -> str:
    """Terminal colours are included; whoever prints strips them where they don't belong."""
    module, function = _RENDERERS[format_name]
    text: str = getattr(importlib.import_module(f"{__name__}.{module}"), function)(outcome)
    return text


def visible(text: str) -> str:
    """One line, with whatever a terminal would act on written as an escape sequence."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
