"""The dependencies without which a project isn't meant to work."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from apicompat.project.config import Config
from apicompat.project.pyproject import as_list, lookup, normalized, string, strings
from apicompat.project.setup_cfg import read_setup_cfg
from apicompat.project.setup_script import COMPUTED, setup_arguments
from apicompat.project.shipped import install_record

_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*($|[\[(<>=!~@;#])")


class Dependency(NamedTuple):
    name: str  # normalised
    marker: str  # the condition under which it is needed; empty if always
    bounds: str = ""  # with its extras, as written; or `@` and where it lies
    is_as_installed: bool = False  # known from the last install, which may be out of date


def required_dependencies(config: Config) -> list[Dependency]:
    """As the project's files declare them, or else as they were when it was installed."""
    if poetry := _of_poetry(config.pyproject):
        return poetry
    lines = _declared(config)
    record = install_record(config) if lines is None else None
    if record:
        lines = record.requirements()
    matches = filter(None, map(_NAME.match, lines or ()))
    return [
        Dependency(normalized(match[1]), _marker_of(match.string), _bounds_in(match), bool(record))
        for match in matches
    ]


def has_unknown_dependencies(config: Config) -> bool:
    """Whether only a build would tell, and none has been installed."""
    if _of_poetry(config.pyproject):
        return False
    return _declared(config) is None and install_record(config) is None


def _marker_of(requirement: str) -> str:
    return requirement.partition(" #")[0].partition(";")[2].strip()


def _bounds_in(match: re.Match[str]) -> str:
    return re.split("[;#]", match.string[match.end(1) :])[0].strip()


def _declared(config: Config) -> list[str] | None:
    """None if the build works them out."""
    pyproject = config.pyproject
    is_dynamic = "dependencies" in as_list(lookup(pyproject, "project", "dynamic"))
    if "project" in pyproject and not is_dynamic:
        return strings(lookup(pyproject, "project", "dependencies"))
    arguments = setup_arguments(config.root)
    lines = strings(arguments.get("install_requires"))
    lines += strings(lookup(pyproject, "tool", "flit", "metadata", "requires"))
    files = strings(lookup(pyproject, "tool", "setuptools", "dynamic", "dependencies", "file"))
    in_setup_cfg = read_setup_cfg(config.root).get("options", {}).get("install_requires", "")
    if in_setup_cfg.startswith("file:"):
        files += map(str.strip, in_setup_cfg.removeprefix("file:").split(","))
    lines += [in_setup_cfg, *(_text(config.root / name) for name in files)]
    listed = [line for text in lines for line in text.splitlines()]
    is_computed = COMPUTED in (arguments.get("install_requires"), arguments.get("**"))
    if is_computed or (is_dynamic and not listed and not files):
        return None
    return listed


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _of_poetry(pyproject: Mapping[str, Any]) -> list[Dependency]:
    """Only those that hold everywhere: Poetry has a syntax of its own for conditions."""
    table = lookup(pyproject, "tool", "poetry", "dependencies")
    if not isinstance(table, Mapping) or lookup(pyproject, "project", "dependencies") is not None:
        return []
    dependencies = []
    for name, terms in table.items():
        is_conditional = any(lookup(terms, key) for key in ("optional", "python", "platform"))
        if name != "python" and not is_conditional and not isinstance(terms, list):
            bounds = "@" if any(lookup(terms, key) for key in ("git", "path", "url")) else ""
            dependencies.append(
                Dependency(normalized(name), string(lookup(terms, "markers")), bounds)
            )
    return dependencies
