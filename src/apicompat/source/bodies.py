"""What the statements inside a function tell of its interface."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .syntax import FunctionNode, last_name, targets_of


def always_raises(node: FunctionNode, statements: list[ast.stmt]) -> bool:
    return isinstance(node.body[-1], ast.Raise) and ast.Return not in map(type, statements)


def converts_result(node: FunctionNode, statements: list[ast.stmt]) -> bool:
    """Whether a wrapper has a statement like `return list(wrapped(*args))`."""
    if node.args.vararg is None:
        return False
    for statement in statements:
        match statement:
            case ast.Return(ast.Call(function, arguments)) if last_name(function) != "cast":
                if any(map(_forwards_arguments, arguments)):
                    return True
    return False


def _forwards_arguments(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.Starred in map(type, node.args)


def delegates(node: FunctionNode) -> bool:
    """Whether a method hands its `*args, **kwargs`, and nothing else, to that of `super()`."""
    args = node.args
    if args.vararg is None or args.kwarg is None:
        return False
    if len(args.posonlyargs + args.args + args.kwonlyargs) != 1:
        return False
    for statement in node.body:
        match getattr(statement, "value", None):
            case ast.Call(
                ast.Attribute(ast.Call(ast.Name("super")), name),
                [ast.Starred(ast.Name())],
                [ast.keyword(None, ast.Name())],
            ) if name == node.name:
                return True
    return False


def instance_names(method: FunctionNode, statements: list[ast.stmt]) -> set[str]:
    """The local names that stand for the instance: `self`, or whatever `__new__` returns."""
    positional = method.args.posonlyargs + method.args.args
    if not positional or method.name == "__init_subclass__":
        return set()
    if method.name != "__new__":
        return {positional[0].arg}
    names = set()
    for statement in statements:
        match statement:
            case ast.Return(ast.Name(name)):
                names.add(name)
    return names


def assigned_attributes(node: ast.stmt, instances: set[str]) -> Iterator[str]:
    """The attributes that the statement sets on one of these names."""
    if isinstance(node, ast.Expr):
        match node.value:
            case ast.Call(function, [ast.Name(receiver), ast.Constant(str(name)), _]):
                if receiver in instances and last_name(function) in ("setattr", "__setattr__"):
                    yield name
    elif not isinstance(node, ast.AugAssign):
        for target in targets_of(node):
            match target:
                case ast.Attribute(ast.Name(receiver), name) if receiver in instances:
                    yield name
