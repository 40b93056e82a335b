"""A project's metadata as `[project]` would hold it, wherever its build back end keeps it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from apicompat.project.metadata_files import COMPUTED, MetadataFiles, back_end_of, declared_name
from apicompat.project.tables import as_list, lookup, string, strings, table_at

SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}
_SETUPTOOLS_KEYS = {
    "python_requires": "requires-python",
    "install_requires": "dependencies",
    "extras_require": "optional-dependencies",
    "entry_points": "entry-points",
}
_CARET_OR_TILDE = re.compile(r"([~^])\s*(\d+)\.(\d+)([.\d]*)")


def project_table(files: MetadataFiles) -> dict[str, Any]:
    """As `[project]` would hold it all. A key that is still under `dynamic` can't be read."""
    pyproject = files.pyproject
    poetry_name = lookup(pyproject, "tool", "poetry", "name")
    if back_end_of(pyproject) == "poetry" or poetry_name:
        of_back_end = _table_of_poetry(lookup(pyproject, "tool", "poetry"))
    else:
        of_back_end = _table_of_setuptools(files)
    static = pyproject.get("project")
    if not isinstance(static, Mapping):
        return of_back_end
    table = {**static, "name": declared_name(pyproject), "dynamic": []}
    if "poetry" in pyproject.get("tool", ()):
        for key in of_back_end.keys() - static.keys():
            table[key] = of_back_end[key]
    for key in strings(static.get("dynamic")):
        source = "entry-points" if key in SCRIPT_GROUPS else key
        if source in of_back_end and source not in of_back_end["dynamic"]:
            table[source] = of_back_end[source]
        else:
            table["dynamic"].append(source)
    return table


def _table_of_poetry(poetry: object) -> dict[str, Any]:
    dependencies = table_at(poetry, "dependencies")
    python = string(dependencies.pop("python", ""))
    scripts = {}
    for name, target in table_at(poetry, "scripts").items():
        if lookup(target, "type") != "file":
            scripts[name] = lookup(target, "reference") or lookup(target, "callable") or target
    return {
        "name": lookup(poetry, "name"),
        "requires-python": _CARET_OR_TILDE.sub(_as_range, python).lstrip("*"),
        "dependencies": [name for name, terms in dependencies.items() if not _is_optional(terms)],
        "optional-dependencies": table_at(poetry, "extras"),
        "entry-points": {"console_scripts": scripts} | table_at(poetry, "plugins"),
        "dynamic": ["requires-python"] if "|" in python else [],
    }


def _is_optional(terms: object) -> bool:
    return all(lookup(each, "optional") for each in as_list(terms))


def _as_range(match: re.Match[str]) -> str:
    sign, major, minor, rest = match.groups()
    limit = f"{int(major) + 1}.0" if sign == "^" else f"{major}.{int(minor) + 1}"
    return f">={major}.{minor}{rest},<{limit}"


def _table_of_setuptools(files: MetadataFiles) -> dict[str, Any]:
    """A key that none of them has is left out, and one that is computed is under `dynamic`."""
    arguments = {**_in_setup_cfg(files), **files.setup_arguments, **_in_named_files(files)}
    table: dict[str, Any] = {"name": files.name, "dynamic": []}
    for argument, key in _SETUPTOOLS_KEYS.items():
        value = arguments.get(argument, COMPUTED if "**" in arguments else None)
        if value is COMPUTED:
            table["dynamic"].append(key)
        elif value is not None:
            table[key] = value
    if "dependencies" in table:
        table["dependencies"] = _lines(table["dependencies"], files)
    if isinstance(extras := table.get("optional-dependencies"), Mapping):
        _add_extras(table, extras, files)
    if "entry-points" in table:
        table["entry-points"] = _entry_points(table["entry-points"], files)
    return table


def _in_setup_cfg(files: MetadataFiles) -> dict[str, Any]:
    sections = files.setup_cfg
    arguments: dict[str, Any] = {}
    for name in _SETUPTOOLS_KEYS:
        if value := sections.get(f"options.{name}") or lookup(sections, "options", name):
            arguments[name] = value
    return arguments


def _in_named_files(files: MetadataFiles) -> dict[str, Any]:
    dynamic = lookup(files.pyproject, "tool", "setuptools", "dynamic")
    arguments: dict[str, Any] = {}
    for argument in ("install_requires", "entry_points"):
        if names := strings(lookup(dynamic, _SETUPTOOLS_KEYS[argument], "file")):
            arguments[argument] = _text_of(names, files)
    if isinstance(extras := lookup(dynamic, "optional-dependencies"), Mapping):
        arguments["extras_require"] = {
            name: _text_of(strings(lookup(each, "file")), files) for name, each in extras.items()
        }
    return arguments


def _add_extras(table: dict[str, Any], extras: Mapping[Any, Any], files: MetadataFiles) -> None:
    """A key may end in a marker, and with no name before that its lines are required."""
    table["optional-dependencies"] = named = dict[str, list[str]]()
    for key, value in extras.items():
        name, _, marker = string(key).partition(":")
        if name:
            named.setdefault(name, []).extend(_lines(value, files))
        else:
            lines = [f"{line.partition(';')[0]}; {marker}" for line in _lines(value, files)]
            table.setdefault("dependencies", []).extend(lines)


def _entry_points(value: object, files: MetadataFiles) -> Mapping[str, Mapping[str, str]]:
    if not isinstance(value, Mapping):  # the text of an entry_points.txt
        _, *parts = re.split(r"(?m)^\[(.+)\]$", "\n".join(_lines(value, files)))
        value = dict(zip(parts[::2], parts[1::2], strict=True))
    groups = {}
    for group, entries in value.items():
        pairs = (line.partition("=") for line in _lines(entries, files))
        groups[str(group)] = {name.strip(): target.strip() for name, _, target in pairs if target}
    return groups


def _lines(value: object, files: MetadataFiles) -> list[str]:
    text = "\n".join(strings(list(value) if isinstance(value, tuple | set) else value))
    if text.startswith("file:"):
        text = _text_of(text.removeprefix("file:").split(","), files)
    return [line.strip() for line in text.splitlines()]


def _text_of(names: Iterable[str], files: MetadataFiles) -> str:
    return "\n".join(files.text(name.strip()) for name in names)
