"""An MkDocs site: its settings, its snippets, and mkdocstrings' `::: package.Name`."""

from __future__ import annotations

import fnmatch
import functools
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from apicompat.docs.listing.markup import Line, indented_below, paragraph, read_lines
from apicompat.docs.listing.names import DOTTED, ListedName, Selection
from apicompat.model.paths import within_any
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_ENTRY = re.compile(rf"\s*(?:#+ *)?::: ?\s*({DOTTED})\s*")
_SNIPPET = re.compile(r"""\s*-+8<-+(?:\s+(["'])(.+)\1)?""")


@dataclass(frozen=True)
class MkDocsSite:
    folder: Path  # of its sources
    is_excluded: Callable[[str], bool]
    snippet_folders: Sequence[Path]
    options: Mapping[str, Any]  # of mkdocstrings, for every entry

    def builds(self, file: Path) -> bool:
        if file.suffix not in MARKDOWN_SUFFIXES or not file.is_relative_to(self.folder):
            return False
        return not self.is_excluded(file.relative_to(self.folder).as_posix())


def mkdocs_file_in(folder: Path) -> Path | None:
    """Where the builds have files of other names, the one from which they get mkdocstrings."""
    for name in ("mkdocs.yml", "mkdocs.yaml"):
        if (folder / name).is_file():
            return folder / name
    texts = {file: read_bytes(file) for file in folder.glob("mkdocs*.y*ml")}
    bases = [x for x, text in texts.items() if b"mkdocstrings" in text and b"INHERIT" not in text]
    return bases[0] if len(bases) == 1 else None


def read_mkdocs_site(file: Path) -> MkDocsSite:
    settings = _inherited(file)
    folder = Path(os.path.normpath(file.parent / str(settings.get("docs_dir") or "docs")))
    try:
        is_excluded = _exclusions(settings)
    except (ValueError, re.error) as error:
        raise ApicompatError(f"{shown(file)} has a bad pattern of files: {error}") from None
    bases = _lookup(settings, "markdown_extensions", "pymdownx.snippets", "base_path") or "."
    return MkDocsSite(
        folder,
        is_excluded,
        [file.parent / _expanded(base, folder) for base in _strings(bases)],
        _options_in(_lookup(settings, "plugins", "mkdocstrings", "handlers", "python")),
    )


def _exclusions(settings: Mapping[str, Any]) -> Callable[[str], bool]:
    """MkDocs' own, and those of the plugin mkdocs-exclude."""
    from pathspec import GitIgnoreSpec  # which a project that uses Sphinx never waits for

    texts = [f".*\n/templates/\n{settings.get('exclude_docs') or ''}", settings.get("draft_docs")]
    specs = [GitIgnoreSpec.from_lines(str(text).splitlines()) for text in texts if text]
    globs = _strings(_lookup(settings, "plugins", "exclude", "glob"))
    regexes = _strings(_lookup(settings, "plugins", "exclude", "regex"))
    tests: list[Callable[[str], object]] = [spec.match_file for spec in specs]
    tests += [re.compile(each).match for each in (*map(fnmatch.translate, globs), *regexes)]
    return lambda path: any(test(path) for test in tests)


def _strings(value: object) -> list[str]:
    """Of a setting that takes one or a list."""
    values = value if isinstance(value, list) else [value]
    return [str(each) for each in values if each is not None]


def _expanded(base: str, folder: Path) -> str:
    return base.replace("$config_dir", ".").replace("$docs_dir", str(folder))


def _inherited(file: Path, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    if file.resolve() in heirs:
        raise ApicompatError(f"{shown(file)} inherits from itself")
    settings = _load_yaml(read_bytes(file), shown(file))
    if not isinstance(settings, dict):
        return {}
    if parent := settings.get("INHERIT"):
        return _merged(_inherited(file.parent / str(parent), (*heirs, file.resolve())), settings)
    return settings


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged, and a list replaces another."""
    merged = base | own
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
    return merged


def _lookup(node: Any, *keys: str) -> Any:
    for key in keys:
        if isinstance(node, list):  # of plugins, each a name or a table of one
            node = next((each for each in node if isinstance(each, dict) and key in each), None)
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _load_yaml(document: str | bytes, label: str) -> Any:
    import yaml

    try:
        return yaml.load(document, _loader())
    except (yaml.YAMLError, ValueError) as error:
        raise ApicompatError(
            f"{label} is not valid YAML: {getattr(error, 'problem', error)}"
        ) from None


@functools.cache
def _loader() -> Any:
    """No tag is obeyed. `!ENV` has its default, so that every machine gets the same findings."""
    import yaml

    def tagged(loader: yaml.SafeLoader, tag: str, node: yaml.Node) -> Any:
        if tag == "!ENV" and isinstance(node, yaml.SequenceNode) and len(node.value) > 1:
            return loader.construct_sequence(node, deep=True)[-1]
        return node.value if tag == "!relative" else None

    class Loader(yaml.SafeLoader):
        pass

    yaml.add_multi_constructor("", tagged, Loader)
    return Loader


# pymdown-extensions' snippets: `--8<-- "file"`, or several files between two such marks


def snippets_at(lines: Sequence[Line], index: int, site: MkDocsSite) -> Iterator[list[Line]]:
    """The lines of each one that is pulled in here."""
    match = _SNIPPET.fullmatch(lines[index].text.rstrip())
    if match is None:
        return
    marks = [at for at, line in enumerate(lines) if re.fullmatch(r"\s*-+8<-+\s*", line.text)]
    block = lines[index + 1 : dict(zip(marks[::2], marks[1::2], strict=False)).get(index, 0)]
    for reference in [match[2]] if match[2] else [line.text.strip() for line in block]:
        name, _, part = reference.partition(":")
        files = (Path(os.path.normpath(folder / name)) for folder in site.snippet_folders)
        if file := next(filter(os.path.isfile, files), None):
            yield _part_of(read_lines(file), part)


def _part_of(lines: list[Line], part: str) -> list[Line]:
    """A section by its name, or ranges of lines such as `1:3,7:`."""
    if part[:1].isalpha():
        mark = re.compile(rf"-8<-+\s+\[\s*(start|end)\s*:\s*{re.escape(part)}\s*\]")
        bounds = [index for index, line in enumerate(lines) if mark.search(line.text)]
        start, end, *_ = *bounds, len(lines), len(lines)
        return lines[start:end]
    chosen = []
    for span in part.split(","):
        if match := re.fullmatch(r"(-?\d+)?:?(-?\d+)?", span):
            first = int(match[1] or 0)
            chosen += lines[first - 1 if first > 0 else first : int(match[2]) if match[2] else None]
    return chosen


# mkdocstrings


def read_mkdocstrings(
    lines: Sequence[Line], index: int, packages: Sequence[str], defaults: Mapping[str, Any]
) -> list[ListedName]:
    """The names of the entry that starts on this line, if one does."""
    line = lines[index]
    match = _ENTRY.fullmatch(line.text)
    if match is None:
        return []
    listed = ListedName(match[1], (match[1],), line.file, line.number)
    if not within_any(listed.name, packages):
        is_a_box = "." not in listed.name  # other Markdown tools write `::: note`
        return [] if is_a_box else [replace(listed, is_required=False)]
    block = indented_below(lines, index)
    settings = _entry_settings(block)
    if _lookup(settings, "handler") not in (None, "python"):
        return []
    options = {**defaults, **_options_in(settings)}
    members = options.get("members")
    if isinstance(members, list):
        named = [listed.member(str(name), _line_of(str(name), block) or line) for name in members]
        return [replace(listed, is_page=bool(named)), *named]
    if members is False:
        return [listed]
    has_everything = members is True
    selection = Selection(
        "mkdocstrings",
        has_undocumented=has_everything or bool(options.get("show_if_no_docstring")),
        has_imported=has_everything,
        filters=() if has_everything else _filters(options.get("filters"), line),
    )
    has_submodules = bool(options.get("show_submodules"))
    return [
        replace(listed, has_all_members=True, selection=selection, has_submodules=has_submodules)
    ]


def _entry_settings(block: Sequence[Line]) -> Any:
    """They end at a blank line. After one, only a known key starts them."""
    start = r"\s*(#.*\n\s*)*\w+:"
    while block and not block[0].text.strip():
        block, start = block[1:], "(handler|options):"
    text = textwrap.dedent("\n".join(line.text for line in paragraph(block)))
    if not re.match(start, text):
        return None  # nothing, or the options of another tool with the same mark
    return _load_yaml(text, f"{shown(block[0].file)}:{block[0].number}")


def _options_in(settings: Any) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for key in ("selection", "rendering", "options"):  # older versions have the first two
        if isinstance(table := _lookup(settings, key), dict):
            options |= table
    return options


def _filters(value: object, line: Line) -> tuple[str, ...]:
    if not isinstance(value, list):
        return ()
    patterns = tuple(map(str, value))
    for pattern in patterns:
        try:
            re.compile(pattern.removeprefix("!"))
        except re.error as error:
            raise ApicompatError(
                f"{shown(line.file)}:{line.number}: the filter {pattern!r} is no pattern: {error}"
            ) from None
    return patterns


def _line_of(member: str, block: Sequence[Line]) -> Line | None:
    word = re.compile(rf"(?<!\w){re.escape(member)}(?![\w:])")
    return next((line for line in block if word.search(line.text)), None)
