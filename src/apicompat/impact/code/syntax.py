"""Small questions about a node, which need nothing around it."""

from __future__ import annotations

import ast

from apicompat.source.syntax import FunctionNode as FunctionNode
from apicompat.source.syntax import last_name as last_name

ImportNode = ast.Import | ast.ImportFrom
ComprehensionNode = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
LoopNode = ast.For | ast.AsyncFor | ast.While
TryNode = ast.Try | ast.TryStar

Position = tuple[int, int]  # a line, and a column in bytes


def start_of(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` for a chain of names, and "" for anything else."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        return ""
    return ".".join([node.id, *reversed(names)])


def first_name(node: ast.AST) -> ast.Name | None:
    """`a` in `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    if isinstance(node, ast.Name):
        return node
    return None


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def bound_name(alias: ast.alias) -> str:
    """`import a.b` binds `a`."""
    return alias.asname or alias.name.partition(".")[0]


def decorator_names(node: FunctionNode | ast.ClassDef) -> set[str]:
    names = set()
    for decorator in node.decorator_list:
        if isinstance(decorator, ast.Call):
            names.add(last_name(decorator.func))
        else:
            names.add(last_name(decorator))
    return names


def first_parameter(function: FunctionNode) -> ast.arg | None:
    return next(iter(function.args.posonlyargs + function.args.args), None)


def ends_in_failure(block: list[ast.stmt]) -> bool:
    match block:
        case [*_, ast.Raise()]:
            return True
        case [*_, ast.Expr(ast.Call(callee))]:
            return last_name(callee) == "exit"
    return False


def is_left_early(block: list[ast.stmt]) -> bool:
    """Whether the statement after the one that has this block is never reached from it."""
    return ends_in_failure(block) or isinstance(block[-1], ast.Return | ast.Continue | ast.Break)
