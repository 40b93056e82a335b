"""The names that one statement binds, for every statement but `def` and `class`."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from .facts import Assignment, Binding, Declaration, Import, ModuleName, Nesting, TypeStatement
from .syntax import assigned_names, leaves_of
from .text import SourceText


def bindings_of(node: ast.stmt, nesting: Nesting, text: SourceText) -> Sequence[Binding]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return imports_of(node, nesting)
    if isinstance(node, ast.Assign):
        return _assignments(node, nesting, text)
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return [_annotated(node.target.id, node, nesting, text)]
    if type(node).__name__ == "TypeAlias":  # a class that Python has had only since 3.12
        return [_type_statement(node, nesting, text)]
    is_temporary = nesting.is_in_loop or not isinstance(node, ast.AugAssign)
    return [
        Assignment(name, node.lineno, nesting, is_temporary=is_temporary)
        for name in assigned_names(node)
    ]


def imports_of(node: ast.Import | ast.ImportFrom, nesting: Nesting) -> list[Import]:
    """Less `import *`, whose names the statement doesn't show."""
    if isinstance(node, ast.Import):
        return [_module_import(alias, node.lineno, nesting) for alias in node.names]
    module = imported_module(node)
    imports = []
    for alias in node.names:
        if alias.name != "*":
            name = alias.asname or alias.name
            is_explicit = alias.asname == alias.name
            imports.append(Import(name, node.lineno, nesting, module, alias.name, is_explicit))
    return imports


def imported_module(node: ast.ImportFrom) -> ModuleName:
    return ModuleName(node.module or "", node.level)


def _module_import(alias: ast.alias, line: int, nesting: Nesting) -> Import:
    if alias.asname:
        is_explicit = alias.asname == alias.name
        return Import(alias.asname, line, nesting, ModuleName(alias.name), None, is_explicit)
    top = alias.name.partition(".")[0]  # `import a.b` binds `a`
    return Import(top, line, nesting, ModuleName(top), None, is_explicit=False)


def assigned_pairs(node: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target of an assignment with its value. `a, b = 1, 2` is taken as two assignments."""
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value:
        yield node.target, node.value
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            names = _unpacked_names(target)
            if names and isinstance(node.value, ast.Tuple) and len(node.value.elts) == len(names):
                yield from zip(names, node.value.elts, strict=True)
            else:
                yield target, node.value


def _unpacked_names(target: ast.expr) -> list[ast.Name]:
    """The names of a target like `a, b`; none if it is starred or nested."""
    if not isinstance(target, (ast.Tuple, ast.List)):
        return []
    names = [each for each in target.elts if isinstance(each, ast.Name)]
    return names if len(names) == len(target.elts) else []


def _assignments(node: ast.Assign, nesting: Nesting, text: SourceText) -> list[Assignment]:
    def assignment(name: ast.Name, value: ast.expr | None, position: int | None) -> Assignment:
        expression = text.of_optional(value)
        return Assignment(
            name.id, node.lineno, nesting, expression, None, position, nesting.is_in_loop
        )

    assignments = []
    for target, value in assigned_pairs(node):
        if isinstance(target, ast.Name):
            assignments.append(assignment(target, value, None))
        elif names := _unpacked_names(target):
            for position, name in enumerate(names):
                assignments.append(assignment(name, value, position))
        else:
            for leaf in leaves_of(target):
                if isinstance(leaf, ast.Name):
                    assignments.append(assignment(leaf, None, None))
    return assignments


def _annotated(name: str, node: ast.AnnAssign, nesting: Nesting, text: SourceText) -> Binding:
    annotation = text.of(node.annotation)
    if node.value is None:
        return Declaration(name, node.lineno, nesting, annotation)
    expression = text.of(node.value)
    return Assignment(
        name, node.lineno, nesting, expression, annotation, is_temporary=nesting.is_in_loop
    )


def _type_statement(node: ast.stmt, nesting: Nesting, text: SourceText) -> TypeStatement:
    fields = vars(node)
    expression = text.of(fields["value"])
    return TypeStatement(
        fields["name"].id, node.lineno, nesting, expression, text.type_parameters(node)
    )
