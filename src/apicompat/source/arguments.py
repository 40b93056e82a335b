"""What a function's body does with its `*args` and `**kwargs`, and how it tests its parameters."""

from __future__ import annotations

import ast
import bisect
from typing import NamedTuple

from .statements import Import, SourceText, local_imports
from .syntax import (
    DEFINITIONS,
    FunctionNode,
    dotted_parts,
    first_line,
    last_name,
    leaves_of,
    local_names,
    parameters_in,
)

_TAKE_ANY_KEYWORD = ("dict", "format", "update")

_NONE = ast.Constant(None)


class Key(NamedTuple):
    """The name of a parameter, or else a variable that holds one or several."""

    name: str
    is_variable: bool = False


class Forward(NamedTuple):
    """The one call to which a function hands its `*args`, its `**kwargs` or both."""

    callee: str
    local_imports: tuple[Import, ...]
    leading: int  # how many positional arguments it adds
    keywords: tuple[str, ...]  # those that it adds
    has_args: bool
    has_kwargs: bool


class VariadicUse(NamedTuple):
    """What a function does with its `*args` and `**kwargs`."""

    served: tuple[Key, ...]  # the keywords that it looks for
    supplied: tuple[str, ...]  # those that it sets
    tables: tuple[str, ...]  # variables that go to a helper along with `kwargs`
    forward: Forward | None
    hands_on: bool  # whether `**kwargs` goes to any call at all
    repacks_args: bool  # it passes `*args` on by keyword


def variadic_use(
    function: FunctionNode, statements: list[ast.stmt], text: SourceText
) -> VariadicUse | None:
    if function.args.vararg is None and function.args.kwarg is None:
        return None
    reader = _VariadicReader(function, statements, text)
    starred = filter(None, (function.args.vararg, function.args.kwarg))
    lines = sorted(line for each in starred for line in text.lines_with(each.arg, function))
    for statement in function.body:
        for node in _nodes_on(lines, statement):
            reader.read(node)
    use = reader.use()
    return use if any(use) else None


def _nodes_on(lines: list[int], statement: ast.stmt) -> list[ast.AST]:
    """In the order of `ast.walk`, which is slow, less all that lies wholly on other lines."""
    nodes: list[ast.AST] = []
    pending: list[ast.AST] = [statement]
    for node in pending:  # which grows
        if isinstance(node, (ast.stmt, ast.expr)):
            first = first_line(node) if isinstance(node, DEFINITIONS) else node.lineno
            index = bisect.bisect_left(lines, first)
            if index == len(lines) or lines[index] > (node.end_lineno or first):
                continue
        nodes.append(node)
        if type(node) is not ast.Name:
            pending += ast.iter_child_nodes(node)
    return nodes


def _removes_key(lookup: ast.expr) -> bool:
    """A keyword that is only looked at, and then handed on, is the callee's."""
    if isinstance(lookup, ast.Call):
        return last_name(lookup.func) == "pop"
    return isinstance(lookup, ast.Subscript) and isinstance(lookup.ctx, ast.Del)


class _VariadicReader:
    def __init__(
        self, function: FunctionNode, statements: list[ast.stmt], text: SourceText
    ) -> None:
        self._statements = statements
        self._text = text
        self._args = function.args.vararg.arg if function.args.vararg else ""
        self._kwargs = function.args.kwarg.arg if function.args.kwarg else ""
        self._unexplained = {self._args: 0, self._kwargs: 0}  # mentions of each
        self._served: list[Key] = []
        self._removed: list[Key] = []
        self._supplied: list[str] = []
        self._tables: list[str] = []
        self._calls: list[ast.Call] = []  # with either of them starred

    def read(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            if node.id in self._unexplained:
                self._unexplained[node.id] += 1
        elif isinstance(node, (ast.Call, ast.Subscript, ast.Compare)):
            self._read_key(node)
            if isinstance(node, ast.Call):
                self._read_call(node)

    def _read_key(self, node: ast.expr) -> None:
        written = _looked_up(node, self._kwargs)
        if written and (key := _key_of(written, self._statements)):
            self._served.append(key)
            if _removes_key(node):
                self._removed.append(key)
            self._unexplained[self._kwargs] -= 1
        match node:
            case ast.Call(
                ast.Attribute(ast.Name(name), "setdefault"), [ast.Constant(str(keyword)), *_]
            ) | ast.Subscript(ast.Name(name), ast.Constant(str(keyword)), ast.Store()) if (
                name == self._kwargs
            ):
                self._supplied.append(keyword)
                self._unexplained[name] -= 1

    def _read_call(self, call: ast.Call) -> None:
        has_args, has_kwargs = self._has_args(call), self._has_kwargs(call)
        self._unexplained[self._args] -= has_args
        self._unexplained[self._kwargs] -= has_kwargs
        if has_args or has_kwargs:
            self._calls.append(call)
        names = [each.id for each in call.args if isinstance(each, ast.Name)]
        if self._kwargs in names:
            self._tables += [name for name in names if name != self._kwargs]

    def _has_args(self, call: ast.Call) -> bool:
        match call.args:
            case [*_, ast.Starred(ast.Name(name))]:
                return name == self._args
        return False

    def _has_kwargs(self, call: ast.Call) -> bool:
        starred = [each.value for each in call.keywords if each.arg is None]
        return any(isinstance(each, ast.Name) and each.id == self._kwargs for each in starred)

    def use(self) -> VariadicUse:
        with_kwargs = list(filter(self._has_kwargs, self._calls))
        forwards = set(map(self._forward, self._calls))
        uses_args = bool(self._args) and self._unexplained[self._args] > 0
        return VariadicUse(
            served=tuple(dict.fromkeys(self._removed if with_kwargs else self._served)),
            supplied=tuple(self._supplied),
            tables=tuple(self._tables),
            forward=forwards.pop() if len(forwards) == 1 else None,
            hands_on=any(last_name(each.func) not in _TAKE_ANY_KEYWORD for each in with_kwargs),
            repacks_args=uses_args and any(not self._has_args(each) for each in with_kwargs),
        )

    def _forward(self, call: ast.Call) -> Forward | None:
        """None unless the call gets them as the caller passed them, and no other starred thing."""
        has_args, has_kwargs = self._has_args(call), self._has_kwargs(call)
        keywords = tuple(each.arg for each in call.keywords if each.arg)
        leading = sum(not isinstance(each, ast.Starred) for each in call.args)
        if leading + has_args + len(keywords) + has_kwargs < len(call.args + call.keywords):
            return None
        if has_args and self._unexplained[self._args]:
            return None
        if has_kwargs and self._unexplained[self._kwargs]:
            return None
        start, *_ = dotted_parts(call.func) or [""]
        if start in local_names(self._statements):  # the parameters are left to whoever resolves it
            return None
        callee = self._text.of(call.func)
        imports = local_imports([callee], self._statements)
        return Forward(callee, imports, leading, keywords, has_args, has_kwargs)


class PassedParameters:
    def __init__(self, function: FunctionNode, statements: list[ast.stmt]) -> None:
        args = function.args
        self._statements = statements
        self._args = args.vararg.arg if args.vararg else ""
        self._kwargs = args.kwarg.arg if args.kwarg else ""
        # For each variable that holds an argument: its parameter, and what it is if none came.
        self._holders: dict[str, tuple[Key, ast.expr]] = {}
        for parameter, _, default in parameters_in(args):
            if default or parameter.arg in (self._args, self._kwargs):
                self._holders[parameter.arg] = Key(parameter.arg), default or _NONE
        for node in statements:
            match node:
                case ast.Assign([ast.Name(name)], value) if held := self._taken_from_kwargs(value):
                    self._holders.setdefault(name, held)

    def shown_by(self, test: ast.expr, outcome: bool) -> list[Key]:
        """The parameters such that passing any of them gives the test this outcome."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.shown_by(operand, not outcome)
            case ast.BoolOp(operator, operands) if isinstance(operator, ast.Or) == outcome:
                return [key for each in operands for key in self.shown_by(each, outcome)]
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator]):
                is_inside = isinstance(operator, ast.In) == outcome
                key = _looked_up(test, self._kwargs) and _key_of(left, self._statements)
                return [key] if is_inside and key else []
            case ast.Compare(
                ast.Call(ast.Name("len"), [ast.Name(name)]), [ast.Gt()], [ast.Constant(0)]
            ):
                return [Key(name)] if name == self._args and outcome else []
            case ast.Compare(left, [operator], [right]):
                return self._by_comparison(left, operator, right, outcome)
        return self._by_truth(test, outcome)

    def _by_comparison(
        self, left: ast.expr, operator: ast.cmpop, right: ast.expr, outcome: bool
    ) -> list[Key]:
        held = self._held_by(left)
        if held is None or not isinstance(operator, (ast.Is, ast.IsNot, ast.Eq, ast.NotEq)):
            return []
        key, default = held
        differs = isinstance(operator, (ast.IsNot, ast.NotEq)) == outcome
        if ast.dump(right) == ast.dump(default):
            return [key] if differs else []
        is_other_flag = _is_flag(right) and _is_flag(default)
        return [key] if is_other_flag and not differs else []

    def _by_truth(self, node: ast.expr, outcome: bool) -> list[Key]:
        match self._held_by(node):
            case key, ast.Constant(default) if not default and outcome:
                return [key]
            case key, ast.Constant(True) if not outcome:
                return [key]
        return []

    def _held_by(self, node: ast.expr) -> tuple[Key, ast.expr] | None:
        if isinstance(node, ast.NamedExpr):
            return self._taken_from_kwargs(node.value)
        if isinstance(node, ast.Name):
            return self._holders.get(node.id)
        return self._taken_from_kwargs(node)

    def _taken_from_kwargs(self, node: ast.expr) -> tuple[Key, ast.expr] | None:
        if not isinstance(node, ast.Call) or not _looked_up(node, self._kwargs):
            return None
        written, default, *_ = (*node.args, _NONE)
        key = _key_of(written, self._statements)
        return (key, default) if key else None


def _is_flag(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)


def _key_of(node: ast.expr, statements: list[ast.stmt]) -> Key | None:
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


def _looked_up(node: ast.AST, kwargs: str) -> ast.expr | None:
    """The key, if the node is like `kwargs.pop(key)`, `kwargs[key]` or `key in kwargs`."""
    match node:
        case (
            ast.Call(ast.Attribute(ast.Name(name), "pop" | "get"), [key, *_])
            | ast.Subscript(ast.Name(name), key, ast.Load() | ast.Del())
            | ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(name)])
        ) if name == kwargs:
            return key
    return None
