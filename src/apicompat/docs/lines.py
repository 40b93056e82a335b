"""Indentation, which gives docstrings and listings their structure."""

from __future__ import annotations

from collections.abc import Iterable


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def first_indent(lines: Iterable[str]) -> int:
    """That of the first line that isn't blank."""
    for line in lines:
        if line.strip():
            return indent_of(line)
    return 0
