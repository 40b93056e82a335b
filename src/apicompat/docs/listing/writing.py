"""A Sphinx page that lists a module, to start from."""

from __future__ import annotations

from apicompat.docs.listing.coverage import listable
from apicompat.model.api import Class, Function
from apicompat.model.docstrings import Docstrings
from apicompat.resolve.view import View
from apicompat.system.errors import ApicompatError

_TITLES: dict[type, str] = {Class: "Classes", Function: "Functions"}


def sphinx_page(view: View, docstrings: Docstrings, module: str) -> str:
    if module not in view.api.modules:
        raise ApicompatError(f"{module} is not a public module")
    groups: dict[str, list[str]] = {"Classes": [], "Functions": [], "Data": []}
    for name, target in listable(view, docstrings, view.api.modules[module]).items():
        groups[_TITLES.get(type(target.object), "Data")].append(name)
    lines = [*_heading(f"``{module}``", "="), f".. automodule:: {module}"]
    for title, names in groups.items():
        if names:
            lines += ["", *_heading(title, "-"), *_autosummary(names)]
    return "\n".join(lines) + "\n"


def _heading(title: str, underline: str) -> list[str]:
    return [title, underline * len(title), ""]


def _autosummary(names: list[str]) -> list[str]:
    rows = [f"   {name}" for name in sorted(names)]
    return [".. autosummary::", "   :toctree: _autosummary", "", *rows]
