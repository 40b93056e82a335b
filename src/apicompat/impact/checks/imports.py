"""Checking a caller's import statements."""

from __future__ import annotations

import ast

from apicompat.impact.checks.references import (
    check_deprecated_object,
    check_lookup,
    check_undescribed,
)
from apicompat.impact.checks.uses import IMPORT_ERROR, IMPORT_ERRORS, Uses
from apicompat.impact.fixing.edits import Edit, ImportAllFrom
from apicompat.impact.fixing.renaming import importing_instead, renaming_module
from apicompat.impact.inference.imports import imported_from
from apicompat.impact.inference.names import Names
from apicompat.impact.library.objects import LibraryObject


def check_import(names: Names, statement: ast.Import, uses: Uses) -> None:
    for alias in statement.names:
        module = names.library.owns(alias.name) and names.library.module(alias.name)
        if module and (finding := check_lookup(names.library, module)):
            uses.add(alias, finding, IMPORT_ERRORS, renaming_module(names, alias, module))


def check_import_from(names: Names, statement: ast.ImportFrom, uses: Uses) -> None:
    module = imported_from(names, statement)
    if not isinstance(module, LibraryObject):
        return
    of_names = Uses()
    for alias in statement.names:
        _check_name(names, alias, module, of_names)
    if finding := check_lookup(names.library, module):
        uses.add(statement, finding, IMPORT_ERRORS, _leaving_module(statement, module, of_names))
    if not module.is_gone:  # or else its names go without saying
        uses += of_names


def _check_name(names: Names, alias: ast.alias, module: LibraryObject, uses: Uses) -> None:
    library = names.library
    imported = library.member(module, alias.name)
    if imported is None:
        uses.add(alias, check_undescribed(library, module, alias.name), IMPORT_ERROR)
    elif imported.replacement:
        # A deprecated object is told of where it is used, and here only if this can be fixed.
        finding = check_lookup(library, imported) or check_deprecated_object(library, imported)
        fix = [importing_instead(names, alias, imported.replacement)]
        uses.add(alias, finding, IMPORT_ERROR, fix)
    else:
        uses.add(alias, check_lookup(library, imported), IMPORT_ERROR)


def _leaving_module(statement: ast.ImportFrom, module: LibraryObject, of_names: Uses) -> list[Edit]:
    moves = [edit for use in of_names for edit in use.fix]
    if len(moves) == len(statement.names):
        return moves
    if module.replacement:
        return [ImportAllFrom(statement, module.replacement)]
    return []
