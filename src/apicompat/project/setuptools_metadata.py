"""What setup.py, setup.cfg and `[tool.setuptools.dynamic]` spell out, as keys of `[project]`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from apicompat.project.pyproject import lookup, string, strings
from apicompat.project.setup_cfg import read_setup_cfg
from apicompat.project.setup_script import COMPUTED, setup_arguments

_KEYS = {
    "python_requires": "requires-python",
    "install_requires": "dependencies",
    "extras_require": "optional-dependencies",
    "entry_points": "entry-points",
}


def project_table(folder: Path, pyproject: Mapping[str, Any]) -> dict[str, Any]:
    """A key that none of them has is left out, and one that is computed is under `dynamic`."""
    arguments = {**_in_setup_cfg(folder), **setup_arguments(folder), **_in_files(folder, pyproject)}
    table: dict[str, Any] = {"name": arguments.get("name"), "dynamic": []}
    for argument, key in _KEYS.items():
        value = arguments.get(argument, COMPUTED if "**" in arguments else None)
        if value is COMPUTED:
            table["dynamic"].append(key)
        elif value is not None:
            table[key] = value
    if "dependencies" in table:
        table["dependencies"] = _lines(table["dependencies"], folder)
    if isinstance(extras := table.get("optional-dependencies"), Mapping):
        _add_extras(table, extras, folder)
    if "entry-points" in table:
        table["entry-points"] = _entry_points(table["entry-points"], folder)
    return table


def _in_setup_cfg(folder: Path) -> dict[str, Any]:
    sections = read_setup_cfg(folder)
    arguments: dict[str, Any] = {"name": lookup(sections, "metadata", "name")}
    for name in _KEYS:
        if value := sections.get(f"options.{name}") or lookup(sections, "options", name):
            arguments[name] = value
    return arguments


def _in_files(folder: Path, pyproject: Mapping[str, Any]) -> dict[str, Any]:
    dynamic = lookup(pyproject, "tool", "setuptools", "dynamic")
    arguments: dict[str, Any] = {}
    for argument in ("install_requires", "entry_points"):
        if files := strings(lookup(dynamic, _KEYS[argument], "file")):
            arguments[argument] = _text_of(files, folder)
    if isinstance(extras := lookup(dynamic, "optional-dependencies"), Mapping):
        arguments["extras_require"] = {
            name: _text_of(strings(lookup(each, "file")), folder) for name, each in extras.items()
        }
    return arguments


def _add_extras(table: dict[str, Any], extras: Mapping[Any, Any], folder: Path) -> None:
    """A key may end in a marker, and with no name before that its lines are required."""
    table["optional-dependencies"] = named = dict[str, list[str]]()
    for key, value in extras.items():
        if name := string(key).partition(":")[0]:
            named.setdefault(name, []).extend(_lines(value, folder))
        else:
            table.setdefault("dependencies", []).extend(_lines(value, folder))


def _entry_points(value: object, folder: Path) -> Mapping[str, Mapping[str, str]]:
    if not isinstance(value, Mapping):  # the text of an entry_points.txt
        _, *parts = re.split(r"(?m)^\[(.+)\]$", "\n".join(_lines(value, folder)))
        value = dict(zip(parts[::2], parts[1::2], strict=True))
    groups = {}
    for group, entries in value.items():
        pairs = (line.partition("=") for line in _lines(entries, folder))
        groups[str(group)] = {name.strip(): target.strip() for name, _, target in pairs if target}
    return groups


def _lines(value: object, folder: Path) -> list[str]:
    text = "\n".join(strings(list(value) if isinstance(value, tuple | set) else value))
    if text.startswith("file:"):
        text = _text_of(text.removeprefix("file:").split(","), folder)
    return [line.strip() for line in text.splitlines()]


def _text_of(names: Iterable[str], folder: Path) -> str:
    files = filter(Path.is_file, (folder / name.strip() for name in names))
    return "\n".join(file.read_text(encoding="utf-8-sig", errors="replace") for file in files)
