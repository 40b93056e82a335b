"""What the statements inside a function tell of its interface."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .facts import Import, Nesting, WarningCall
from .statements import imports_of
from .syntax import FunctionNode, dotted_parts, keywords_of, last_name, statements_in, targets_of
from .text import SourceText


def unconditional_warning(body: list[ast.stmt], text: SourceText) -> WarningCall | None:
    """The first warning that the body raises before it has had a chance to return."""
    for index, node in enumerate(body):
        if isinstance(node, ast.Expr) and (category := _warning_category(node.value)):
            earlier = body[:index]
            if ast.Return in map(type, statements_in(earlier)):
                return None
            return WarningCall(text.of(category), _import_of(category, earlier))
    return None


def _warning_category(call: ast.expr) -> ast.expr | None:
    if not isinstance(call, ast.Call) or last_name(call.func) != "warn":
        return None
    if category := keywords_of(call).get("category"):
        return category
    match call.args:
        case [_, category, *_]:
            return category
        case [ast.Call(category)]:  # warn(Category("message"))
            return category
    return None


def _import_of(category: ast.expr, earlier: list[ast.stmt]) -> Import | None:
    parts = dotted_parts(category)
    if parts is None:
        return None
    for node in reversed(earlier):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for binding in imports_of(node, Nesting()):
                if binding.name == parts[0]:
                    return binding
    return None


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
