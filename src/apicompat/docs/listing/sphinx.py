"""Sphinx's directives, in reStructuredText or in MyST, and their defaults in `conf.py`."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from apicompat.docs.lines import indent_of
from apicompat.docs.listing.names import DOTTED, ListedName, ListingFile, Selection
from apicompat.model.paths import within_any
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown

_RST_DIRECTIVE = re.compile(r"\s*\.\.\s+(?:py:)?([\w-]+)\s?::\s*(.*)")
_MYST_DIRECTIVE = re.compile(r"\s*(?:`{3,}|:{3,})\{(?:py:)?([\w-]+)\}\s*(.*)")
_OPTION = re.compile(r"\s*:([\w-]+):(.*)")
_NAME = re.compile(rf"~?\.?({DOTTED})\s*($|[(\[=:]|\s)")  # a signature may follow it
_BY_HAND = frozenset(
    "attribute class classmethod data decorator exception function method property staticmethod "
    "type".split()
)
_AUTOMATIC = frozenset(f"auto{kind}" for kind in (*_BY_HAND, "protocol", "namedtuple", "enum"))
_VERBATIM = frozenset(
    "code code-block doctest literalinclude parsed-literal raw sourcecode testcode".split()
)
_DEFAULTS = "autodoc_default_options"


@dataclass(frozen=True)
class Directive:
    kind: str
    argument: str
    line: int

    @property
    def is_verbatim(self) -> bool:
        return self.kind in _VERBATIM


def directive_at(file: ListingFile, number: int) -> Directive | None:
    line = file.line(number)
    match = _RST_DIRECTIVE.fullmatch(line) or _MYST_DIRECTIVE.fullmatch(line)
    if match is None:
        return None
    return Directive(match[1], match[2].strip(), number)


class SphinxReader:
    """Keeps track of the current module and classes, which give a name its meaning."""

    def __init__(self, file: ListingFile) -> None:
        self._file = file
        self._module: str | None = None
        self._classes: list[tuple[int, ListedName]] = []  # those that are open, with their indents

    def close_classes(self, line: str) -> None:
        """Those that this line is not indented below."""
        while self._classes and line.strip() and self._classes[-1][0] >= indent_of(line):
            self._classes.pop()

    def read(self, directive: Directive, body: range) -> list[ListedName]:
        if directive.kind in ("module", "currentmodule", "automodule"):
            return self._read_module(directive, body)
        if directive.kind == "autosummary":
            return self._read_summary(body)
        if directive.kind in _AUTOMATIC or directive.kind in _BY_HAND:
            return self._read_object(directive, body)
        return []

    def _read_module(self, directive: Directive, body: range) -> list[ListedName]:
        module = directive.argument
        self._module = None if module == "None" else module
        if not self._module or directive.kind == "currentmodule":
            return []
        page = ListedName(
            module,
            (module,),
            self._file.path,
            directive.line,
            module,
            is_required=directive.kind == "automodule",
            is_page=True,
        )
        return self._with_members(page, body)

    def _read_summary(self, body: range) -> list[ListedName]:
        names = []
        for number in body:
            if listed := self._listed(self._file.line(number), number):
                names.append(replace(listed, has_all_members=True))
        return names

    def _read_object(self, directive: Directive, body: range) -> list[ListedName]:
        listed = self._listed(directive.argument, directive.line)
        if listed is None:
            return []
        listed = replace(listed, is_required=directive.kind in _AUTOMATIC)
        if directive.kind.endswith(("class", "exception")):
            self._classes.append((indent_of(self._file.line(directive.line)), listed))
        return self._with_members(listed, body)

    def _listed(self, text: str, number: int) -> ListedName | None:
        match = _NAME.match(text.strip().replace("::", "."))
        if match is None:
            return None
        name = match[1]
        return ListedName(name, self._candidates(name), self._file.path, number, self._module)

    def _candidates(self, name: str) -> tuple[str, ...]:
        holders: list[str] = []
        if self._classes:
            _, innermost = self._classes[-1]
            holders += innermost.candidates
        if self._module:
            holders.append(self._module)
        qualified = [f"{holder}.{name}" for holder in holders]
        if within_any(name, self._file.packages):
            return (name, *qualified)
        return (*qualified, name)

    def _with_members(self, listed: ListedName, body: range) -> list[ListedName]:
        lines = list(self._option_lines(body))
        options = self._options(lines, is_automatic=listed.is_required)
        members = []
        for option, text, number in lines:
            if option == "members":
                members += listed.members_in(text, number)
        selection = Selection(
            "autodoc",
            has_undocumented="undoc-members" in options,
            has_imported="imported-members" in options,
            heeds_all="ignore-module-all" not in options,
        )
        listed = replace(
            listed,
            has_all_members=options.get("members", "none").strip() == "",
            selection=selection,
            excused=tuple(re.findall(DOTTED, options.get("exclude-members", ""))),
        )
        return [listed, *members]

    def _options(self, lines: list[tuple[str, str, int]], *, is_automatic: bool) -> dict[str, str]:
        """The directive's own, over those of `conf.py`. A "+" adds to one, and "no-" undoes it."""
        own: dict[str, str] = {}
        for option, text, _ in lines:
            own[option] = f"{own.get(option, '')} {text}"
        if not is_automatic:
            return own
        defaults = self._file.autodoc_options
        options = {name: text for name, text in defaults.items() if f"no-{name}" not in own} | own
        if defaults.get("members") == "" and "no-members" not in own:
            options["members"] = ""  # Sphinx lets this one default win over a directive's names
        if own.get("exclude-members", "").strip().startswith("+"):
            options["exclude-members"] += f", {defaults.get('exclude-members', '')}"
        return options

    def _option_lines(self, body: range) -> Iterator[tuple[str, str, int]]:
        """For each line of the options: whose it is, its part of the value, and its number."""
        option = None
        for number in body:
            line = self._file.line(number)
            if match := _OPTION.fullmatch(line):
                option = match[1]
                yield option, match[2], number
            elif option and line.strip():
                yield option, line, number
            else:
                return


def autodoc_options_in(file: Path) -> dict[str, str]:
    """The file is read, never run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_bytes(file))
    except (SyntaxError, ValueError) as error:
        raise ApicompatError(f"can't read {shown(file)}: {error}") from None
    written: dict[str, ast.expr] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if name == _DEFAULTS and value:
                    written = _items_of(value)
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(str(key)))], value):
                if name == _DEFAULTS and value:
                    written[key] = value
    options = {}
    for key, node in written.items():
        value_written = getattr(node, "value", True)  # one that is computed is taken to be on
        if value_written is not False:
            options[key] = value_written if isinstance(value_written, str) else ""
    return options


def _items_of(node: ast.expr) -> dict[str, ast.expr]:
    items = {}
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant):
                items[str(key.value)] = value
    elif isinstance(node, ast.Call):
        items = {each.arg: each.value for each in node.keywords if each.arg}
    return items
