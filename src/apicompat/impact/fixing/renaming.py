"""The edits that make a use name the replacement of what it named."""

from __future__ import annotations

import ast

from apicompat.impact.code.flow import MOST_BINDINGS, reaching
from apicompat.impact.code.syntax import ImportNode, bound_name
from apicompat.impact.fixing.edits import Edit, ImportInstead, RenameAttribute, Replace
from apicompat.impact.fixing.spelling import spelling_in_full
from apicompat.impact.inference.imports import imported_path, star_gives
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import Class, Module
from apicompat.model.paths import parent_of


def renaming_module(names: Names, alias: ast.alias, module: LibraryObject) -> list[Edit]:
    """`import a.b` binds `a`, so it can name another module only below that same `a`."""
    if module.replacement is None:
        return []
    keeps_its_binding = module.replacement.partition(".")[0] == bound_name(alias)
    if alias.asname or keeps_its_binding or "." not in module.path:
        return [importing_instead(names, alias, module.replacement)]
    return []


def importing_instead(names: Names, alias: ast.alias, path: str) -> ImportInstead:
    statement = names.code.parents[alias]
    assert isinstance(statement, ImportNode)
    index = statement.names.index(alias)
    bindings = names.code.bindings[names.code.scopes[alias]].get(bound_name(alias), [])
    for other in bindings[:MOST_BINDINGS]:
        if isinstance(other, ast.alias) and _imports_the_same(names, other, statement, path):
            return ImportInstead(statement, index, None)
    return ImportInstead(statement, index, path)


def _imports_the_same(names: Names, alias: ast.alias, statement: ImportNode, path: str) -> bool:
    """Whether another import of the same block has what the fix would add, in time for its uses."""
    code = names.code
    other = code.parents[alias]
    assert isinstance(other, ImportNode)
    imported = alias.name if isinstance(other, ast.Import) else imported_path(names, alias)
    block = code.parents[statement], code.fields[statement]
    if imported != path or (code.parents[other], code.fields[other]) != block:
        return False
    between = [each for each in getattr(*block) if statement.lineno < each.lineno < other.lineno]
    return all(isinstance(each, ImportNode) for each in between)


def renaming_starred(names: Names, node: ast.Name, used: LibraryObject) -> list[Edit]:
    """For a name that `import *` gave, where that gives the replacement too."""
    module = used.new_holder
    if used.replacement is None or not isinstance(module, Module):
        return []
    parent, _, name = used.replacement.rpartition(".")
    if module.path != parent or not star_gives(module, name) or reaching(names.code, name, node):
        return []
    return [Replace(node, name)]


def renaming_attribute(names: Names, node: ast.Attribute, used: LibraryObject) -> list[Edit]:
    if used.replacement is None or used.holder is None:
        return []
    parent, _, name = used.replacement.rpartition(".")
    holder = used.holder.new
    if isinstance(holder, Class):
        if names.library.new.view.resolve_class(parent) is holder or parent in holder.bases:
            return [RenameAttribute(node, name)]
        return []
    if not isinstance(node.ctx, ast.Load):
        return []  # assigning another name of the same object changes something else
    if isinstance(holder, Module) and holder.path == parent_of(used.replacement):
        return [RenameAttribute(node, name)]
    return spelling_in_full(names, node, used.replacement)
