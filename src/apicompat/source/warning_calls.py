"""The calls in a body that may warn: every time, or when some parameter is passed."""

from __future__ import annotations

import ast
import builtins
import re

from .facts import Key, WarningCall
from .keys import local_imports
from .passed import PassedParameters
from .syntax import FunctionNode, dotted_parts, keywords_of, last_name, statements_in
from .text import SourceText

SOUNDS_LIKE_A_WARNING = re.compile("warn|deprecat", re.IGNORECASE)


def unconditional_warnings(body: list[ast.stmt], text: SourceText) -> list[WarningCall]:
    """Those that the body makes before it has had a chance to return."""
    calls = []
    for index, call in _candidates(body):
        earlier = body[:index]
        if ast.Return in map(type, statements_in(earlier)):
            break
        calls.append(_warning_call(call, earlier, text))
    return calls


def warnings_of(
    function: FunctionNode, statements: list[ast.stmt], text: SourceText
) -> tuple[WarningCall, ...]:
    calls = unconditional_warnings(function.body, text)
    passed = None
    for node in statements:
        if not isinstance(node, ast.If):
            continue
        for block, outcome in (node.body, True), (node.orelse, False):
            for _, call in _candidates(block):
                passed = passed or PassedParameters(function, statements)
                if keys := passed.shown_by(node.test, outcome):
                    calls.append(_warning_call(call, statements, text, tuple(keys)))
    return tuple(calls)


def _candidates(block: list[ast.stmt]) -> list[tuple[int, ast.Call]]:
    """A helper may have any name if it is the first thing that the block calls."""
    calls = []
    is_first = True
    for index, node in enumerate(block):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        value = node.value if isinstance(node, ast.Expr) else None
        if isinstance(value, ast.Call) and _may_warn(value, is_first):
            calls.append((index, value))
        if not isinstance(value, ast.Constant):
            is_first = False
    return calls


def _may_warn(call: ast.Call, is_first: bool) -> bool:
    if SOUNDS_LIKE_A_WARNING.search(last_name(call.func)):
        return True
    parts = dotted_parts(call.func)
    return is_first and parts is not None and parts[0] not in vars(builtins)


def _warning_call(
    call: ast.Call, statements: list[ast.stmt], text: SourceText, if_passed: tuple[Key, ...] = ()
) -> WarningCall:
    callee = text.of(call.func)
    categories = tuple(map(text.of, _categories(call)))
    imports = local_imports([callee, *categories], statements)
    return WarningCall(callee, categories, imports, if_passed)


def _categories(call: ast.Call) -> list[ast.expr]:
    if category := keywords_of(call).get("category"):
        return [category]
    if last_name(call.func) != "warn":
        return [each for each in call.args if last_name(each).endswith("Warning")]
    match call.args:
        case [_, category, *_] | [ast.Call(category)]:  # the latter is `warn(Category("text"))`
            return [category]
    return []
