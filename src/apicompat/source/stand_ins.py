"""Telling a mere stand-in for a name that can't be imported from a fallback that works."""

from __future__ import annotations

import ast

from .facts import Binding
from .reading import definition_at, top_statements_of
from .scopes import SourceFile
from .syntax import blocks_of


def is_stand_in(file: SourceFile, binding: Binding) -> bool:
    """Like `S3 = None`, `S3 = needs("boto3")`, or a class or a function that only raises."""
    for statement in top_statements_of(file.path):
        if statement.lineno == binding.line and not blocks_of(statement):
            return _does_nothing(definition_at(file.path, binding.line) or statement)
    return False


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return isinstance(value, ast.Call) or _is_blank(value)
        case ast.ClassDef(body=body):
            return all(map(_does_nothing, body))
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
            return isinstance(body[-1], ast.Raise) and all(map(_leads_to_raising, body[:-1]))
    return isinstance(statement, (ast.Pass, ast.Expr))


def _is_blank(value: ast.expr | None) -> bool:
    match value:
        case None | ast.Constant(None) | ast.Name("object" | "Any"):
            return True
    return False


def _leads_to_raising(statement: ast.stmt) -> bool:
    """A docstring, or the wording of the message."""
    return isinstance(statement, (ast.Expr, ast.Assign))
