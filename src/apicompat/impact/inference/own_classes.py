"""The classes that callers define: their bases, and their members."""

from __future__ import annotations

import ast
from collections.abc import Callable

from apicompat.impact.code.flow import at_any_time
from apicompat.impact.code.index import Code
from apicompat.impact.code.syntax import FunctionNode, decorator_names, first_parameter, last_name
from apicompat.impact.inference.meanings import Meaning, OwnClass, is_class
from apicompat.impact.library.objects import LibraryObject

Ancestor = ast.ClassDef | LibraryObject | None  # None for a base that can't be seen

_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_MOST_ANCESTORS = 50


class OwnClasses:
    def __init__(self, code: Code, meaning: Callable[[ast.AST], Meaning]) -> None:
        self._code = code
        self._meaning = meaning
        self._lineages: dict[ast.ClassDef, list[Ancestor]] = {}

    def lineage(self, own: OwnClass) -> list[Ancestor]:
        """The class and its bases, in the order of lookup."""
        ancestors = self._lineage_of(own.node)
        if own.is_super:
            return ancestors[1:]
        return ancestors

    def _lineage_of(self, cls: ast.ClassDef) -> list[Ancestor]:
        if cls not in self._lineages:
            self._lineages[cls] = [cls, None]  # its base may seem to be itself
            ancestors: list[Ancestor] = [cls]
            for base in cls.bases:
                above = self._lineage_of_base(base)
                shared = set(map(_identity, filter(None, above)))
                ancestors = [each for each in ancestors if _identity(each) not in shared] + above
            self._lineages[cls] = ancestors[:_MOST_ANCESTORS]
        return self._lineages[cls]

    def _lineage_of_base(self, node: ast.expr) -> list[Ancestor]:
        if isinstance(node, ast.Subscript):
            node = node.value
        base = self._meaning(node)
        if isinstance(base, OwnClass):
            return self._lineage_of(base.node)
        if isinstance(base, LibraryObject) and is_class(base):
            return [base if base.new else None]  # its removal is told once, where it is named
        if last_name(node) in _EMPTY_BASES:
            return []
        return [None]

    def defines(self, own: OwnClass, name: str) -> bool:
        """Whether the class, or one of the callers' own among its bases, has the member."""
        for ancestor in self.lineage(own):
            if isinstance(ancestor, ast.ClassDef) and self.bindings(ancestor, name):
                return True
        return False

    def bindings(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """Those in the class's body, and those like `self.name = ...`."""
        in_body = self._code.bindings[cls].get(name, [])
        on_instances = self._code.instance_attributes[cls].get(name, [])
        return at_any_time(in_body) + at_any_time(on_instances)

    def receiver(self, parameter: ast.arg) -> OwnClass | None:
        """What the parameter holds, if it is a method's `self` or `cls`."""
        method = self._code.binding_scope(parameter)
        cls = self._code.scopes[method]
        if not isinstance(method, FunctionNode) or not isinstance(cls, ast.ClassDef):
            return None
        decorators = decorator_names(method)
        if first_parameter(method) is not parameter or "staticmethod" in decorators:
            return None
        takes_class = "classmethod" in decorators or method.name in _IMPLICIT_CLASS_METHODS
        return OwnClass(cls, is_instance=not takes_class)


def _identity(ancestor: Ancestor) -> object:
    if isinstance(ancestor, LibraryObject):
        return id(ancestor.old)
    return ancestor
