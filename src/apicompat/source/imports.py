"""What an import statement binds, by Python's own rules. It needs nothing but the statement."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

ImportNode = ast.Import | ast.ImportFrom
_IMPORT_LINE = re.compile(rb"\bfrom +(\w[\w.]*) +import\b|(?:^|[:;])[ \t]*import +([\w., ]+)", re.M)


class ModuleName(NamedTuple):
    """A module as an import statement names it."""

    name: str
    level: int = 0  # how many dots come first

    def absolute(self, package: str) -> str:
        """Its full name, for a statement in a module that has this `__package__`."""
        if not self.level:
            return self.name
        parts = package.split(".") if package else []
        parts = parts[: len(parts) + 1 - self.level]
        return ".".join([*parts, self.name] if self.name else parts)


_shared_name = functools.cache(ModuleName)  # one that is shared is stored and loaded once


def bound_name(alias: ast.alias) -> str:
    """`import a.b` binds `a`."""
    return alias.asname or alias.name.partition(".")[0]


def bound_object(statement: ImportNode, alias: ast.alias) -> tuple[ModuleName, str | None]:
    """The module, and the attribute that is taken from it unless the module itself is bound."""
    if isinstance(statement, ast.ImportFrom):
        return _shared_name(statement.module or "", statement.level), alias.name
    return ModuleName(alias.name if alias.asname else bound_name(alias)), None


def taken_by_star(listed: Iterable[object] | None, names: Iterable[object]) -> list[str]:
    """What `import *` takes from a module with these names. `listed` is any `__all__` of its."""
    if listed is not None:
        return [name for name in listed if isinstance(name, str)]
    return [name for name in list(names) if isinstance(name, str) and not name.startswith("_")]


def top_level_imports(source: bytes) -> set[str]:
    """The packages that it seems to import anywhere, without the cost of parsing it."""
    listed = b",".join(a or b for a, b in _IMPORT_LINE.findall(source)).decode(errors="replace")
    return set(re.findall(r"(?:^|,) *(\w+)", listed))
