"""Format 1 could record a class in a module that only imports it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from apicompat.model.api import Api, Attribute, Class, Member, NamespaceT
from apicompat.model.mentions import with_types
from apicompat.model.paths import upwards_from
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import Named, Union, sorted_union
from apicompat.resolve.view import View


def at_older_paths(newer: Api, older: Api) -> Api:
    """Where both formats know a class by the same two names, the older one's choice counts."""
    now, before = View(newer), View(older)
    swaps = {}
    for path in older.classes.keys() - newer.classes.keys():
        cls = now.resolve_class(path)
        if cls and before.resolve_class(cls.path) is older.classes[path]:
            swaps[cls.path] = path
    if not swaps:
        return newer
    mover = _Mover(swaps)
    modules = {path: mover.namespace(each) for path, each in newer.modules.items()}
    classes = {each.path: each for each in map(mover.cls, newer.classes.values())}
    return dataclasses.replace(newer, modules=modules, classes=classes)


class _Mover:
    def __init__(self, swaps: Mapping[str, str]) -> None:
        self._swaps = swaps

    def cls(self, cls: Class) -> Class:
        return dataclasses.replace(
            self.namespace(dataclasses.replace(cls, path=self._path(cls.path))),
            bases=tuple(map(self._path, cls.bases)),
            passes_for=tuple(sorted(map(self._path, cls.passes_for))),
        )

    def namespace(self, namespace: NamespaceT) -> NamespaceT:
        members = {}
        for name, member in namespace.members.items():
            members[name] = self._member(f"{namespace.path}.{name}", member)
        return dataclasses.replace(namespace, members=members)

    def _member(self, path: str, member: Member) -> Member:
        member = with_types(member, lambda tree: transformed(tree, self._node))
        member = dataclasses.replace(member, mtype=member.mtype and self._path(member.mtype))
        if isinstance(member, Attribute) and member.kind == "class":
            home = self._path(member.alias_of or path)
            return dataclasses.replace(member, alias_of=None if home == path else home)
        return member

    def _node(self, node: Tree) -> Tree:
        if isinstance(node, Named):
            return Named(self._path(node.name), node.arguments)
        return sorted_union(node.members) if isinstance(node, Union) else node

    def _path(self, path: str) -> str:
        for holder in upwards_from(path):
            if holder in self._swaps:
                return self._swaps[holder] + path.removeprefix(holder)
        return path
