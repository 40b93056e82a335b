"""The edits that make a use name the replacement of what it named."""

from __future__ import annotations

import ast

from apicompat.impact.code.flow import reaching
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
    for other in names.code.bindings[names.code.scopes[alias]].get(bound_name(alias), ()):
        if isinstance(other, ast.alias) and _imports_the_same(names, other, statement, path):
            return ImportInstead(statement, index, None)
    return ImportInstead(statement, index, path)


def _imports_the_same(names: Names, other: ast.alias, statement: ImportNode, path: str) -> bool:
    """Whether an earlier statement of the same block, or this one, has what the fix would add."""
    code = names.code
    earlier = code.parents[other]
    assert isinstance(earlier, ImportNode)
    is_beside = code.parents[earlier] is code.parents[statement]
    if not is_beside or code.fields[earlier] != code.fields[statement]:
        return False
    if earlier.lineno > statement.lineno and not _only_imports_between(names, statement, earlier):
        return False
    if isinstance(earlier, ast.Import):
        return other.name == path
    return imported_path(names, other) == path


def _only_imports_between(names: Names, first: ast.stmt, last: ast.stmt) -> bool:
    block = getattr(names.code.parents[first], names.code.fields[first])
    return all(
        isinstance(each, ImportNode) for each in block[block.index(first) : block.index(last)]
    )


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
