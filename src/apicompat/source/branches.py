"""The blocks of a compound statement, and what decides whether each one runs."""

from __future__ import annotations

import ast

from .facts import Guard, ModuleName, Nesting
from .statements import imported_module
from .syntax import blocks_of, called_name, last_name, statements_in
from .text import SourceText

Branch = tuple[list[ast.stmt], Nesting]


def branches(node: ast.stmt, nesting: Nesting, text: SourceText) -> list[Branch]:
    """Each block, with the nesting of what it holds."""
    blocks = blocks_of(node)
    if not blocks:
        return []
    conditional = nesting._replace(is_conditional=True)
    match node:
        case ast.If():
            return _of_if(node, nesting, text)
        case ast.Try(handlers=[_, *_]):
            return _of_try(node, conditional, text)
        case ast.With(items=[item]) if called_name(item.context_expr).endswith("suppress"):
            return [(node.body, _under(nesting, _attempt(node, node.body, text)))]
        case ast.With():
            return [(node.body, nesting)]
        case ast.For() | ast.While():
            return [(block, conditional._replace(is_in_loop=True)) for block in blocks]
    return [(block, conditional) for block in blocks]


def is_type_checking(test: ast.expr) -> bool:
    return last_name(test).lstrip("_") == "TYPE_CHECKING"


def _of_if(node: ast.If, nesting: Nesting, text: SourceText) -> list[Branch]:
    typing_only = nesting._replace(is_typing_only=True)
    match node.test:
        case test if is_type_checking(test):
            return [(node.body, typing_only), (node.orelse, nesting)]
        case ast.UnaryOp(ast.Not(), test) if is_type_checking(test):
            return [(node.orelse, typing_only), (node.body, nesting)]
    conditional = nesting._replace(is_conditional=True)
    if _is_for_checkers_too(node.test) and not node.orelse:
        return [(node.body, conditional)]
    if _gives_up(node.body) or _gives_up(node.orelse):
        return [(node.body, conditional), (node.orelse, conditional)]
    guard = Guard(node.lineno, text.of(node.test))
    otherwise = guard._replace(holds=False)
    return [(node.body, _under(conditional, guard)), (node.orelse, _under(conditional, otherwise))]


def _is_for_checkers_too(test: ast.expr) -> bool:
    """`if TYPE_CHECKING or not lazily():` promises names that may be served on demand."""
    match test:
        case ast.BoolOp(ast.Or(), operands):
            is_of_the_host = "sys." in ast.unparse(test) or "os." in ast.unparse(test)
            has_call = any(isinstance(node, ast.Call) for node in ast.walk(test))
            return any(map(is_type_checking, operands)) and has_call and not is_of_the_host
    return False


def _of_try(node: ast.Try, nesting: Nesting, text: SourceText) -> list[Branch]:
    succeeded = failed = nesting
    if not all(_gives_up(handler.body) for handler in node.handlers):
        guard = _attempt(node, node.body, text)
        succeeded = _under(nesting, guard)
        failed = _under(nesting, guard._replace(holds=False))
    blocks = [(node.body, succeeded), (node.orelse, succeeded), (node.finalbody, nesting)]
    return blocks + [(handler.body, failed) for handler in node.handlers]


def _under(nesting: Nesting, guard: Guard) -> Nesting:
    return nesting._replace(guards=(*nesting.guards, guard))


def _gives_up(block: list[ast.stmt]) -> bool:
    """Where such a block runs there is no module, so the other branch needs no condition."""
    match block:
        case [*_, ast.Raise()]:
            return True
        case [*_, ast.Expr(call)]:
            return called_name(call) == "exit"
    return False


def _attempt(node: ast.stmt, body: list[ast.stmt], text: SourceText) -> Guard:
    imports: list[tuple[ModuleName, str | None]] = []
    for statement in statements_in(body):
        if isinstance(statement, ast.Import):
            imports += [(ModuleName(alias.name), None) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            imports += [(imported_module(statement), alias.name) for alias in statement.names]
    if imports:
        return Guard(node.lineno, None, tuple(imports))
    first = getattr(body[0], "value", None) or getattr(body[0], "test", None)
    return Guard(node.lineno, None, attempt=text.of_optional(first))
