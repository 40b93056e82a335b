"""What pyproject.toml declares of the distribution. Nothing in it is trusted to be well formed."""

from __future__ import annotations

import re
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


def string(value: Any) -> str:
    """Empty for a value of any other kind."""
    return value if isinstance(value, str) else ""


def strings(value: Any) -> list[str]:
    return [each for each in as_list(value) if isinstance(each, str)]


def table_of_strings(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        return {}
    return {key: each for key, each in value.items() if isinstance(each, str)}


def declared_name(pyproject: Mapping[str, Any]) -> str:
    name = lookup(pyproject, "project", "name") or lookup(pyproject, "tool", "poetry", "name")
    return string(name)


def likely_import_names(pyproject: Mapping[str, Any]) -> list[str]:
    return import_names_like(declared_name(pyproject))


def import_names_like(distribution: str) -> list[str]:
    """For `acme-tool`, these are `acme_tool` and `acme.tool`."""
    words = re.split(r"[-_.]+", distribution)
    if not all(words):
        return []
    names = ["_".join(words), ".".join(words)]
    return list(dict.fromkeys([*map(str.lower, names), *names]))


def normalized(distribution: str) -> str:
    """One spelling for all of a distribution's. `packaging` has this too, but is slow to import."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def back_end_of(pyproject: Mapping[str, Any]) -> str:
    """The top-level module of its build back end, or nothing."""
    return re.split(r"[.:]", string(lookup(pyproject, "build-system", "build-backend")))[0]
