"""What callers' expressions stand for, as far as their code makes it plain.

This is the one resolver. The modules beside it each answer for one kind of expression or binding,
and come back here for the parts.
"""

from __future__ import annotations

import ast
from dataclasses import replace

from apicompat.impact.code.flow import at_any_time, reaching
from apicompat.impact.code.index import Code
from apicompat.impact.code.modules import OwnModules
from apicompat.impact.code.narrowing import Narrowing
from apicompat.impact.code.syntax import is_none
from apicompat.impact.inference import containers, imports, results, variables
from apicompat.impact.inference.meanings import (
    Meaning,
    OwnClass,
    OwnModule,
    class_of,
    instance_of,
    is_instance,
    one_of,
)
from apicompat.impact.inference.own_classes import OwnClasses
from apicompat.impact.inference.types import Annotation
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import LibraryObject

_DEEPEST = 60  # steps from one expression to another, which Python's stack has room for


class Names:
    def __init__(self, code: Code, modules: OwnModules, library: Library) -> None:
        self.code = code
        self.modules = modules
        self.library = library
        self.classes = OwnClasses(code, self.meaning)
        self._narrowing = Narrowing(code)
        self._meanings: dict[ast.AST, Meaning] = {}
        self._under_way: list[ast.AST] = []
        self._cut_short: set[ast.AST] = set()

    def meaning(self, node: ast.AST | None) -> Meaning:
        """Of an expression, or of what a binding binds."""
        if node is None:
            return None
        if node in self._meanings:
            return self._meanings[node]
        if len(self._under_way) > _DEEPEST:
            self._cut_short.update(self._under_way)
            return None
        self._meanings[node] = None  # a name may be defined in terms of itself
        self._under_way.append(node)
        try:
            meaning = self._meanings[node] = self._evaluate(node)
        finally:
            self._under_way.pop()
        while self._cut_short and not self._under_way:
            del self._meanings[self._cut_short.pop()]  # from nearer its start, it can be told
        return meaning

    def _evaluate(self, node: ast.AST) -> Meaning:
        match node:
            case ast.Name(ctx=ast.Load()):
                return self._variable(node)
            case ast.Attribute(holder, name, ast.Load()):
                return self.member(self.meaning(holder), name)
            case ast.Call():
                return results.of_call(self, node)
            case ast.Await(value):
                return results.of_awaiting(self, value)
            case ast.NamedExpr(value=value):
                return self.meaning(value)
            case ast.BoolOp(ast.Or(), values):
                return self.either(values)
            case ast.IfExp(_, first, second):
                return self.either([first, second])
            case ast.Name() | ast.Attribute():
                return variables.of_target(self, node)
            case ast.expr():
                return containers.of_expression(self, node)
        return variables.of_definition(self, node)

    def either(self, nodes: list[ast.expr]) -> Meaning:
        """`None` says nothing against the others: it has no member to get wrong."""
        return one_of(self.library, [self.meaning(each) for each in nodes if not is_none(each)])

    def annotated(self, annotation: ast.expr | None) -> Meaning:
        """What a variable with this annotation holds."""
        if annotation is None:
            return None
        return Annotation(self.library, lambda path: self._dotted_name(path, annotation)).of(
            annotation
        )

    def _dotted_name(self, path: str, use: ast.AST) -> Meaning:
        first, *rest = path.split(".")
        meaning = self._bound(first, reaching(self.code, first, use), use)
        for name in rest:
            meaning = self.member(meaning, name)
        return meaning

    def _variable(self, use: ast.Name) -> Meaning:
        bindings = reaching(self.code, use.id, use)
        meaning = self._bound(use.id, bindings, use)
        tested = self._narrowing.class_of(use, bindings)
        if tested is None:
            return meaning
        classes = tested.elts if isinstance(tested, ast.Tuple) else [tested]
        narrowed = one_of(self.library, [instance_of(self.meaning(each)) for each in classes])
        if isinstance(meaning, OwnClass) and not isinstance(narrowed, OwnClass):
            return meaning  # which tells more than one of its bases does
        return narrowed

    def _bound(self, name: str, bindings: list[ast.AST], use: ast.AST) -> Meaning:
        if bindings:
            return variables.of_bindings(self, bindings)
        return imports.from_star(self, self.code.module_of(use), name)

    # Members

    def member(self, holder: Meaning, name: str) -> Meaning:
        if name == "__class__" and is_instance(holder):
            return class_of(holder)
        match holder:
            case LibraryObject():
                return self.library.member(holder, name)
            case OwnClass():
                return self._own_member(holder, name)
            case OwnModule():
                return self._in_own_module(holder, name)
        return None

    def _own_member(self, own: OwnClass, name: str) -> Meaning:
        for base in self.classes.lineage(own):
            if base is None:
                return None  # a class that can't be seen may define it
            if isinstance(base, LibraryObject):
                inherited = self.library.member(replace(base, is_instance=own.is_instance), name)
                if inherited and not (inherited.is_gone and self.classes.defines(own, name)):
                    return inherited
            elif bindings := self.classes.bindings(base, name):
                return variables.of_member(self, bindings)
        return None

    def _in_own_module(self, module: OwnModule, name: str) -> Meaning:
        tree = self.modules.tree_of(module.stem)
        meaning = None
        if tree and (bindings := self.code.bindings[tree].get(name)):
            meaning = variables.of_bindings(self, at_any_time(bindings))
        elif tree:
            meaning = imports.from_star(self, tree, name)
        if meaning is None and self.modules.exists(module.stem / name):
            return OwnModule(module.stem / name)
        return meaning
