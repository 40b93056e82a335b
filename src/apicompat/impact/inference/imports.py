"""What a caller's import statements bind."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from apicompat.impact.code.flow import at_any_time, reaching
from apicompat.impact.inference.meanings import Meaning, OwnModule
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Module

if TYPE_CHECKING:
    from apicompat.impact.inference.names import Names

_MOST_MODULES = 5  # through which a variable is followed


def of_alias(names: Names, alias: ast.alias) -> Meaning:
    statement = names.code.parents[alias]
    if isinstance(statement, ast.ImportFrom):
        return names.member(imported_from(names, statement), alias.name)
    if alias.asname:
        return _module(names, alias.name, 0, alias)
    return _module(names, alias.name.partition(".")[0], 0, alias)


def imported_from(names: Names, statement: ast.ImportFrom) -> LibraryObject | OwnModule | None:
    return _module(names, statement.module or "", statement.level, statement)


def _module(names: Names, name: str, level: int, node: ast.AST) -> LibraryObject | OwnModule | None:
    if not level and names.library.owns(name):
        return names.library.module(name)
    importer = names.code.paths[names.code.module_of(node)]
    stem = names.modules.find(name, level, importer)
    if stem is None:
        return None
    return OwnModule(stem)


def imported_path(names: Names, alias: ast.AST) -> str:
    """The dotted name of what an absolute import binds; empty for any other binding."""
    if not isinstance(alias, ast.alias):
        return ""
    match names.code.parents[alias]:
        case ast.ImportFrom(module, level=0):
            return f"{module}.{alias.name}"
        case ast.Import() if alias.asname:
            return alias.name
        case ast.Import():
            return alias.name.partition(".")[0]
    return ""


def definitions_of(names: Names, node: ast.AST) -> list[ast.AST]:
    """The bindings of a variable, which may be in another of the callers' modules."""
    bindings = []
    if isinstance(node, ast.Name):
        bindings = reaching(names.code, node.id, node)
    elif isinstance(node, ast.Attribute):
        bindings = _in_module(names, names.meaning(node.value), node.attr)
    for _ in range(_MOST_MODULES):
        match bindings:
            case [ast.alias(name) as alias]:
                statement = names.code.parents[alias]
                if isinstance(statement, ast.ImportFrom):
                    bindings = _in_module(names, imported_from(names, statement), name) or bindings
    return bindings


def _in_module(names: Names, module: Meaning, name: str) -> list[ast.AST]:
    if isinstance(module, OwnModule) and (tree := names.modules.tree_of(module.stem)):
        return at_any_time(names.code.bindings[tree].get(name, []))
    return []


def starred_modules(names: Names, module: ast.AST) -> list[LibraryObject | OwnModule]:
    """Those whose names the file takes with `import *`. The last comes first, since it wins."""
    starred = []
    for alias in reversed(names.code.bindings[module].get("*", ())):
        statement = names.code.parents[alias]
        assert isinstance(statement, ast.ImportFrom)
        if source := imported_from(names, statement):
            starred.append(source)
    return starred


def from_star(names: Names, module: ast.AST, name: str) -> Meaning:
    pending = [module]
    for tree in pending:  # which grows, since own modules may pass on what they got that way
        if tree is not module and name in names.code.bindings[tree]:
            return names.meaning(names.code.bindings[tree][name][-1])
        for source in starred_modules(names, tree):
            if isinstance(source, OwnModule):
                other = names.modules.tree_of(source.stem)
                if other and other not in pending and not name.startswith("_"):
                    pending.append(other)
            elif isinstance(source.old, Module) and star_gives(source.old, name):
                return names.library.member(source, name)
    return None


def star_gives(module: Module, name: str) -> bool:
    return name in module.members and not module.members[name].unlisted
