"""Going through one file, and checking each use of the library."""

from __future__ import annotations

import libcst as cst

from apicompat.impact.callers import UnparsableError
from apicompat.impact.calls import check_call, check_decorator
from apicompat.impact.expressions import check_attribute, check_operator, check_variable
from apicompat.impact.imports import check_import, check_import_from
from apicompat.impact.library import Library
from apicompat.impact.names import Names
from apicompat.impact.subclasses import check_completeness
from apicompat.impact.syntax import SyntaxTree
from apicompat.impact.uses import Use, Uses


def find_uses(text: str, library: Library) -> list[Use]:
    """In the order of the file's lines. Raises UnparsableError, or RecursionError."""
    try:
        return _search(SyntaxTree(text), library)
    except (cst.ParserSyntaxError, cst.CSTValidationError, SyntaxError) as error:
        raise UnparsableError(f"libcst can't parse it: {error}") from None


def _search(tree: SyntaxTree, library: Library) -> list[Use]:
    names = Names(tree, library)
    uses = Uses(tree)
    last_import = None
    for node in tree.nodes:
        if tree.holds(last_import, node):
            continue  # the names in an import statement are not expressions
        if isinstance(node, cst.Import | cst.ImportFrom):
            last_import = node
        _check(names, node, uses)
    return uses.in_order()


def _check(names: Names, node: cst.CSTNode, uses: Uses) -> None:
    match node:
        case cst.Import():
            check_import(names, node, uses)
        case cst.ImportFrom():
            check_import_from(names, node, uses)
        case cst.Name():
            check_variable(names, node, uses)
            check_operator(names, node, uses)
        case cst.Attribute():
            check_attribute(names, node, uses)
            check_operator(names, node, uses)
        case cst.Call():
            check_call(names, node, uses)
            check_operator(names, node, uses)
        case cst.Decorator(decorator=cst.Name() | cst.Attribute() as decorator):
            check_decorator(names, decorator, uses)
        case cst.ClassDef():
            uses.add(node.name, check_completeness(names, node), errors=())
