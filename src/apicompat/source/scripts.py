"""Modules whose source shows that importing them does a program's work."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from .syntax import FunctionNode, called_name, last_name, statements_in

_TAKING_INPUT = frozenset("input parse_args parse_known_args".split())
# No hook sees what a database's driver does.
_SURE_SIGNS = _TAKING_INPUT.union("commit drop_all execute executemany executescript".split())
_ACTING = _SURE_SIGNS.union(
    "create_all exit main mainloop quit run run_forever run_until_complete serve_forever sleep "
    "system".split()
)


def is_script(module: ast.Module, source: str) -> bool:
    """Many a library's module calls something as it is imported, so a call alone is no sign."""
    has_shebang = source.startswith("#!")
    functions = {each.name: each for each in module.body if isinstance(each, FunctionNode)}
    for statement in _always_run(module.body):
        if _acts(statement, _ACTING):
            return True
        name = called_name(statement.value) if isinstance(statement, ast.Expr) else ""
        if has_shebang and (name == "print" or name in functions):
            return True
        body = statements_in(functions[name].body) if name in functions else []
        if any(_acts(each, _SURE_SIGNS) for each in body):
            return True
    return False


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
