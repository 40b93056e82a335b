"""The edits that a fix is made of, and those that make a use name a replacement."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from apicompat.impact.callers import Callers, star_gives
from apicompat.impact.flow import MOST_BINDINGS, reaching
from apicompat.impact.index import Code, imported_path, start_of
from apicompat.impact.library import LibraryObject
from apicompat.model.api import Class, Module
from apicompat.model.paths import name_of, parent_of, upwards_from, within
from apicompat.source.imports import ImportNode, bound_name
from apicompat.source.syntax import first_name

ArgumentKey = int | str  # an argument's position, or its keyword
Respelling = Mapping[ArgumentKey, str]  # the new keyword of each argument that needs one

BY_POSITION = ""  # in place of a keyword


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

    node: ImportNode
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

    node: ImportNode
    module: str


Edit = Replace | RenameAttribute | Respell | ImportInstead | ImportAllFrom | ImportToo


# Naming a replacement


def renaming_module(callers: Callers, alias: ast.alias, module: LibraryObject) -> list[Edit]:
    """`import a.b` binds `a`, so it can name another module only below that same `a`."""
    if module.replacement is None:
        return []
    keeps_its_binding = module.replacement.partition(".")[0] == bound_name(alias)
    if alias.asname or keeps_its_binding or "." not in module.path:
        return [importing_instead(callers, alias, module.replacement)]
    return []


def importing_instead(callers: Callers, alias: ast.alias, path: str) -> ImportInstead:
    statement = callers.code.statement_of(alias)
    index = statement.names.index(alias)
    bindings = callers.code.bindings[callers.code.scopes[alias]].get(bound_name(alias), [])
    for other in bindings[:MOST_BINDINGS]:
        if isinstance(other, ast.alias) and _imports_the_same(callers, other, statement, path):
            return ImportInstead(statement, index, None)
    return ImportInstead(statement, index, path)


def _imports_the_same(callers: Callers, alias: ast.alias, statement: ImportNode, path: str) -> bool:
    """Whether another import of the same block has what the fix would add, in time for its uses."""
    code = callers.code
    other = code.statement_of(alias)
    imported = alias.name if isinstance(other, ast.Import) else imported_path(callers.code, alias)
    block = code.parents[statement], code.fields[statement]
    if imported != path or (code.parents[other], code.fields[other]) != block:
        return False
    between = [each for each in getattr(*block) if statement.lineno < each.lineno < other.lineno]
    return all(isinstance(each, ImportNode) for each in between)


def renaming_starred(callers: Callers, node: ast.Name, used: LibraryObject) -> list[Edit]:
    """For a name that `import *` gave, where that gives the replacement too."""
    module = used.new_holder
    if used.replacement is None or not isinstance(module, Module):
        return []
    parent, _, name = used.replacement.rpartition(".")
    if module.path != parent or not star_gives(module, name) or reaching(callers.code, name, node):
        return []
    return [Replace(node, name)]


def renaming_attribute(callers: Callers, node: ast.Attribute, used: LibraryObject) -> list[Edit]:
    if used.replacement is None or used.holder is None:
        return []
    parent, _, name = used.replacement.rpartition(".")
    holder = used.holder.new
    if isinstance(holder, Class):
        if callers.library.new.view.resolve_class(parent) is holder or parent in holder.bases:
            return [RenameAttribute(node, name)]
        return []
    if not isinstance(node.ctx, ast.Load):
        return []  # assigning another name of the same object changes something else
    if isinstance(holder, Module) and holder.path == parent_of(used.replacement):
        return [RenameAttribute(node, name)]
    return _spelling_in_full(callers, node, used.replacement)


# Writing a path where a use stands: through the file's own imports, or with one more


def _spelling_in_full(callers: Callers, node: ast.Attribute, path: str) -> list[Edit]:
    """Empty unless the old spelling starts at an import, and the new one shadows nothing."""
    start = first_name(node)
    origins = reaching(callers.code, start.id, node) if start else []
    module = _module_of(callers, path)
    if len(origins) != 1 or not isinstance(origins[0], ast.alias) or module is None:
        return []
    in_force = list(_imports_in_force(callers, node))
    for alias in sorted(in_force, key=lambda each: -len(imported_path(callers.code, each))):
        imported = imported_path(callers.code, alias)
        if within(path, imported) and _is_loaded(callers, module, imported, in_force):
            return [Replace(node, bound_name(alias) + path.removeprefix(imported))]
    beside = _place_for_import(callers, path.partition(".")[0], in_force, origins[0])
    if beside is None:
        return []
    return [Replace(node, path), ImportToo(callers.code.statement_of(beside), module)]


def _module_of(callers: Callers, path: str) -> str | None:
    modules = callers.library.new.view.api.modules
    if path in modules:
        return path
    module = parent_of(path) or path
    if callers.library.owns(path) and module not in modules:
        return None
    return module


def _imports_in_force(callers: Callers, use: ast.AST) -> Iterator[ast.alias]:
    """Those that are sure to have run, and whose name means nothing else here."""
    code = callers.code
    taken = code.branches[use]
    for scope in code.scopes_around(use):
        for alias in code.in_scope(scope, ast.alias):
            path = imported_path(callers.code, alias)
            is_early = scope is not code.scopes[use] or start_of(alias) < start_of(use)
            if not path or not is_early or not code.branches[alias] <= taken:
                continue
            bindings = reaching(code, bound_name(alias), use)
            if {imported_path(callers.code, each) for each in bindings} == {path}:
                yield alias


def _is_loaded(callers: Callers, module: str, imported: str, in_force: list[ast.alias]) -> bool:
    """Whether the module can be reached by attributes from one that an import has bound."""
    loaded = {imported}
    for alias in in_force:
        loaded.update(upwards_from(imported_path(callers.code, alias)))
        if isinstance(callers.code.parents[alias], ast.Import):
            loaded.update(upwards_from(alias.name))
    below = [each for each in upwards_from(module) if not within(imported, each)]
    return all(each in loaded or _loads_with_its_package(callers, each) for each in below)


def _loads_with_its_package(callers: Callers, module: str) -> bool:
    view = callers.library.new.view
    package = view.api.modules.get(parent_of(module))
    if package is None:
        return False
    return name_of(module) in package.members or name_of(module) in view.unexported(package)


def _place_for_import(
    callers: Callers, package: str, in_force: list[ast.alias], origin: ast.alias
) -> ast.alias | None:
    """`import a.b` binds `a`, so it goes where `a` is that already, or where `a` is unheard of."""
    for alias in in_force:
        if bound_name(alias) == package == imported_path(callers.code, alias):
            return alias
    if package in _variables_in(callers.code, callers.code.module_of(origin)):
        return None
    return origin


@functools.lru_cache(maxsize=1)
def _variables_in(code: Code, module: ast.AST) -> set[str]:
    variables: set[str] = set()
    for node in code.nodes_of(module):
        variables.update(code.bindings.get(node, ()))
        if isinstance(node, ast.Name):
            variables.add(node.id)
    return variables
