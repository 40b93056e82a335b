"""`[tool.poetry]`, as the keys of `[project]`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from apicompat.project.pyproject import as_list, lookup, string

_CARET_OR_TILDE = re.compile(r"([~^])\s*(\d+)\.(\d+)([.\d]*)")


def project_table(pyproject: Mapping[str, Any]) -> dict[str, Any]:
    dependencies = _table(pyproject, "dependencies")
    python = string(dependencies.pop("python", ""))
    scripts = {}
    for name, target in _table(pyproject, "scripts").items():
        if lookup(target, "type") != "file":
            scripts[name] = lookup(target, "reference") or lookup(target, "callable") or target
    return {
        "name": lookup(pyproject, "tool", "poetry", "name"),
        "requires-python": _CARET_OR_TILDE.sub(_as_range, python).lstrip("*"),
        "dependencies": [name for name, terms in dependencies.items() if not _is_optional(terms)],
        "optional-dependencies": _table(pyproject, "extras"),
        "entry-points": {"console_scripts": scripts} | _table(pyproject, "plugins"),
        "dynamic": ["requires-python"] if "|" in python else [],
    }


def _table(pyproject: Mapping[str, Any], key: str) -> dict[str, Any]:
    table = lookup(pyproject, "tool", "poetry", key)
    return dict(table) if isinstance(table, Mapping) else {}


def _is_optional(terms: object) -> bool:
    return all(lookup(each, "optional") for each in as_list(terms))


def _as_range(match: re.Match[str]) -> str:
    sign, major, minor, rest = match.groups()
    limit = f"{int(major) + 1}.0" if sign == "^" else f"{major}.{int(minor) + 1}"
    return f">={major}.{minor}{rest},<{limit}"
