"""What a caller's expressions stand for, as far as their file makes it plain."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from apicompat.impact.annotations import annotated
from apicompat.impact.flow import Flow
from apicompat.impact.given import Invocation
from apicompat.impact.library import Library, LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, agreed, instance_of, is_class
from apicompat.impact.own_classes import OwnClasses
from apicompat.impact.syntax import SyntaxTree, aliases_of, bound_name, dotted, is_none
from apicompat.model.api import Module


class Names:
    def __init__(self, tree: SyntaxTree, library: Library) -> None:
        self.tree = tree
        self.library = library
        self.flow = Flow(tree)
        self.classes = OwnClasses(tree, self.meaning)
        self.starred_modules = self._find_starred_modules()
        self._meanings: dict[cst.CSTNode, Meaning] = {}

    def meaning(self, node: cst.CSTNode | None) -> Meaning:
        if node is None:
            return None
        if node not in self._meanings:
            self._meanings[node] = None  # a name may be defined in terms of itself
            self._meanings[node] = self._evaluate(node)
        return self._meanings[node]

    def _evaluate(self, node: cst.CSTNode) -> Meaning:
        match node:
            case cst.Name():
                return self._variable(node.value, node)
            case cst.Attribute():
                return self.member(self.meaning(node.value), node.attr.value)
            case cst.Call():
                return self._call_result(node)
            case cst.Await():
                return self._library_result(node.expression, "awaited")
            case cst.Subscript() if is_class(self.meaning(node.value)):
                return self.meaning(node.value)
            case cst.NamedExpr():
                return self.meaning(node.value)
            case cst.BooleanOperation(operator=cst.Or()):
                return self._either(node.left, node.right)
            case cst.IfExp():
                return self._either(node.body, node.orelse)
        return None

    def _either(self, *nodes: cst.BaseExpression) -> Meaning:
        return agreed(self.meaning(each) for each in nodes if not is_none(each))

    # Members

    def member(self, holder: Meaning, name: str) -> Meaning:
        if isinstance(holder, LibraryObject):
            return self.library.member(holder, name)
        if isinstance(holder, OwnClass):
            return self._own_member(holder, name)
        return None

    def _own_member(self, own: OwnClass, name: str) -> Meaning:
        for base in self.classes.lineage(own):
            if base is None:
                return None  # a class that can't be seen may define it
            if isinstance(base, LibraryObject):
                inherited = self.library.member(replace(base, is_instance=own.is_instance), name)
                if inherited and not (inherited.is_gone and self.classes.defines(own, name)):
                    return inherited
            elif bindings := self.classes.members(base).get(name):
                return self._bound_by_all(name, bindings)
        return None

    # Variables

    def _variable(self, name: str, use: cst.CSTNode) -> Meaning:
        if bindings := self.flow.reaching(name, use):
            return self._bound_by_all(name, bindings)
        return self._from_star(name)

    def _bound_by_all(self, name: str, bindings: list[cst.CSTNode]) -> Meaning:
        """`x = None` says nothing against the other bindings: None has no member to get wrong."""
        telling = [each for each in bindings if not is_none(self._assigned_to(each))]
        return agreed(self._bound_by(name, each) for each in telling)

    def _assigned_to(self, target: cst.CSTNode) -> cst.BaseExpression | None:
        """The right side of a plain assignment."""
        match self.tree.parents[target], self.tree.grandparent(target):
            case cst.AssignTarget(), cst.Assign(value=value):
                return value
        return None

    def _bound_by(self, name: str, binding: cst.CSTNode) -> Meaning:
        match binding:
            case cst.Import() | cst.ImportFrom():
                return self._imported(name, binding)
            case cst.ClassDef():
                return OwnClass(binding)
            case cst.Param():
                return self._parameter(binding)
        return self._target(binding)

    def _target(self, target: cst.CSTNode) -> Meaning:
        """What an assignment or an `as` puts in it."""
        match self.tree.parents[target], self.tree.grandparent(target):
            case cst.AnnAssign(annotation=annotation, value=value), _:
                return self.meaning(value) or self._annotated(annotation)
            case cst.NamedExpr(value=value), _:
                return self.meaning(value)
            case cst.AsName(), cst.ExceptHandler(type=caught):
                return instance_of(self.meaning(caught))
            case cst.AsName(), cst.WithItem() as item:
                return self._entered(item)
        return self.meaning(self._assigned_to(target))

    def _parameter(self, node: cst.Param) -> Meaning:
        function = self.tree.grandparent(node)
        if node.star in ("*", "**") or not isinstance(function, cst.FunctionDef):
            return None
        return self.classes.receiver(function, node) or self._annotated(node.annotation)

    def _annotated(self, annotation: cst.Annotation | None) -> Meaning:
        if annotation is None:
            return None
        node = annotation.annotation
        return annotated(node, lambda path: self._dotted_name(path, node))

    def _dotted_name(self, path: str, use: cst.CSTNode) -> Meaning:
        first, *rest = path.split(".")
        meaning = self._variable(first, use)
        for name in rest:
            meaning = self.member(meaning, name)
        return meaning

    # Imports

    def imported_from(self, statement: cst.ImportFrom) -> LibraryObject | None:
        if statement.relative:
            return None
        return self.library.module(dotted(statement.module))

    def _imported(self, name: str, statement: cst.Import | cst.ImportFrom) -> Meaning:
        alias = {bound_name(each): each for each in aliases_of(statement)}.get(name)
        if isinstance(statement, cst.Import):
            if alias and alias.asname:
                return self.library.module(alias.evaluated_name)
            return self.library.module(name)
        if alias is None:
            return None
        return self.member(self.imported_from(statement), alias.evaluated_name)

    def _find_starred_modules(self) -> list[LibraryObject]:
        """The last `import *` comes first, since it wins."""
        modules = []
        for node in reversed(self.tree.nodes):
            if isinstance(node, cst.ImportFrom) and isinstance(node.names, cst.ImportStar):
                if module := self.imported_from(node):
                    modules.append(module)
        return modules

    def _from_star(self, name: str) -> LibraryObject | None:
        for module in self.starred_modules:
            assert isinstance(module.old, Module)
            if star_gives(module.old, name):
                return self.library.member(module, name)
        return None

    # Results

    def _call_result(self, call: cst.Call) -> Meaning:
        if dotted(call.func) == "super" and (cls := self.tree.enclosing(call, cst.ClassDef)):
            return self._super(call, cls)
        callee = self.meaning(call.func)
        if callee is None:
            return self._own_function_result(call.func)
        if isinstance(callee, OwnClass):
            return instance_of(callee)
        result = self.library.result(callee, "called")
        if isinstance(call.func, cst.Attribute):
            receiver = self.meaning(call.func.value)
            if isinstance(receiver, OwnClass) and _is_its_holder(result, callee):
                return OwnClass(receiver.node, is_instance=True)
        return result

    def _super(self, call: cst.Call, enclosing: cst.ClassDef) -> OwnClass | None:
        cls: Meaning = OwnClass(enclosing)
        if call.args:
            cls = self.meaning(call.args[0].value)
        if not isinstance(cls, OwnClass):
            return None
        return OwnClass(cls.node, is_instance=True, is_super=True)

    def _own_function_result(self, callee: cst.BaseExpression) -> Meaning:
        if not isinstance(callee, cst.Name):
            return None
        match self.flow.reaching(callee.value, callee):
            case [cst.FunctionDef(returns=returns, asynchronous=None, decorators=[])]:
                return self._annotated(returns)
        return None

    def _library_result(self, node: cst.BaseExpression, invocation: Invocation) -> Meaning:
        if not isinstance(node, cst.Call):
            return None
        callee = self.meaning(node.func)
        if not isinstance(callee, LibraryObject):
            return None
        return self.library.result(callee, invocation)

    def _entered(self, item: cst.WithItem) -> Meaning:
        if yielded := self._library_result(item.item, "entered"):
            return yielded
        statement = self.tree.parents[item]
        assert isinstance(statement, cst.With)
        manager = self.meaning(item.item)
        method = self.member(manager, "__aenter__" if statement.asynchronous else "__enter__")
        if not isinstance(method, LibraryObject) or method.holder is None:
            return None
        result = self.library.entered(method)
        if isinstance(manager, OwnClass) and _is_its_holder(result, method):
            return manager
        return result


def _is_its_holder(result: LibraryObject | None, method: LibraryObject) -> bool:
    """Whether the method returns `self`, which for a caller's subclass is of that subclass."""
    return result is not None and result.old is method.old_holder


def star_gives(module: Module, name: str) -> bool:
    return name in module.members and not module.members[name].unlisted
