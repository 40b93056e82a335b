"""The changes that a fix is made of. Each names a node of the caller's syntax tree."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from apicompat.impact.fixing.respelling import Respelling


class RewriteError(Exception):
    """Its argument is the reason why the file is left as it is."""


@dataclass(frozen=True)
class Replace:
    """A name or a dotted name, by another."""

    node: ast.Name | ast.Attribute
    dotted: str


@dataclass(frozen=True)
class RenameAttribute:
    """Only the name after the last dot."""

    node: ast.Attribute
    name: str


@dataclass(frozen=True, eq=False)
class Respell:
    node: ast.Call
    keywords: Respelling


@dataclass(frozen=True)
class ImportInstead:
    """One name of an import statement. It stays bound as it was: other files may import it."""

    node: ast.Import | ast.ImportFrom
    index: int
    path: str | None  # None if another statement imports it already


@dataclass(frozen=True)
class ImportAllFrom:
    """Another module, for all the names of a `from` statement."""

    node: ast.ImportFrom
    module: str


@dataclass(frozen=True)
class ImportToo:
    """A new `import module`, beside this statement."""

    node: ast.Import | ast.ImportFrom
    module: str


Edit = Replace | RenameAttribute | Respell | ImportInstead | ImportAllFrom | ImportToo
