"""Whether a block of the caller's code gets through under the new version."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator

from apicompat.impact.code.modules import packages_imported_by
from apicompat.impact.code.syntax import FunctionNode, ImportNode, ends_in_failure
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject
from apicompat.impact.library.version import LibraryVersion


def plainly_fails(names: Names, block: list[ast.stmt]) -> bool:
    """It raises, or imports something that the new version lacks."""
    if ends_in_failure(block):
        return True
    for statement in block:
        if isinstance(statement, ImportNode) and _is_about_library(names, statement):
            if _is_refused(names.library.new, statement):
                return True
    return False


def _is_about_library(names: Names, statement: ImportNode) -> bool:
    return not names.library.packages.isdisjoint(packages_imported_by(statement))


def _is_refused(new: LibraryVersion, statement: ImportNode) -> bool:
    if isinstance(statement, ast.Import):
        return any(new.has_module(alias.name) is False for alias in statement.names)
    module = statement.module or ""
    if new.has_module(module) is False:
        return True
    named = [alias.name for alias in statement.names if alias.name != "*"]
    return any(new.has_name(module, name) is False for name in named)


def uses_library(names: Names, block: list[ast.stmt]) -> bool:
    for node in _nodes_in(block):
        if isinstance(node, ImportNode) and _is_about_library(names, node):
            return True
        if isinstance(node, ast.expr) and isinstance(names.meaning(node), LibraryObject):
            return True
    return False


def imports_only_standard_modules(block: list[ast.stmt]) -> bool:
    imported = [packages_imported_by(each) for each in block if isinstance(each, ImportNode)]
    return bool(imported) and all(each and each <= sys.stdlib_module_names for each in imported)


def _nodes_in(block: list[ast.stmt]) -> Iterator[ast.AST]:
    for statement in block:
        if not isinstance(statement, FunctionNode):
            yield from ast.walk(statement)
