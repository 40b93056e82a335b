"""Tests by which a function finds out that its caller has passed a parameter."""

from __future__ import annotations

import ast

from .facts import Key
from .keys import key_of, looked_up
from .syntax import FunctionNode

_NONE = ast.Constant(None)


class PassedParameters:
    def __init__(self, function: FunctionNode, statements: list[ast.stmt]) -> None:
        args = function.args
        self._statements = statements
        self._args = args.vararg.arg if args.vararg else ""
        self._kwargs = args.kwarg.arg if args.kwarg else ""
        # For each variable that holds an argument: its parameter, and what it is if none came.
        self._holders: dict[str, tuple[Key, ast.expr]] = {}
        positional = reversed(args.posonlyargs + args.args)
        defaults = [
            *zip(positional, reversed(args.defaults), strict=False),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        for parameter, default in defaults:
            if default is not None:
                self._holders[parameter.arg] = Key(parameter.arg), default
        for name in filter(None, (self._args, self._kwargs)):
            self._holders[name] = Key(name), _NONE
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
                key = looked_up(test, self._kwargs) and key_of(left, self._statements)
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
        if not isinstance(node, ast.Call) or not looked_up(node, self._kwargs):
            return None
        written, default, *_ = (*node.args, _NONE)
        key = key_of(written, self._statements)
        return (key, default) if key else None


def _is_flag(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)
