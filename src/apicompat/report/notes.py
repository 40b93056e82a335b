"""Release notes in Markdown, in reStructuredText, or as towncrier's fragments."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from apicompat.project.tables import as_list, lookup, table_at
from apicompat.release.notes import SECTIONS, Code, Note, Section
from apicompat.report import markdown, visible
from apicompat.system.errors import ApicompatError
from apicompat.system.files import delete_file, read_bytes, read_toml_if_any, replace_files

_TITLES: dict[Section, str] = {
    "breaking": "Breaking changes",
    "changed": "Changed",
    "deprecated": "Deprecated",
    "added": "Added",
}
# For each section, how the names of the types of fragment that suit it start, best first.
_TYPES: dict[Section, str] = {
    "breaking": "break incompat backward remov major api change",
    "changed": "change improve enhance api behav compat feat other misc",
    "deprecated": "deprecat remov api change",
    "added": "feat add new enhance improve api change",
}
_USUAL_TYPES = ("feature", "removal")  # those of towncrier's own whose text is shown, and suits
_ACTIVE_IN_RST = re.compile(r"[\\`*|@]|_(?![^\W_])|:(?=\S|$)")
_FRAGMENT = re.compile(r"api-[\w-]*-(?P<digest>[0-9a-f]{8})\.")


def render(notes: Sequence[Note], markup: str, title: str = "") -> str:
    blocks = [_heading(title, markup, level=2)] if title and notes else []
    for section in SECTIONS:
        if items := [f"- {_text(note, markup)}" for note in notes if note.section == section]:
            blocks += [_heading(_TITLES[section], markup, level=3), "\n".join(items)]
    return "".join(f"{block}\n\n" for block in blocks).removesuffix("\n")


def _heading(title: str, markup: str, level: int) -> str:
    if markup == "markdown":
        return f"{'#' * level} {markdown.prose(title)}"
    text = _rst_prose(title)
    return f"{text}\n{'-~'[level - 2] * len(text)}"


def _text(note: Note, markup: str) -> str:
    if markup == "markdown":
        return "".join(
            markdown.code(each) if type(each) is Code else markdown.prose(each)
            for each in note.words()
        )
    text = ""
    was_code = False
    for each in note.words():
        is_code = type(each) is Code and "``" not in each and each == each.strip(" `")
        # A literal must stand apart from the words beside it, if only by an escaped space.
        if (is_code and text[-1:] not in " (") or (was_code and each[0] not in " ,.:;)"):
            text += "\\ "
        text += f"``{visible(each)}``" if is_code else _rst_prose(each)
        was_code = is_code
    return text


def _rst_prose(text: str) -> str:
    return _ACTIVE_IN_RST.sub(r"\\\g<0>", visible(text))


def write_fragments(notes: Sequence[Note], markup: str | None, folder: Path, project: Path) -> int:
    """Returns how many there are. A name ends in a digest of the text that was written.

    So one that has been edited is known and kept, and any other goes when its change is undone.
    """
    settings = _towncrier_settings(project)
    is_markdown = str(settings.get("filename", "")).endswith(".md")
    markup = markup or ("markdown" if is_markdown else "rst")
    prefix = settings.get("orphan_prefix") or "+"
    contents = {}
    for note in notes:
        data = f"{_text(note, markup)}\n".encode()
        about = re.sub(r"\W+", "-", next(iter(note.paths or note.names), "change"), flags=re.ASCII)
        ending = f"{_type_for(note.section, settings)}.{'md' if markup == 'markdown' else 'rst'}"
        contents[folder / f"{prefix}api-{about[-60:]}-{_digest(data)}.{ending}"] = data
    folder.mkdir(parents=True, exist_ok=True)
    replace_files({file: data for file, data in contents.items() if not file.exists()})
    for file in set(folder.iterdir()) - contents.keys():
        ours = _FRAGMENT.match(file.name.removeprefix(prefix))
        if ours and ours["digest"] == _digest(read_bytes(file).replace(b"\r\n", b"\n")):
            delete_file(file)
    return len(contents)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _towncrier_settings(project: Path) -> Mapping[str, Any]:
    for folder in (project, *project.absolute().parents):
        for name in ("towncrier.toml", "pyproject.toml"):
            if table := table_at(read_toml_if_any(folder / name), "tool", "towncrier"):
                return table
        if (folder / ".git").exists():
            break
    return {}


def _type_for(section: Section, settings: Mapping[str, Any]) -> str:
    """A project that has types of its own has none of the usual ones."""
    tables = {**table_at(settings, "fragment")}
    for table in as_list(settings.get("type", [])):
        tables[str(lookup(table, "directory") or lookup(table, "name")).lower()] = table
    types = [name for name, table in tables.items() if lookup(table, "showcontent") is not False]
    for start in _TYPES[section].split():
        for name in types or _USUAL_TYPES:
            if name.startswith(start):
                return name
    raise ApicompatError(
        f"none of towncrier's types ({', '.join(types)}) suits the section {_TITLES[section]!r}; "
        f"add one named {section!r}"
    )
