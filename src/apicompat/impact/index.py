"""Where each node of the callers' files stands: its parent, its scope, and what it binds."""

from __future__ import annotations

import ast
import bisect
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from apicompat.source.imports import ImportNode, bound_name, bound_object
from apicompat.source.syntax import (
    FunctionNode,
    decorator_name,
    first_parameter,
    gives_up,
    last_name,
)

ComprehensionNode = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
LoopNode = ast.For | ast.AsyncFor | ast.While
TryNode = ast.Try | ast.TryStar

Position = tuple[int, int]  # a line, and a column in bytes

Node = TypeVar("Node", bound=ast.AST)
Bindings = dict[str, list[ast.AST]]  # for each name, in the order in which they take effect
Branch = tuple[ast.AST, str]  # a statement, and the field with a block that may or may not run

_HAS_A_SCOPE_AS_BODY = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_MAY_OPEN_A_SCOPE = frozenset({"body", "elt", "key", "value", "generators", "iter"})
_BRANCHING = ast.If | ast.IfExp | LoopNode | TryNode | ast.ExceptHandler | ast.match_case
_LISTED_BY_SCOPE = (ast.alias, ast.AnnAssign, ast.Global, ast.Nonlocal, ast.Return, ast.Yield)
_OTHER_BINDERS = (
    *(ast.alias, ast.arg, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler, ast.FunctionDef),
    *(ast.MatchAs, ast.MatchMapping, ast.MatchStar),
)
_LEAVES = (ast.Name, ast.Constant)
# These hold strings, or nodes of which the parser makes one for all files.
_WITHOUT_OWN_NODES = frozenset({"arg", "attr", "ctx", "op", "ops", "type_comment"})

LINE_END = re.compile(r"\r\n?|\n")  # as Python's parser counts lines


class Step(NamedTuple):
    """From a node to its parent."""

    child: ast.AST
    parent: ast.AST
    field: str

    @property
    def leaves_a_function(self) -> bool:
        functions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
        return self.field == "body" and isinstance(self.parent, functions)


class Code:
    """Any number of files. A scope is the node that opens it."""

    def __init__(self) -> None:
        self.paths: dict[ast.AST, Path] = {}  # of each module
        self.parents: dict[ast.AST, ast.AST] = {}
        self.fields: dict[ast.AST, str] = {}  # the one of its parent that holds the node
        self.scopes: dict[ast.AST, ast.AST] = {}  # in which the node is evaluated
        self.branches: dict[ast.AST, frozenset[Branch]] = {}  # that lead to the node
        self.bindings: dict[ast.AST, Bindings] = defaultdict(dict)  # by scope
        self.instance_attributes: dict[ast.AST, Bindings] = defaultdict(dict)  # by class
        self.member_names: set[str] = set()  # that any class defines, or any line assigns
        self.base_names: set[str] = set()  # the last name of each class's each base
        self.imported_names: set[str] = set()  # with "*", if any file imports that
        self.called_names: set[str] = set()
        # By scope and variable, in the order of the source.
        self.isinstance_tests: dict[tuple[ast.AST, str], list[ast.Call]] = defaultdict(list)
        self._nodes: dict[ast.AST, list[ast.AST]] = {}
        self._by_kind: dict[tuple[ast.AST, type], list[Any]] = defaultdict(list)

    def add(self, module: ast.Module, path: Path) -> None:
        self.paths[module] = path
        nodes = self._nodes[module] = self._link(module)
        by_kind: dict[type, list[Any]] = defaultdict(list)
        for node in nodes:
            by_kind[type(node)].append(node)
        for kind in _LISTED_BY_SCOPE:
            for node in by_kind[kind]:
                self._by_kind[self.scopes[node], kind].append(node)
        binders = [(each.id, each) for each in by_kind[ast.Name] if type(each.ctx) is not ast.Load]
        for binder in _OTHER_BINDERS:
            binders += [(name, each) for each in by_kind[binder] if (name := _name_bound_by(each))]
        self._bind(sorted(binders, key=lambda each: self.takes_effect(each[1])))
        for node in by_kind[ast.Attribute]:
            if isinstance(node.ctx, ast.Store):
                self._bind_attribute(node)
        self.imported_names.update(map(bound_name, by_kind[ast.alias]))
        for node in by_kind[ast.Call]:
            self._note_call(node)
        for node in by_kind[ast.ClassDef]:
            self.base_names.update(map(last_name, node.bases))

    def nodes_of(self, module: ast.AST) -> list[ast.AST]:
        """In the order of the source, each after those that it holds."""
        return self._nodes[module]

    def in_scope(self, scope: ast.AST, kind: type[Node]) -> list[Node]:
        """Without those in the scopes inside it. Only a few kinds are listed."""
        assert kind in _LISTED_BY_SCOPE
        return self._by_kind.get((scope, kind), [])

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

    def statement_of(self, alias: ast.alias) -> ImportNode:
        statement = self.parents[alias]
        assert isinstance(statement, ImportNode)
        return statement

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
        """It doesn't recurse, since a long sum is a deep tree."""
        self.scopes[module] = module
        self.branches[module] = frozenset()
        nodes = []
        pending: list[ast.AST] = [module]
        while pending:
            node = pending.pop()
            nodes.append(node)
            if type(node) in _LEAVES:
                continue
            for field in node._fields:
                if field not in _WITHOUT_OWN_NODES and (value := getattr(node, field, None)):
                    pending += self._link_field(node, field, value)
        nodes.reverse()
        return nodes

    def _link_field(self, node: ast.AST, field: str, value: object) -> list[ast.AST]:
        scope, branches = self.scopes[node], self.branches[node]
        if field in _MAY_OPEN_A_SCOPE:
            scope = self._scope_in(node, field)
        if field in ("body", "orelse") and isinstance(node, _BRANCHING):
            branches |= {(node, field)}
            if isinstance(node, TryNode):
                branches |= {(node, "body")}  # its `else` follows on that
        children = []
        for child in value if type(value) is list else [value]:
            if isinstance(child, ast.AST):
                self.parents[child] = node
                self.fields[child] = field
                self.scopes[child] = scope
                self.branches[child] = branches
                children.append(child)
        return children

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

    def _note_call(self, call: ast.Call) -> None:
        self.called_names.add(last_name(call.func))
        match call:
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), _]):
                bisect.insort(self.isinstance_tests[self.scopes[call], name], call, key=end_of)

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
    match node:
        case ast.alias():
            return bound_name(node)
        case ast.arg(arg=name) | ast.MatchMapping(rest=name):
            return name
    return getattr(node, "name", None)


def imported_path(code: Code, alias: ast.AST) -> str:
    """The dotted name of what an absolute import binds; empty for any other binding."""
    if not isinstance(alias, ast.alias):
        return ""
    module, attribute = bound_object(code.statement_of(alias), alias)
    if module.level:
        return ""
    return f"{module.name}.{attribute}" if attribute else module.name


# Small questions about a node, which need nothing around it


def start_of(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_left_early(block: list[ast.stmt]) -> bool:
    """Whether the statement after the one that has this block is never reached from it."""
    return gives_up(block) or isinstance(block[-1], ast.Return | ast.Continue | ast.Break)


def decorator_names(node: FunctionNode | ast.ClassDef) -> set[str]:
    return set(map(decorator_name, node.decorator_list))


def packages_imported_by(statement: ImportNode) -> set[str]:
    if isinstance(statement, ast.Import):
        return {alias.name.partition(".")[0] for alias in statement.names}
    if statement.level or statement.module is None:
        return set()
    return {statement.module.partition(".")[0]}
