"""What the inference and the checks work on, and which module each import statement names."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from apicompat.impact.codebase import OwnModules
from apicompat.impact.flow import at_any_time
from apicompat.impact.index import Code
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Ancestor, Meaning, OwnModule
from apicompat.model.api import Module
from apicompat.source.imports import bound_object, taken_by_star


@dataclass(frozen=True)
class Callers:
    """The callers' code, the library that it is read against, and what is known of it so far."""

    code: Code
    modules: OwnModules
    library: Library
    meanings: dict[ast.AST, Meaning] = field(default_factory=dict)
    lineages: dict[ast.ClassDef, list[Ancestor | None]] = field(default_factory=dict)
    under_way: list[ast.AST] = field(default_factory=list)  # each waits for the next one's meaning
    cut_short: set[ast.AST] = field(default_factory=set)  # by too many of those


def imported_by(
    callers: Callers, alias: ast.alias
) -> tuple[LibraryObject | OwnModule | None, str | None]:
    """The module, and the attribute that is taken from it unless the module itself is bound."""
    module, attribute = bound_object(callers.code.statement_of(alias), alias)
    if not module.level and callers.library.owns(module.name):
        return callers.library.module(module.name), attribute
    stem = callers.modules.find(module, callers.code.paths[callers.code.module_of(alias)])
    return OwnModule(stem) if stem else None, attribute


def starred_modules(callers: Callers, module: ast.AST) -> list[LibraryObject | OwnModule]:
    """Those whose names the file takes with `import *`. The last comes first, since it wins."""
    starred = []
    for alias in reversed(callers.code.bindings[module].get("*", ())):
        assert isinstance(alias, ast.alias)
        source, _ = imported_by(callers, alias)
        if source:
            starred.append(source)
    return starred


def star_gives(module: Module, name: str) -> bool:
    return name in module.members and not module.members[name].unlisted


def bindings_in(callers: Callers, module: Meaning, name: str) -> list[ast.AST]:
    """Those at the top level of one of the callers' own modules."""
    if isinstance(module, OwnModule) and (tree := callers.modules.tree_of(module.stem)):
        return at_any_time(callers.code.bindings[tree].get(name, []))
    return []


def star_source(callers: Callers, module: ast.AST, name: str) -> LibraryObject | ast.AST | None:
    """For a name that the file doesn't bind: the library's object, or a binding in another file.

    The callers' own `__all__` is not read: a name that it leaves out fails under either version.
    """
    pending = [module]
    for tree in pending:  # which grows, since own modules may pass on what they got that way
        if tree is not module and name in callers.code.bindings[tree]:
            return callers.code.bindings[tree][name][-1]
        for source in starred_modules(callers, tree):
            if isinstance(source, OwnModule):
                other = callers.modules.tree_of(source.stem)
                if other and other not in pending and taken_by_star(None, [name]):
                    pending.append(other)
            elif isinstance(source.old, Module) and star_gives(source.old, name):
                return callers.library.member(source, name)
    return None
