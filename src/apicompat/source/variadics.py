"""What a function's body does with its `*args` and `**kwargs`."""

from __future__ import annotations

import ast

from .facts import Forward, Key, VariadicUse
from .keys import key_of, local_imports, looked_up
from .syntax import FunctionNode, assigned_names, dotted_parts, last_name
from .text import SourceText

_TAKE_ANY_KEYWORD = ("dict", "format", "update")


def variadic_use(
    function: FunctionNode, statements: list[ast.stmt], text: SourceText
) -> VariadicUse | None:
    if function.args.vararg is None and function.args.kwarg is None:
        return None
    reader = _Reader(function, statements, text)
    for statement in function.body:
        for node in ast.walk(statement):
            reader.read(node)
    use = reader.use()
    return use if any(use) else None


def _removes_key(lookup: ast.expr) -> bool:
    """A keyword that is only looked at, and then handed on, is the callee's."""
    if isinstance(lookup, ast.Call):
        return last_name(lookup.func) == "pop"
    return isinstance(lookup, ast.Subscript) and isinstance(lookup.ctx, ast.Del)


class _Reader:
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
        written = looked_up(node, self._kwargs)
        if written and (key := key_of(written, self._statements)):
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
        if self._is_local(call.func):
            return None
        callee = self._text.of(call.func)
        imports = local_imports([callee], self._statements)
        return Forward(callee, imports, leading, keywords, has_args, has_kwargs)

    def _is_local(self, callee: ast.expr) -> bool:
        """Assigned or defined in the body. The parameters are left to whoever resolves it."""
        start, *_ = dotted_parts(callee) or [""]
        for node in self._statements:
            if start in assigned_names(node) or start == getattr(node, "name", None):
                return True
        return False
