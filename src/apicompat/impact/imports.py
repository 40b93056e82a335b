"""Checking a caller's import statements."""

from __future__ import annotations

import libcst as cst

from apicompat.impact.edits import Edit
from apicompat.impact.fixes import moving_imports, replacing
from apicompat.impact.guards import IMPORT_ERRORS
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.names import Names
from apicompat.impact.references import check_deprecated_object, check_lookup, check_undescribed
from apicompat.impact.renaming import renaming_module
from apicompat.impact.syntax import SyntaxTree, aliases_of
from apicompat.impact.uses import Uses
from apicompat.model.findings import Finding

Moves = dict[cst.ImportAlias, str]  # the path to import in place of each name


def check_import(names: Names, statement: cst.Import, uses: Uses) -> None:
    for alias in statement.names:
        module = names.library.module(alias.evaluated_name)
        if module and (finding := check_lookup(names.library, module)):
            uses.add(alias, finding, IMPORT_ERRORS, renaming_module(names.tree, alias, module))


def check_import_from(names: Names, statement: cst.ImportFrom, uses: Uses) -> None:
    module = names.imported_from(statement)
    if module is None:
        return
    findings, moves = _check_names(names.library, statement, module)
    if finding := check_lookup(names.library, module):
        fix = _leaving_module(names.tree, statement, module, moves)
        uses.add(statement, finding, IMPORT_ERRORS, fix)
    if module.is_gone:
        return  # its names go without saying
    moving = moving_imports(names.tree, statement, moves)
    for alias, finding in findings.items():
        if alias in moves:
            uses.add(alias, finding, IMPORT_ERRORS, moving)
        else:
            uses.add(alias, finding, IMPORT_ERRORS)


def _check_names(
    library: Library, statement: cst.ImportFrom, module: LibraryObject
) -> tuple[dict[cst.ImportAlias, Finding | None], Moves]:
    findings = {}
    moves = {}
    for alias in aliases_of(statement):
        imported = library.member(module, alias.evaluated_name)
        if imported is None:
            findings[alias] = check_undescribed(library, module, alias.evaluated_name)
            continue
        finding = check_lookup(library, imported)
        if imported.replacement:
            # A deprecated object is told of where it is used, and here only if this can be fixed.
            finding = finding or check_deprecated_object(imported)
            if finding:
                moves[alias] = imported.replacement
        findings[alias] = finding
    return findings, moves


def _leaving_module(
    tree: SyntaxTree, statement: cst.ImportFrom, module: LibraryObject, moves: Moves
) -> list[Edit]:
    if moves and len(moves) == len(aliases_of(statement)):
        return moving_imports(tree, statement, moves)
    if module.replacement and statement.module:
        return [replacing(tree, statement.module, module.replacement)]
    return []
