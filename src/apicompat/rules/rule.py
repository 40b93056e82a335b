"""A rule is declared once, beside the code that fires it."""

from __future__ import annotations

from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

from apicompat.model.findings import Severity

BREAKING, WARNING, COMPATIBLE = Severity.BREAKING, Severity.WARNING, Severity.COMPATIBLE
RENAME_HINT = "; renamed to "


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    why: str
    safely: str = ""  # how to make the change without the harm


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


def rank(severity: Severity) -> int:
    """Lower is worse."""
    return _RANKS[severity]


_RANKS = {severity: index for index, severity in enumerate(Severity)}
