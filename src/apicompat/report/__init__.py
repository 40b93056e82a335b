"""One renderer per format. Each keeps users' names, defaults and messages as text."""

from __future__ import annotations

import importlib

from apicompat.outcome import Outcome

FORMATS = ("text", "json", "github", "markdown", "sarif", "junit", "html", "gitlab")


def render(outcome: Outcome, format_name: str) -> str:
    """Terminal colours are included; whoever prints strips them where they don't belong."""
    text: str = importlib.import_module(f"apicompat.report.{format_name}").render(outcome)
    return text
