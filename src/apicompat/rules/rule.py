"""A rule is declared once, beside the code that fires it."""

from __future__ import annotations

from types import ModuleType
from typing import NamedTuple

from apicompat.model.findings import Rule

RENAME_HINT = "; renamed to "


class Change(NamedTuple):
    """A rule firing. The comparison that asked for it adds the path and the place."""

    rule: Rule
    message: str
    example: str | None = None
    # A topic and a name, where a field and a parameter are one.
    about: tuple[str, str] | None = None


def declared_in(*modules: ModuleType) -> dict[str, Rule]:
    found = (value for module in modules for value in vars(module).values())
    return {each.id: each for each in found if isinstance(each, Rule)}


def quoted(names: list[str]) -> str:
    texts = [repr(name) for name in names]
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
