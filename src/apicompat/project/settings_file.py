"""Adding settings to `[tool.apicompat]`, and leaving the rest of the user's file as it is."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable, Table

from apicompat.golden.folder import USUAL_PLACES
from apicompat.project.checkout import Checkout
from apicompat.project.settings import Settings
from apicompat.project.tables import as_list, lookup
from apicompat.project.workspace import inherited_keys
from apicompat.system.errors import ApicompatError
from apicompat.system.files import parse_toml

SettingsTable = Mapping[str, str | list[str]]

_DEFAULTS = {"goldens": USUAL_PLACES[0], "dialect": Settings.dialect, "public": Settings.public}


def settings_to_save(checkout: Checkout) -> SettingsTable:
    """What later runs need in order to repeat this one. The interpreter is each machine's own."""
    settings, root = checkout.settings, checkout.root
    listing = settings.listing if settings.public == "listing" else ()
    table: SettingsTable = {
        "packages": list(settings.packages),
        "goldens": _relative(checkout.goldens, root),
        "dialect": settings.dialect,
        "public": settings.public,
        "listing": [_relative(path, root) for path in listing],
        "search-paths": [_relative(path, root) for path in settings.search_paths or ()],
        "setup": list(settings.setup),
        "exclude": list(settings.exclude),
        "include": list(settings.include),
        "optional": list(settings.optional),
    }
    inherited = inherited_keys(checkout.workspace) if checkout.workspace else {}
    return {
        key: value
        for key, value in table.items()
        if value and value != _DEFAULTS.get(key) and as_list(value) != as_list(inherited.get(key))
    }


def _relative(path: Path, root: Path) -> str:
    if path.drive != root.drive:
        return path.as_posix()
    return Path(os.path.relpath(path, root)).as_posix()


def with_settings(
    data: bytes, settings: SettingsTable, comments: Mapping[str, str], label: str
) -> bytes | None:
    """The file with the keys that it lacks, or None if it lacks none.

    `comments` go beside the entries of `optional` and `exclude`.
    """
    before = parse_toml(data, label)
    present = lookup(before, "tool", "apicompat") or {}
    missing = {key: value for key, value in settings.items() if key not in present}
    if not missing:
        return None
    try:
        edited = _edit(data, _as_toml(missing, comments))
        after = parse_toml(edited, label)
    except (TOMLKitError, UnicodeError, ApicompatError):
        raise _by_hand(missing, label) from None
    if not _has_only_gained(before, after, present | missing):
        raise _by_hand(missing, label)
    return edited


def _by_hand(settings: SettingsTable, label: str) -> ApicompatError:
    keys = "; ".join(tomlkit.dumps(settings).splitlines())
    return ApicompatError(
        f"{label} is laid out so that [tool.apicompat] can't be added to; add this by hand: {keys}"
    )


def _has_only_gained(before: dict[str, Any], after: dict[str, Any], table: dict[str, Any]) -> bool:
    """A new header in the wrong place would take over some of the user's own keys."""
    tools = before.get("tool", {}) | {"apicompat": table}
    return after == before | {"tool": tools}


def _as_toml(settings: SettingsTable, comments: Mapping[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = dict(settings)
    if "optional" in values:
        values["optional"] = _one_to_a_line(values["optional"], comments)
    if not comments.keys().isdisjoint(values.get("exclude", ())):
        values["exclude"] = _one_to_a_line(values["exclude"], comments)
    return values


def _one_to_a_line(values: list[str], comments: Mapping[str, str]) -> Array:
    array = tomlkit.array()
    for value in values:
        array.add_line(value, indent="  ", comment=comments.get(value))
    array.add_line(indent="")
    return array


def _edit(data: bytes, values: dict[str, Any]) -> bytes:
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    text = data.decode(encoding)
    is_crlf = 0 < text.count("\r\n") == text.count("\n")
    if not is_crlf:
        return _add_keys(text, values).encode(encoding)
    # tomlkit keeps the line ends that it finds, but ends new lines with "\n".
    edited = _add_keys(text.replace("\r\n", "\n"), values)
    return edited.replace("\n", "\r\n").encode(encoding)


def _add_keys(text: str, values: dict[str, Any]) -> str:
    document = tomlkit.parse(text)
    tools = document.get("tool")
    table = lookup(tools, "apicompat")
    if isinstance(table, Table):
        _add_above_last_comments(table, values)
    elif table is not None:  # inline, or spread over the file
        table.update(values)
    elif isinstance(tools, InlineTable):
        tools["apicompat"] = values
    else:
        # At the end: among the other tools, it could come between a table and its comment.
        return _ending_in_a_blank_line(text) + tomlkit.dumps({"tool": {"apicompat": values}})
    return tomlkit.dumps(document)


def _add_above_last_comments(table: Table, values: dict[str, Any]) -> None:
    """The comments after a table's last key are usually about the next table."""
    body = table.value.body
    trailing = []
    while body and body[-1][0] is None:  # no key: a comment or a blank line
        trailing.append(body.pop())
    table.update(values)
    body.extend(reversed(trailing))


def _ending_in_a_blank_line(text: str) -> str:
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text
