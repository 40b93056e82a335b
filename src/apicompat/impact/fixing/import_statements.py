"""One import statement of libcst's, as the statements that take its place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

import libcst as cst
from libcst.helpers import get_full_name_for_node

from apicompat.model.paths import name_of, parent_of

PlainImport = cst.Import | cst.LazyImport
FromImport = cst.ImportFrom | cst.LazyImportFrom
AnyImport = PlainImport | FromImport
Moves = Mapping[int, str | None]  # by place: the path to import instead, or None to drop the name

Statement = TypeVar("Statement", bound=AnyImport)


def dotted_node(path: str) -> cst.Name | cst.Attribute:
    parent, _, name = path.rpartition(".")
    if not parent:
        return cst.Name(name)
    return cst.Attribute(dotted_node(parent), cst.Name(name))


def plain_import(module: str, like: AnyImport, bound_as: str | None = None) -> PlainImport:
    aliases = [_bound_as(cst.ImportAlias(dotted_node(module)), bound_as or module)]
    if isinstance(like, cst.LazyImport | cst.LazyImportFrom):
        return cst.LazyImport(aliases)
    return cst.Import(aliases)


def with_moves(statement: AnyImport, moves: Moves) -> list[AnyImport]:
    if isinstance(statement, PlainImport):
        return _plain_with_moves(statement, moves)
    return _from_with_moves(statement, moves)


def _plain_with_moves(statement: PlainImport, moves: Moves) -> list[AnyImport]:
    aliases: list[cst.ImportAlias | None] = []
    for index, alias in enumerate(statement.names):
        if index not in moves:
            aliases.append(alias)
        elif path := moves[index]:
            moved = alias.with_changes(name=dotted_node(path))
            if alias.asname is None and "." not in alias.evaluated_name:
                moved = _bound_as(moved, alias.evaluated_name)
            aliases.append(moved)
        else:
            aliases.append(None)
    return _keeping(statement, statement.names, aliases)


def _from_with_moves(statement: FromImport, moves: Moves) -> list[AnyImport]:
    assert not isinstance(statement.names, cst.ImportStar)
    home = _home(statement, len(statement.names), moves)
    added: list[AnyImport] = []
    aliases: list[cst.ImportAlias | None] = []
    for index, alias in enumerate(statement.names):
        path = moves.get(index)
        bound = alias.evaluated_alias or alias.evaluated_name
        if index not in moves:
            aliases.append(alias)
        elif path and parent_of(path) == home:
            aliases.append(_bound_as(alias.with_changes(name=cst.Name(name_of(path))), bound))
        else:
            aliases.append(None)
            if path:
                added.append(_import_of(path, bound, statement))
    rehomed = statement.with_changes(module=dotted_node(home))
    return [*added, *_keeping(rehomed, statement.names, aliases)]


def _home(statement: FromImport, count: int, moves: Moves) -> str:
    """If none of its names stays, the statement follows the first."""
    written = get_full_name_for_node(statement.module or "") or ""
    homes = [parent_of(path) for _, path in sorted(moves.items()) if path and parent_of(path)]
    if len(moves) < count or written in homes or not homes:
        return written
    return homes[0]


def _import_of(path: str, bound: str, like: FromImport) -> AnyImport:
    if not parent_of(path):
        return plain_import(path, like, bound)
    alias = _bound_as(cst.ImportAlias(cst.Name(name_of(path))), bound)
    return type(like)(dotted_node(parent_of(path)), [alias])


def _bound_as(alias: cst.ImportAlias, name: str) -> cst.ImportAlias:
    if alias.evaluated_name == name:
        return alias.with_changes(asname=None)
    return alias.with_changes(asname=alias.asname or cst.AsName(cst.Name(name)))


def _keeping(
    statement: Statement,
    before: Sequence[cst.ImportAlias],
    after: Sequence[cst.ImportAlias | None],
) -> list[AnyImport]:
    """The last name that stays ends the list as the last one did: with a comma, or without."""
    kept = list(filter(None, after))
    if not kept:
        return []
    if after[-1] is None:
        kept[-1] = kept[-1].with_changes(comma=before[-1].comma)
    return [statement.with_changes(names=kept)]
