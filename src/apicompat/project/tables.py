"""Reading tables from TOML, in which nothing is trusted to be well formed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def lookup(table: Any, *keys: str) -> Any:
    """The value below nested tables, or None if any of them is missing."""
    for key in keys:
        if not isinstance(table, Mapping):
            return None
        table = table.get(key)
    return table


def table_at(table: Any, *keys: str) -> dict[str, Any]:
    """A copy of the table below these keys. Empty if there is none."""
    value = lookup(table, *keys)
    return dict(value) if isinstance(value, Mapping) else {}


def as_list(value: Any) -> list[Any]:
    """For a key that takes one value or a list of them."""
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]


def string(value: Any) -> str:
    """Empty for a value of any other kind."""
    return value if isinstance(value, str) else ""


def strings(value: Any) -> list[str]:
    return [each for each in as_list(value) if isinstance(each, str)]


def table_of_strings(value: Any) -> dict[str, str]:
    return {key: each for key, each in table_at(value).items() if isinstance(each, str)}
