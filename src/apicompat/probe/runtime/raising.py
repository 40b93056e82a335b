"""What the source shows of a line at which an exception arose."""

from __future__ import annotations

import ast
import re

from ...source.syntax import template_of
from ..inputs.files import is_ignored, statement_at, tree_of


def syntax_error_in(file: str) -> SyntaxError | None:
    """Found afresh, since the one that was raised may be about any text."""
    if not file.endswith(".py") or is_ignored(file):
        return None
    try:
        with open(file, "rb") as stream:
            compile(stream.read(), file, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (OSError, ValueError, RecursionError):
        pass
    return None


def written_message(file: str, line: int, actual: str) -> str:
    """The message as the source writes it there, with a gap for each computed part; or empty.

    `actual` only chooses among the texts of the source. None of it is returned.
    """
    node = _message_in(statement_at(file, line))
    candidates = [node]
    if isinstance(node, ast.Name):
        candidates = list(_assigned_to(node.id, tree_of(file)))
    for candidate in candidates:
        message = template_of(candidate)
        start = re.split(r"\.\.\.|[%{]", message, maxsplit=1)[0]
        if message.strip(". ") and actual.startswith(start):
            return message
    return ""


def _message_in(statement: ast.stmt | None) -> ast.expr | None:
    match statement:
        case ast.Raise(exc=ast.Call(args=[message, *_])) | ast.Assert(msg=message):
            return message
        case ast.Expr(ast.Call(ast.Attribute(attr="exit") | ast.Name("exit"), [message])):
            return message
    return None


def _assigned_to(name: str, tree: ast.Module) -> list[ast.expr]:
    values = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(target)], value) if target == name:
                values.append(value)
    return values
