"""The classes that a caller's file defines: their bases, and their members."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import libcst as cst
from libcst import metadata

from apicompat.impact.library import LibraryObject
from apicompat.impact.meanings import Meaning, OwnClass, is_class
from apicompat.impact.syntax import SyntaxTree, last_name

Ancestor = cst.ClassDef | LibraryObject | None  # None for a base that can't be seen

_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")


class OwnClasses:
    def __init__(self, tree: SyntaxTree, meaning: Callable[[cst.CSTNode], Meaning]) -> None:
        self._tree = tree
        self._meaning = meaning
        self._members: dict[cst.ClassDef, dict[str, list[cst.CSTNode]]] = {}

    def lineage(self, own: OwnClass) -> Iterator[Ancestor]:
        """The class and its bases, in the order of lookup."""
        pending: list[Meaning] = [own]
        seen = set()
        while pending:
            cls = pending.pop()
            if not isinstance(cls, OwnClass):
                yield cls if is_class(cls) else None
            elif cls.node not in seen:
                seen.add(cls.node)
                if not cls.is_super:
                    yield cls.node
                pending += self._bases_from_last(cls.node)

    def _bases_from_last(self, cls: cst.ClassDef) -> Iterator[Meaning]:
        for argument in reversed(cls.bases):
            node = argument.value
            if isinstance(node, cst.Subscript):
                node = node.value
            base = self._meaning(node)
            if base or last_name(node) not in _EMPTY_BASES:
                yield base

    def defines(self, own: OwnClass, name: str) -> bool:
        """Whether the class, or one of its bases in this file, has the member."""
        for ancestor in self.lineage(own):
            if isinstance(ancestor, cst.ClassDef) and name in self.members(ancestor):
                return True
        return False

    def members(self, cls: cst.ClassDef) -> dict[str, list[cst.CSTNode]]:
        """The nodes that bind each member: in the class's body, or as `self.name = ...`."""
        if cls not in self._members:
            # Stored before it is complete, since finding out what `self` is may come back here.
            members = self._members[cls] = self._bound_in_body(cls)
            for node in self._assigned_on_instances(cls):
                members.setdefault(node.attr.value, []).append(node)
        return self._members[cls]

    def class_members(self, cls: cst.ClassDef) -> dict[str, cst.CSTNode]:
        """The members that the class itself holds, as opposed to its instances."""
        members = {}
        for name, nodes in self.members(cls).items():
            for node in nodes:
                if not isinstance(node, cst.Attribute):
                    members[name] = node
        return members

    def _bound_in_body(self, cls: cst.ClassDef) -> dict[str, list[cst.CSTNode]]:
        scope = self._tree.scopes.get(cls.body.body[0])
        if scope is None:
            return {}
        members: dict[str, list[cst.CSTNode]] = {}
        for assignment in scope.assignments:
            if isinstance(assignment, metadata.Assignment):
                members.setdefault(assignment.name, []).append(assignment.node)
        return members

    def _assigned_on_instances(self, cls: cst.ClassDef) -> Iterator[cst.Attribute]:
        instance = OwnClass(cls, is_instance=True)
        for node in self._tree.below(cls):
            if isinstance(node, cst.Attribute) and self._tree.is_assigned(node):
                if isinstance(node.value, cst.Name) and self._meaning(node.value) == instance:
                    yield node

    def receiver(self, method: cst.FunctionDef, parameter: cst.Param) -> OwnClass | None:
        """What the parameter holds, if it is a method's `self` or `cls`."""
        cls = self._tree.grandparent(method)
        positional = [*method.params.posonly_params, *method.params.params]
        if not isinstance(cls, cst.ClassDef) or positional[:1] != [parameter]:
            return None
        decorators = [last_name(each.decorator) for each in method.decorators]
        if "staticmethod" in decorators:
            return None
        takes_class = "classmethod" in decorators or method.name.value in _IMPLICIT_CLASS_METHODS
        return OwnClass(cls, is_instance=not takes_class)
