"""What the statements inside a function tell of its interface.

A new fact of that kind needs a field in `Body` and an argument in `read_body`.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple

from .arguments import Key, PassedParameters, VariadicUse, variadic_use
from .statements import Import, SourceText, local_imports
from .syntax import (
    FunctionNode,
    called_name,
    docstring_line,
    dotted_parts,
    first_parameter,
    keywords_of,
    last_name,
    statements_in,
    targets_of,
)

SOUNDS_LIKE_A_WARNING = re.compile("warn|deprecat", re.IGNORECASE)


class WarningCall(NamedTuple):
    """A call of `warnings.warn`, or of what may be a helper for it."""

    callee: str
    categories: tuple[str, ...]  # those of its arguments that may be one
    local_imports: tuple[Import, ...] = ()  # of those names, if they are in the same body
    if_passed: tuple[Key, ...] = ()  # the parameters that lead to it; none if it is always made


class Body(NamedTuple):
    """The defaults are those of a function with nothing in it."""

    warnings: tuple[WarningCall, ...] = ()
    variadics: VariadicUse | None = None
    converts_result: bool = False  # a wrapper that returns something made from the wrapped result
    delegates: bool = False  # it hands its `*args, **kwargs` to the same method of `super()`
    always_raises: bool = False
    is_placeholder: bool = False  # it does nothing, or raises NotImplementedError
    # Of a special method: the error that is all it gives, but for any names that it looks for.
    refusal: str = ""
    served_names: tuple[str, ...] = ()


PLAIN_BODY = Body()


def read_body(node: FunctionNode, statements: list[ast.stmt], text: SourceText) -> Body:
    """`statements` are all those of the function's own scope, at any depth."""
    refusal, served_names = _refusal(node, node.body) if node.name.endswith("__") else ("", ())
    body = Body(
        warnings=_warnings_of(node, statements, text),
        variadics=variadic_use(node, statements, text),
        converts_result=_converts_result(node, statements),
        delegates=_delegates(node),
        always_raises=_always_raises(node, statements),
        is_placeholder=_is_placeholder(node),
        refusal=refusal,
        served_names=served_names,
    )
    return PLAIN_BODY if body == PLAIN_BODY else body  # most are, and one is stored only once


def _always_raises(node: FunctionNode, statements: list[ast.stmt]) -> bool:
    return isinstance(node.body[-1], ast.Raise) and ast.Return not in map(type, statements)


def _is_placeholder(node: FunctionNode) -> bool:
    if not node.args.defaults + node.args.kwonlyargs and not (node.args.vararg or node.args.kwarg):
        return False  # only of interest where a call may pass more than it has to
    match node.body[1:] if docstring_line(node.body) else node.body:
        case [] | [ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant())]:
            return True
        case [ast.Return(ast.Name(name))]:
            return any(each.arg == name for each in node.args.args[1:])
        case [ast.Raise(error)] | [ast.Assign(), ast.Raise(error)]:
            return (called_name(error) or last_name(error)) == "NotImplementedError"
    return False


def _refusal(method: FunctionNode, block: list[ast.stmt]) -> tuple[str, tuple[str, ...]]:
    """The error in which the block ends, and the names for which a `__getattr__` returns first."""
    for index, statement in enumerate(block):
        match statement:
            case ast.Raise(error):
                return called_name(error) or last_name(error), ()
            case ast.If(test, body, others) if names := _names_tested(method, test):
                refusal, served = _refusal(method, [*others, *block[index + 1 :]])
                return refusal, served if _refusal(method, body)[0] else (*names, *served)
        if not isinstance(statement, (ast.Assign, ast.Expr)):
            break
    return "", ()


def _names_tested(method: FunctionNode, test: ast.expr) -> list[str]:
    """For `name == "a"` or `name in ("a", "b")` in a `__getattr__`."""
    match test, method.name, method.args.posonlyargs + method.args.args:
        case ast.Compare(ast.Name(tested), [operator], [right]), "__getattr__", [_, asked]:
            nodes = [right] if isinstance(operator, ast.Eq) else getattr(right, "elts", [])
            names = [each.value for each in nodes if isinstance(each, ast.Constant)]
            if tested == asked.arg and isinstance(operator, (ast.Eq, ast.In)):
                return list(map(str, names)) if len(names) == len(nodes) else []
    return []


def _converts_result(node: FunctionNode, statements: list[ast.stmt]) -> bool:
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


def _delegates(node: FunctionNode) -> bool:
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


def unconditional_warnings(body: list[ast.stmt], text: SourceText) -> list[WarningCall]:
    """Those that the body makes before it has had a chance to return."""
    calls = []
    for index, call in _candidates(body):
        earlier = body[:index]
        if ast.Return in map(type, statements_in(earlier)):
            break
        calls.append(_warning_call(call, earlier, text))
    return calls


def _warnings_of(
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


def instance_names(method: FunctionNode, statements: list[ast.stmt]) -> set[str]:
    """The local names that stand for the instance: `self`, or whatever `__new__` returns."""
    receiver = first_parameter(method)
    if receiver is None or method.name == "__init_subclass__":
        return set()
    if method.name != "__new__":
        return {receiver.arg}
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
