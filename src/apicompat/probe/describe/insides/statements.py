"""What the package does, anywhere in its code, to objects that callers may have made."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from ....model.insides import MethodCall
from ....source.scopes import SourceFile
from ....source.syntax import called_name, dotted_parts
from ...inputs.files import tree_of


def read_statements(
    files: Iterable[SourceFile | None],
) -> tuple[dict[str, tuple[MethodCall, ...]], frozenset[str]]:
    """The calls of each method's name, and the attributes that are assigned."""
    calls: dict[str, dict[MethodCall, None]] = {}
    assigned = set()
    for file in filter(None, files):
        for node in ast.walk(tree_of(file.path)):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    assigned.add(name)
                case ast.Call(ast.Attribute(receiver, name)) if _may_be_callers(receiver, file):
                    if call := _arguments_of(node):
                        calls.setdefault(name, {})[call] = None
    return {name: tuple(each) for name, each in calls.items()}, frozenset(assigned)


def _may_be_callers(receiver: ast.expr, file: SourceFile) -> bool:
    """`super()`, a module and a class by its name never lead to a caller's override."""
    if called_name(receiver) == "super":
        return False
    parts = dotted_parts(receiver)
    return parts is None or parts[0] not in file.facts.names


def _arguments_of(call: ast.Call) -> MethodCall | None:
    """None if it has starred arguments."""
    keywords = [each.arg for each in call.keywords if each.arg]
    if len(keywords) < len(call.keywords) or ast.Starred in map(type, call.args):
        return None
    return MethodCall(len(call.args), tuple(keywords))
