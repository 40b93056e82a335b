"""The names by which a function's body speaks of its own parameters and imports."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from .facts import Import, Key, Nesting
from .statements import imports_of
from .syntax import leaves_of


def key_of(node: ast.expr, statements: list[ast.stmt]) -> Key | None:
    """For what stands in `kwargs[...]`. A loop's variable stands for all that it runs over."""
    match node:
        case ast.Constant(str(name)) if name.isidentifier():
            return Key(name)
        case ast.Name(name):
            return Key(_looped_over(name, statements) or name, is_variable=True)
    return None


def _looped_over(variable: str, statements: list[ast.stmt]) -> str | None:
    for loop in statements:
        if not isinstance(loop, ast.For):
            continue
        match leaves_of(loop.target), loop.iter:
            case [ast.Name(first), *_], (
                ast.Name(table) | ast.Call(ast.Attribute(ast.Name(table), "items" | "keys"))
            ) if first == variable:
                return table
    return None


def looked_up(node: ast.AST, kwargs: str) -> ast.expr | None:
    """The key, if the node is like `kwargs.pop(key)`, `kwargs[key]` or `key in kwargs`."""
    match node:
        case (
            ast.Call(ast.Attribute(ast.Name(name), "pop" | "get"), [key, *_])
            | ast.Subscript(ast.Name(name), key, ast.Load() | ast.Del())
            | ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(name)])
        ) if name == kwargs:
            return key
    return None


def local_imports(texts: Iterable[str], statements: list[ast.stmt]) -> tuple[Import, ...]:
    """Those among the statements that bind the start of one of these dotted names."""
    starts = {text.partition(".")[0] for text in texts}
    imports: list[Import] = []
    for node in statements:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            imports += [each for each in imports_of(node, Nesting()) if each.name in starts]
    return tuple(imports)
