"""What a caller's expressions stand for, as far as their file makes it plain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import libcst as cst

from apicompat.impact.flow import Flow
from apicompat.impact.library import Library, Ref
from apicompat.impact.tree import Tree, dotted, last_name
from apicompat.model.api import Class, Module

_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")
_SAME_AS_FIRST = ("Annotated", "ClassVar", "Final")


class Own(NamedTuple):
    """One of the caller's classes, an instance of it, or `super()` in it."""

    node: cst.ClassDef
    is_instance: bool = False
    is_super: bool = False


Value = Ref | Own | None


class Names:
    def __init__(self, tree: Tree, library: Library) -> None:
        self.tree, self.library, self.flow = tree, library, Flow(tree)
        self._values: dict[cst.CSTNode, Value] = {}
        self._defined: dict[cst.ClassDef, dict[str, list[cst.CSTNode]]] = {}
        self.stars = [
            module
            for node in reversed(tree.nodes)
            if isinstance(node, cst.ImportFrom) and isinstance(node.names, cst.ImportStar)
            if (module := self.imported_from(node))
        ]

    def imported_from(self, node: cst.ImportFrom) -> Ref | None:
        return None if node.relative else self.library.module(dotted(node.module))

    def value(self, node: cst.CSTNode | None) -> Value:
        if node is None:
            return None
        if node not in self._values:
            self._values[node] = None  # a name may be defined in terms of itself
            self._values[node] = self._evaluate(node)
        return self._values[node]

    def _evaluate(self, node: cst.CSTNode) -> Value:
        match node:
            case cst.Name(value=name):
                return self._variable(name, node)
            case cst.Attribute(value=holder, attr=cst.Name(value=name)):
                return self.member(self.value(holder), name)
            case cst.Call():
                return self._result(node)
            case cst.Await(expression=cst.Call(func=callee)):
                found = self.value(callee)
                return self.library.result(found, "awaited") if isinstance(found, Ref) else None
            case cst.Subscript(value=generic):
                return found if _is_class(found := self.value(generic)) else None
            case cst.NamedExpr(value=value):
                return self.value(value)
            case (
                cst.BooleanOperation(left=one, right=other, operator=cst.Or())
                | cst.IfExp(body=one, orelse=other)
            ):
                return _agreed(self.value(each) for each in (one, other) if dotted(each) != "None")
        return None

    def _variable(self, name: str, use: cst.CSTNode) -> Value:
        if bindings := self.flow.reaching(name, use):
            return self._bound(name, bindings)
        return self.from_star(name)

    def from_star(self, name: str) -> Ref | None:
        for module in self.stars:
            assert isinstance(module.old, Module)
            if name in module.old.members and not module.old.members[name].unlisted:
                return self.library.member(module, name)
        return None

    def _bound(self, name: str, bindings: list[cst.CSTNode]) -> Value:
        """`x = None` says nothing against the other bindings: None has no member to get wrong."""
        values = []
        for node in bindings:
            parent = self.tree.parents[node]
            statement = self.tree.parents[parent] if isinstance(parent, cst.AssignTarget) else None
            if not (isinstance(statement, cst.Assign) and dotted(statement.value) == "None"):
                values.append(self._binding(name, node))
        return _agreed(values)

    def _binding(self, name: str, node: cst.CSTNode) -> Value:
        match node, self.tree.parents[node]:
            case cst.Import(names=aliases), _:
                found = [
                    each
                    for each in aliases
                    if (each.evaluated_alias or each.evaluated_name.partition(".")[0]) == name
                ]
                return self.library.module(
                    found[-1].evaluated_name if found and found[-1].asname else name
                )
            case cst.ImportFrom(names=[*aliases]) as statement, _:
                found = [
                    each
                    for each in aliases
                    if (each.evaluated_alias or each.evaluated_name) == name
                ]
                return (
                    self.member(self.imported_from(statement), found[-1].evaluated_name)
                    if found
                    else None
                )
            case cst.ClassDef() as cls, _:
                return Own(cls)
            case cst.Param() as parameter, _:
                return self._parameter(parameter)
            case _, cst.AssignTarget() as target:
                assignment = self.tree.parents[target]
                return self.value(assignment.value) if isinstance(assignment, cst.Assign) else None
            case _, cst.AnnAssign(annotation=annotation, value=value):
                return self.value(value) or self._annotated(annotation.annotation, annotation)
            case _, cst.NamedExpr(value=value):
                return self.value(value)
            case _, cst.AsName() as alias:
                return self._caught_or_entered(self.tree.parents[alias])
        return None

    def _parameter(self, node: cst.Param) -> Value:
        parameters = self.tree.parents[node]
        function = self.tree.parents[parameters]
        if node.star in ("*", "**") or not isinstance(function, cst.FunctionDef):
            return None
        cls = (
            self.tree.parents[self.tree.parents[function]]
            if self.tree.parents[function] is not self.tree.module
            else None
        )
        first = [*function.params.posonly_params, *function.params.params][:1]
        decorators = [last_name(each.decorator) for each in function.decorators]
        if isinstance(cls, cst.ClassDef) and first == [node] and "staticmethod" not in decorators:
            on_class = function.name.value in ("__new__", "__init_subclass__", "__class_getitem__")
            return Own(cls, is_instance=not (on_class or "classmethod" in decorators))
        return (
            self._annotated(node.annotation.annotation, node.annotation)
            if node.annotation
            else None
        )

    def _annotated(self, node: cst.BaseExpression, at: cst.Annotation) -> Value:
        """`at` gives the scope, since a quoted annotation's own nodes are not in the tree."""
        parts: list[cst.BaseExpression] = []
        match node:
            case cst.SimpleString(evaluated_value=str(text)):
                try:
                    parts = [cst.parse_expression(text.strip())]
                except cst.ParserSyntaxError:
                    return None
            case cst.BinaryOperation(left=left, operator=cst.BitOr(), right=right):
                parts = [left, right]
            case cst.Subscript(value=generic, slice=items):
                inner = [each.slice.value for each in items if isinstance(each.slice, cst.Index)]
                if last_name(generic) in ("type", "Type"):
                    return _as(self._annotated(inner[0], at), is_instance=False) if inner else None
                is_union = last_name(generic) in ("Optional", "Union")
                parts = (
                    inner
                    if is_union
                    else inner[:1]
                    if last_name(generic) in _SAME_AS_FIRST
                    else [generic]
                )
            case cst.Name() | cst.Attribute() if dotted(node):
                first, *rest = dotted(node).split(".")
                found = self._variable(first, at.annotation)
                for name in rest:
                    found = self.member(found, name)
                return _as(found, is_instance=True) if _is_class(found) else None
        return _agreed(self._annotated(each, at) for each in parts if dotted(each) != "None")

    def _caught_or_entered(self, node: cst.CSTNode) -> Value:
        if isinstance(node, cst.ExceptHandler):
            return (
                _as(found, is_instance=True) if _is_class(found := self.value(node.type)) else None
            )
        if not isinstance(node, cst.WithItem):
            return None
        statement = self.tree.parents[node]
        is_async = isinstance(statement, cst.With) and statement.asynchronous is not None
        if isinstance(node.item, cst.Call) and isinstance(
            callee := self.value(node.item.func), Ref
        ):
            if given := self.library.result(callee, "entered"):
                return given
        manager = self.value(node.item)
        method = self.member(manager, "__aenter__" if is_async else "__enter__")
        if not isinstance(method, Ref) or method.holder is None:
            return None
        given = self.library.entered(method)
        return (
            manager
            if isinstance(manager, Own) and given and given.old is method.holder.old
            else given
        )

    def _result(self, call: cst.Call) -> Value:
        if dotted(call.func) == "super" and (cls := self.tree.enclosing(call, cst.ClassDef)):
            named = self.value(call.args[0].value) if call.args else Own(cls)
            return Own(named.node, True, True) if isinstance(named, Own) else None
        callee = self.value(call.func)
        if isinstance(callee, Own):
            return None if callee.is_instance else Own(callee.node, True)
        if isinstance(callee, Ref):
            found = self.library.result(callee, "called")
            receiver = self.value(call.func.value) if isinstance(call.func, cst.Attribute) else None
            if (
                isinstance(receiver, Own)
                and found
                and callee.holder
                and found.old is callee.holder.old
            ):
                return Own(receiver.node, True)
            return found
        if isinstance(call.func, cst.Name):
            match self.flow.reaching(call.func.value, call.func):
                case [
                    cst.FunctionDef(
                        returns=cst.Annotation() as returns, asynchronous=None, decorators=[]
                    )
                ]:
                    return self._annotated(returns.annotation, returns)
        return None

    def member(self, holder: Value, name: str) -> Value:
        if not isinstance(holder, Own):
            return holder and self.library.member(holder, name)
        for base in self.lineage(holder):
            if base is None:
                return None  # a class that can't be seen may define it
            if isinstance(base, Ref):
                found = self.library.member(replace(base, is_instance=holder.is_instance), name)
                if found and not (found.is_gone and self.is_defined(holder, name)):
                    return found
            elif bindings := self.defined(base).get(name):
                return self._bound(name, bindings)
        return None

    def is_defined(self, own: Own, name: str) -> bool:
        return any(
            isinstance(each, cst.ClassDef) and name in self.defined(each)
            for each in self.lineage(own)
        )

    def lineage(self, own: Own) -> Iterator[cst.ClassDef | Ref | None]:
        """The class and its bases, in the order of lookup. None stands for an unknown base."""
        pending: list[Value] = [own]
        seen = set()
        while pending:
            found = pending.pop()
            if not isinstance(found, Own):
                yield found if _is_class(found) else None
            elif found.node not in seen:
                seen.add(found.node)
                if not found.is_super:
                    yield found.node
                for base in reversed(found.node.bases):
                    named = (
                        base.value.value if isinstance(base.value, cst.Subscript) else base.value
                    )
                    if (value := self.value(named)) or last_name(named) not in _EMPTY_BASES:
                        pending.append(value)

    def defined(self, cls: cst.ClassDef) -> dict[str, list[cst.CSTNode]]:
        """The nodes that bind each member: in the class's body, or as `self.name = ...`."""
        if cls not in self._defined:
            found = self._defined[cls] = {}
            scope = self.tree.scopes.get(cls.body.body[0])
            for assignment in scope.assignments if scope else ():
                if isinstance(node := getattr(assignment, "node", None), cst.CSTNode):
                    found.setdefault(assignment.name, []).append(node)
            for node in self.tree.below(cls):
                if isinstance(node, cst.Attribute) and self.tree.is_assigned(node):
                    if isinstance(node.value, cst.Name) and self.value(node.value) == Own(
                        cls, True
                    ):
                        found.setdefault(node.attr.value, []).append(node)
        return self._defined[cls]


def _is_class(value: Value) -> bool:
    return (
        value is not None
        and not value.is_instance
        and (isinstance(value, Own) or isinstance(value.old, Class))
    )


def _as(value: Value, *, is_instance: bool) -> Value:
    if isinstance(value, Ref):
        return Ref(value.path, value.old, value.new, is_instance=is_instance)
    return value and Own(value.node, is_instance)


def _agreed(values: Iterable[Value]) -> Value:
    found = {
        (id(each.old), id(each.new), each.is_instance) if isinstance(each, Ref) else each: each
        for each in values
    }
    return next(iter(found.values())) if len(found) == 1 else None
