"""What pyproject.toml declares of the distribution. Nothing in it is trusted to be well formed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class StatedVersion(NamedTuple):
    text: str
    source: str  # such as "pyproject.toml" or "the tag v1.2.0"
    is_last_tag: bool = False  # the code came after that version, and doesn't say which it is


def lookup(table: Any, *keys: str) -> Any:
    """The value below nested tables, or None if any of them is missing."""
    for key in keys:
        if not isinstance(table, Mapping):
            return None
        table = table.get(key)
    return table


def as_list(value: Any) -> list[Any]:
    """For a key that takes one value or a list of them."""
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]


def declared_name(pyproject: Mapping[str, Any]) -> str:
    return _declared(pyproject, "name") or ""


def _declared(pyproject: Mapping[str, Any], key: str) -> str | None:
    value = lookup(pyproject, "project", key) or lookup(pyproject, "tool", "poetry", key)
    if isinstance(value, str):
        return value
    return None
