"""The names in Sphinx's directives."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from apicompat.docs.listing.markup import Directive, Line, paragraph
from apicompat.docs.listing.names import DOTTED, ListedName, Selection
from apicompat.model.paths import within_any

_NAME = re.compile(rf"~?\.?({DOTTED})\s*($|[(\[=:]|\s)")  # a signature may follow it
_BY_HAND = frozenset(
    "attribute class classmethod data decorator decoratormethod exception function method "
    "property staticmethod type".split()
)
_AUTOMATIC = frozenset(f"auto{kind}" for kind in (*_BY_HAND, "protocol", "namedtuple", "enum"))


class SphinxReader:
    """Keeps track of the current module, which gives a name its meaning."""

    def __init__(self, packages: Sequence[str], defaults: Mapping[str, str]) -> None:
        self._packages = packages
        self._defaults = defaults  # autodoc's options in `conf.py`
        self._module: str | None = None

    def read(self, directive: Directive, holder: ListedName | None) -> list[ListedName]:
        if directive.kind in ("module", "currentmodule", "automodule"):
            return self._read_module(directive)
        if directive.kind == "autosummary":
            rows = self._listed([directive.argument, *directive.body], holder, self._module)
            is_deep = directive.options.keys() >= {"recursive", "toctree"}
            return [replace(row, has_all_members=True, has_submodules=is_deep) for row in rows]
        if directive.kind in _AUTOMATIC:
            names = self._listed(_signatures(directive)[:1], holder, self._module)
            return self._with_members(names[0], directive) if names else []
        if directive.kind in _BY_HAND:
            module = directive.option("module") or self._module
            names = self._listed(_signatures(directive), holder, module)
            return [replace(each, is_required=False) for each in names]
        return []

    def _read_module(self, directive: Directive) -> list[ListedName]:
        module = next((line.text.strip() for line in _signatures(directive)), "None")
        self._module = None if module == "None" else module
        if not self._module or directive.kind == "currentmodule":
            return []
        line = directive.argument
        page = ListedName(module, (module,), line.file, line.number, module, is_page=True)
        if directive.kind == "module":
            return [replace(page, is_required=False)]
        return self._with_members(page, directive)

    def _listed(
        self, lines: Sequence[Line], holder: ListedName | None, module: str | None
    ) -> list[ListedName]:
        prefixes = [*(holder.candidates if holder else ()), *([module] if module else ())]
        names = []
        for line in lines:
            if match := _NAME.match(line.text.strip().replace("::", ".")):
                name = match[1]
                qualified = [f"{prefix}.{name}" for prefix in prefixes]
                is_full = within_any(name, self._packages)
                candidates = (name, *qualified) if is_full else (*qualified, name)
                names.append(ListedName(name, candidates, line.file, line.number, module))
        return names

    def _with_members(self, listed: ListedName, directive: Directive) -> list[ListedName]:
        options = self._options(directive)
        members = []
        for line in directive.options.get("members", ()):
            members += [listed.member(name, line) for name in re.findall(DOTTED, line.text)]
        selection = Selection(
            "autodoc",
            has_undocumented="undoc-members" in options,
            has_imported="imported-members" in options,
            heeds_all="ignore-module-all" not in options,
        )
        listed = replace(
            listed,
            has_all_members=options.get("members") == "",
            selection=selection,
            excused=tuple(re.findall(DOTTED, options.get("exclude-members", ""))),
        )
        return [listed, *members]

    def _options(self, directive: Directive) -> dict[str, str]:
        """The directive's own, over those of `conf.py`. A "+" adds to one, and "no-" undoes it."""
        own = {name: directive.option(name) for name in directive.options}
        defaults = self._defaults
        options = {name: text for name, text in defaults.items() if f"no-{name}" not in own} | own
        if defaults.get("members") == "" and "no-members" not in own:
            options["members"] = ""  # Sphinx lets this one default win over a directive's names
        if own.get("exclude-members", "").startswith("+"):
            options["exclude-members"] += f", {defaults.get('exclude-members', '')}"
        return options


def _signatures(directive: Directive) -> list[Line]:
    """One on each line up to the first blank one, unless it continues the line before."""
    signatures = []
    is_continued = False
    for line in (directive.argument, *paragraph(directive.body)):
        if line.text.strip() and not is_continued:
            signatures.append(line)
        is_continued = line.text.rstrip().endswith(("\\", ",", "("))
    return signatures
