"""Where each node of the callers' files stands: its parent, its scope, and what it binds."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from apicompat.impact.code.syntax import (
    ComprehensionNode,
    FunctionNode,
    bound_name,
    end_of,
    first_parameter,
    last_name,
    start_of,
)

Node = TypeVar("Node", bound=ast.AST)
Bindings = dict[str, list[ast.AST]]  # for each name, in the order in which they take effect

_HAS_A_SCOPE_AS_BODY = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_SHARED_NODES = frozenset({"ctx", "op", "ops"})  # the parser makes one of each for all files


class Step(NamedTuple):
    """From a node to its parent."""

    child: ast.AST
    parent: ast.AST
    field: str


class Code:
    """Any number of files. A scope is the node that opens it."""

    def __init__(self) -> None:
        self.paths: dict[ast.AST, Path] = {}  # of each module
        self.parents: dict[ast.AST, ast.AST] = {}
        self.fields: dict[ast.AST, str] = {}  # the one of its parent that holds the node
        self.scopes: dict[ast.AST, ast.AST] = {}  # in which the node is evaluated
        self.bindings: dict[ast.AST, Bindings] = defaultdict(dict)  # by scope
        self.instance_attributes: dict[ast.AST, Bindings] = defaultdict(dict)  # by class
        self.member_names: set[str] = set()  # that any class defines, or any line assigns
        self.base_names: set[str] = set()  # the last name of each class's each base
        self.called_names: set[str] = set()
        self._nodes: dict[ast.AST, list[ast.AST]] = {}
        self._by_kind: dict[tuple[ast.AST, type], list[ast.AST]] = defaultdict(list)

    def add(self, module: ast.Module, path: Path) -> None:
        self.paths[module] = path
        nodes = self._nodes[module] = self._link(module)
        for node in nodes:
            self._by_kind[self.scopes[node], type(node)].append(node)
        binders = [(name, node) for node in nodes if (name := _name_bound_by(node))]
        binders.sort(key=lambda each: self.takes_effect(each[1]))
        self._bind(binders)
        for node in nodes:
            match node:
                case ast.Attribute(ctx=ast.Store()):
                    self._bind_attribute(node)
                case ast.Call(callee):
                    self.called_names.add(last_name(callee))
                case ast.ClassDef(bases=bases):
                    self.base_names.update(map(last_name, bases))

    def nodes_of(self, module: ast.AST) -> list[ast.AST]:
        """In the order of the source, each after those that it holds."""
        return self._nodes[module]

    def in_scope(self, scope: ast.AST, kind: type[Node]) -> list[Node]:
        """Without those in the scopes inside it."""
        return self._by_kind.get((scope, kind), [])  # type: ignore[return-value]

    def steps_up(self, node: ast.AST) -> Iterator[Step]:
        while node in self.parents:
            yield Step(node, self.parents[node], self.fields[node])
            node = self.parents[node]

    def scopes_around(self, node: ast.AST) -> Iterator[ast.AST]:
        """From the innermost to the module."""
        while node in self.parents:
            node = self.scopes[node]
            yield node

    def module_of(self, node: ast.AST) -> ast.AST:
        *_, module = node, *self.scopes_around(node)
        return module

    def enclosing(self, node: ast.AST, kind: type[Node]) -> Node | None:
        for step in self.steps_up(node):
            if isinstance(step.parent, kind):
                return step.parent
        return None

    def takes_effect(self, binding: ast.AST) -> tuple[int, int]:
        """In `x = f(x)` the target is written first and bound last."""
        if isinstance(binding, FunctionNode | ast.ClassDef):
            return end_of(binding)
        if not isinstance(binding, ast.Name):
            return start_of(binding)
        statement = self.parents[binding]
        while isinstance(statement, ast.Tuple | ast.List | ast.Starred):
            statement = self.parents[statement]
        if isinstance(statement, ast.For | ast.AsyncFor):
            return end_of(statement.iter)
        return max(end_of(statement), end_of(binding))

    def binding_scope(self, binding: ast.AST) -> ast.AST:
        """The scope whose code makes the binding. With `global`, that is not the name's home."""
        if isinstance(binding, ast.arg):
            return self.parents[self.parents[binding]]
        if isinstance(self.parents[binding], ast.NamedExpr):
            around = self.scopes_around(binding)
            return next(each for each in around if not isinstance(each, ComprehensionNode))
        return self.scopes[binding]

    def _link(self, module: ast.Module) -> list[ast.AST]:
        """This loop is the hot one. It doesn't recurse, since a long sum is a deep tree."""
        parents, fields, scopes = self.parents, self.fields, self.scopes
        scopes[module] = module
        nodes = []
        pending: list[ast.AST] = [module]
        while pending:
            node = pending.pop()
            nodes.append(node)
            for field in node._fields:
                value = getattr(node, field, None)
                if not value or field in _SHARED_NODES:
                    continue
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST):
                        parents[child] = node
                        fields[child] = field
                        scopes[child] = self._scope_in(node, field)
                        pending.append(child)
        nodes.reverse()
        return nodes

    def _scope_in(self, node: ast.AST, field: str) -> ast.AST:
        if field == "body" and isinstance(node, _HAS_A_SCOPE_AS_BODY):
            return node
        if field in ("elt", "key", "value", "generators") and isinstance(node, ComprehensionNode):
            return node
        scope = self.scopes[node]
        if field == "iter" and isinstance(scope, ComprehensionNode) and scope.generators[0] is node:
            return self.scopes[scope]
        return scope

    def _bind(self, binders: list[tuple[str, ast.AST]]) -> None:
        declared = []
        for name, node in binders:
            scope = self.binding_scope(node)
            if declaration := self._declaration_of(name, scope):
                declared.append((name, node, declaration))
                continue
            self.bindings[scope].setdefault(name, []).append(node)
            if isinstance(scope, ast.ClassDef):
                self.member_names.add(name)
        for name, node, declaration in declared:
            self.bindings[self._home(name, declaration)].setdefault(name, []).append(node)

    def _declaration_of(self, name: str, scope: ast.AST) -> ast.Global | ast.Nonlocal | None:
        declarations: list[ast.Global | ast.Nonlocal]
        declarations = [*self.in_scope(scope, ast.Global), *self.in_scope(scope, ast.Nonlocal)]
        return next((each for each in declarations if name in each.names), None)

    def _home(self, name: str, declaration: ast.Global | ast.Nonlocal) -> ast.AST:
        if isinstance(declaration, ast.Nonlocal):
            for scope in self.scopes_around(declaration):
                if isinstance(scope, FunctionNode) and name in self.bindings[scope]:
                    return scope
        return self.module_of(declaration)

    def _bind_attribute(self, target: ast.Attribute) -> None:
        self.member_names.add(target.attr)
        method = self.scopes[target]
        cls = self.scopes[method]
        if not isinstance(method, FunctionNode) or not isinstance(cls, ast.ClassDef):
            return
        receiver = first_parameter(method)
        if receiver and isinstance(target.value, ast.Name) and target.value.id == receiver.arg:
            self.instance_attributes[cls].setdefault(target.attr, []).append(target)


def _name_bound_by(node: ast.AST) -> str | None:
    if type(node) is ast.Name:  # as most nodes are
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.expr):
        return None
    match node:
        case ast.alias():
            return bound_name(node)
        case ast.arg(arg=name) | ast.MatchMapping(rest=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
    return None
