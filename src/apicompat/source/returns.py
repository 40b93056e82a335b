"""What a function returns, for one that may pick a class or a function to suit the host."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .branches import branches
from .facts import Assignment, Import, Nesting
from .reading import definition_at, text_of_definitions
from .scopes import FunctionDefinition
from .statements import imports_of
from .syntax import DEFINITIONS, assigned_names, dotted_parts, statements_in
from .text import SourceText


def returns_of(function: FunctionDefinition) -> list[Import | Assignment]:
    """For each `return`, in order: the function's own import, or a name in its module.

    An assignment without an expression stands for anything else. Empty if all are of that kind.
    """
    if function.binding.decorators or function.binding.nesting.class_line:
        return []
    node = definition_at(function.file.path, function.binding.line)
    if not isinstance(node, ast.FunctionDef):
        return []
    reader = _Reader(text_of_definitions(function.file.path), _local_names(node))
    returns = list(reader.read(node.body, Nesting()))
    if all(isinstance(each, Assignment) and each.expression is None for each in returns):
        return []
    return returns


def _local_names(function: ast.FunctionDef) -> set[str]:
    names = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
    for statement in statements_in(function.body):
        names.update(assigned_names(statement))
        if isinstance(statement, DEFINITIONS):
            names.add(statement.name)
    return names


class _Reader:
    def __init__(self, text: SourceText, local_names: set[str]) -> None:
        self._text = text
        self._local_names = local_names
        self._imports: dict[str, Import] = {}

    def read(self, body: list[ast.stmt], nesting: Nesting) -> Iterator[Import | Assignment]:
        for node in body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self._imports.update({each.name: each for each in imports_of(node, nesting)})
            elif isinstance(node, ast.Return):
                yield self._returned(node, nesting)
            for block, inner in branches(node, nesting, self._text):
                yield from self.read(block, inner)

    def _returned(self, node: ast.Return, nesting: Nesting) -> Import | Assignment:
        parts = dotted_parts(node.value) if node.value else None
        if parts is None or parts[0] in self._local_names:
            return Assignment("", node.lineno, nesting)
        if parts[0] not in self._imports:
            return Assignment("", node.lineno, nesting, ".".join(parts))
        if len(parts) > 1:
            return Assignment("", node.lineno, nesting)
        return self._imports[parts[0]]._replace(nesting=nesting)
