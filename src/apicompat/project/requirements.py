"""The dependencies without which a project isn't meant to work."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from apicompat.project.config import Config
from apicompat.project.pyproject import as_list, lookup, normalized, string, strings
from apicompat.project.setup_cfg import read_setup_cfg
from apicompat.project.shipped import install_record

_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*($|[\[(<>=!~@;#])")


class Dependency(NamedTuple):
    name: str  # normalised
    marker: str  # the condition under which it is needed; empty if always


def required_dependencies(config: Config) -> list[Dependency]:
    """As the project's files declare them, or else as they were when it was installed."""
    pyproject = config.pyproject
    if poetry := _of_poetry(pyproject):
        return poetry
    lines = strings(lookup(pyproject, "project", "dependencies"))
    is_dynamic = "dependencies" in as_list(lookup(pyproject, "project", "dynamic"))
    if is_dynamic or "project" not in pyproject:
        lines = _in_other_files(config) or _as_installed(config)
    matches = filter(None, map(_NAME.match, lines))
    return [Dependency(normalized(match[1]), _marker_of(match.string)) for match in matches]


def _marker_of(requirement: str) -> str:
    return requirement.partition(" #")[0].partition(";")[2].strip()


def _in_other_files(config: Config) -> list[str]:
    listed = read_setup_cfg(config.root).get("options", {}).get("install_requires", "")
    lines = listed.splitlines()
    dynamic = lookup(config.pyproject, "tool", "setuptools", "dynamic", "dependencies", "file")
    for name in strings(dynamic):
        if (config.root / name).is_file():
            text = (config.root / name).read_text(encoding="utf-8-sig", errors="replace")
            lines += text.splitlines()
    return lines


def _as_installed(config: Config) -> list[str]:
    record = install_record(config)
    return record.requirements() if record else []


def _of_poetry(pyproject: Mapping[str, Any]) -> list[Dependency]:
    """Only those that hold everywhere: Poetry has a syntax of its own for conditions."""
    table = lookup(pyproject, "tool", "poetry", "dependencies")
    if not isinstance(table, Mapping) or lookup(pyproject, "project", "dependencies") is not None:
        return []
    dependencies = []
    for name, terms in table.items():
        is_conditional = any(lookup(terms, key) for key in ("optional", "python", "platform"))
        if name != "python" and not is_conditional and not isinstance(terms, list):
            dependencies.append(Dependency(normalized(name), string(lookup(terms, "markers"))))
    return dependencies
