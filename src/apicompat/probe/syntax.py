"""Small questions about a syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def blocks_of(node: ast.stmt) -> Iterator[list[ast.stmt]]:
    for field in ("body", "orelse", "finalbody"):
        yield getattr(node, field, [])
    for part in getattr(node, "handlers", None) or getattr(node, "cases", ()):
        yield part.body


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Every statement of one scope, at any depth."""
    for node in body:
        yield node
        compound = hasattr(node, "body") or isinstance(node, ast.Match)
        if compound and not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            for block in blocks_of(node):
                yield from statements_in(block)


def flatten(target: ast.expr) -> Iterator[ast.expr]:
    if isinstance(target, (ast.Tuple, ast.List)):
        for element in target.elts:
            yield from flatten(element)
    else:
        yield target.value if isinstance(target, ast.Starred) else target


def targets_of(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        found = node.targets
    elif isinstance(node, (ast.AnnAssign, ast.AugAssign, ast.For, ast.AsyncFor)):
        found = [node.target]
    elif isinstance(node, (ast.With, ast.AsyncWith)):
        found = [item.optional_vars for item in node.items if item.optional_vars]
    else:
        return []
    return [leaf for target in found for leaf in flatten(target)]


def is_string(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def forwards(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and any(isinstance(arg, ast.Starred) for arg in node.args)


def assigned_attributes(node: ast.stmt, selves: set[str]) -> Iterator[str]:
    if isinstance(node, ast.Expr):
        call = node.value
        if isinstance(call, ast.Call) and last_name(call.func) in ("setattr", "__setattr__"):
            match call.args:
                case [ast.Name(id=receiver), ast.Constant(value=str(name)), _] if (
                    receiver in selves
                ):
                    yield name
    elif not isinstance(node, ast.AugAssign):
        for target in targets_of(node):
            if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) in selves:
                yield target.attr


def delegates(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether a method hands its `*args, **kwargs`, and nothing else, to that of `super()`."""
    for statement in node.body if node.args.vararg and node.args.kwarg else ():
        match getattr(statement, "value", None):
            case ast.Call(
                ast.Attribute(ast.Call(ast.Name("super")), name),
                [ast.Starred(ast.Name())],
                [ast.keyword(None, ast.Name())],
            ) if name == node.name:
                return True
    return False
