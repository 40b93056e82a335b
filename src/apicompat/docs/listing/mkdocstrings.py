"""mkdocstrings' `::: package.Name`, with its options in YAML below it and in `mkdocs.yml`."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from apicompat.docs.listing.names import DOTTED, ListedName, ListingFile, Selection
from apicompat.model.paths import within_any
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown

_ENTRY = re.compile(rf"\s*(?:#+ )?::: ?\s*({DOTTED})\s*")
_TRUE = ("true", "yes", "on")
_FALSE = ("false", "no", "off")


def read_mkdocstrings(file: ListingFile, number: int) -> list[ListedName]:
    """The names of the entry that starts on this line, if one does."""
    match = _ENTRY.fullmatch(file.line(number))
    if match is None:
        return []
    listed = ListedName(match[1], (match[1],), file.path, number)
    if not within_any(listed.name, file.packages):
        is_a_box = "." not in listed.name  # other Markdown tools write `::: note`
        return [] if is_a_box else [replace(listed, is_required=False)]
    block = file.block_below(number)
    options = {**file.mkdocstrings_options, **_options(file, block)}
    members = options.get("members", "")
    if isinstance(members, list):
        named = [listed.member(str(name), _line_of(file, block, str(name))) for name in members]
        return [replace(listed, is_page=bool(named)), *named]
    if _is_any_of(members, _FALSE):
        return [listed]
    has_everything = _is_any_of(members, _TRUE)
    selection = Selection(
        "mkdocstrings",
        has_undocumented=has_everything or _is_any_of(options.get("show_if_no_docstring"), _TRUE),
        has_imported=has_everything,
        filters=() if has_everything else _filters(options.get("filters"), file, number),
    )
    has_submodules = _is_any_of(options.get("show_submodules"), _TRUE)
    return [
        replace(listed, has_all_members=True, selection=selection, has_submodules=has_submodules)
    ]


def _options(file: ListingFile, block: range) -> dict[str, Any]:
    text = textwrap.dedent("\n".join(map(file.line, block)))
    if not re.match(r"\s*(#.*\n\s*)*\w+:", text):
        return {}  # nothing, or the options of another tool with the same mark
    document = _load_yaml(text, f"{shown(file.path)}:{block.start}")
    options: dict[str, Any] = {}
    for key in ("selection", "rendering", "options"):  # older versions have the first two
        if isinstance(document, dict) and isinstance(document.get(key), dict):
            options |= document[key]
    return options


def _is_any_of(value: object, words: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value.lower() in words


def _filters(value: object, file: ListingFile, number: int) -> tuple[str, ...]:
    if not isinstance(value, list):
        return ()
    patterns = tuple(map(str, value))
    for pattern in patterns:
        try:
            re.compile(pattern.removeprefix("!"))
        except re.error as error:
            raise ApicompatError(
                f"{shown(file.path)}:{number}: the filter {pattern!r} is no pattern: {error}"
            ) from None
    return patterns


def _line_of(file: ListingFile, block: range, member: str) -> int:
    word = re.compile(rf"(?<!\w){re.escape(member)}(?![\w:])")
    return next((each for each in block if word.search(file.line(each))), block.start - 1)


def mkdocstrings_options_in(file: Path) -> Mapping[str, Any]:
    node = _load_yaml(read_bytes(file), shown(file))
    for key in ("plugins", "mkdocstrings", "handlers", "python", "options"):
        if isinstance(node, list):  # of plugins, each a name or a table of one
            node = next((each for each in node if isinstance(each, dict) and key in each), None)
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}


def _load_yaml(document: str | bytes, label: str) -> Any:
    """Every scalar stays a string, and no tag is obeyed."""
    import yaml  # which a project that uses Sphinx never waits for

    try:
        return yaml.load(document, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ApicompatError(
            f"{label} is not valid YAML: {getattr(error, 'problem', error)}"
        ) from None
