"""Modules whose source shows that importing them does a program's work."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from .syntax import FunctionNode, last_name

_TAKING_INPUT = frozenset("input parse_args parse_known_args".split())
_ACTING = _TAKING_INPUT.union(
    "commit create_all drop_all execute executemany exit main mainloop quit run run_forever "
    "run_until_complete serve_forever sleep system".split()
)


def is_script(module: ast.Module, source: str) -> bool:
    """Many a library's module calls something as it is imported, so a call alone is no sign."""
    acting = _ACTING
    if source.startswith("#!"):
        functions = [each.name for each in module.body if isinstance(each, FunctionNode)]
        acting = acting.union(functions, ["print"])
    return any(_acts(statement, acting) for statement in _always_run(module.body))


def _always_run(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """What stands under an `if` or an `except` is more often a module's refusal to import."""
    for statement in body:
        yield statement
        if isinstance(statement, (ast.For, ast.Try, ast.While, ast.With)):
            yield from _always_run(statement.body)


def _acts(statement: ast.stmt, acting: Collection[str]) -> bool:
    match statement:
        case ast.Expr(ast.Call(callee)):
            return last_name(callee) in acting
        case ast.Assign(_, ast.Call(callee)):
            return last_name(callee) in _TAKING_INPUT
        case ast.Assign(_, ast.Subscript(ast.Attribute(_, "argv"), ast.Constant(position))):
            return position != 0
    return False
