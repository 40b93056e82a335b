"""The two sides of a comparison, and which object on the new side continues which on the old."""

from __future__ import annotations

import functools
from typing import TypeVar

from apicompat.model.api import Api, Attribute, Class
from apicompat.model.paths import upwards_from
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import Named
from apicompat.model.values import Reference
from apicompat.resolve.unexported import unexported_successors
from apicompat.resolve.view import Target, View

T = TypeVar("T", bound=Tree)


class Versions:
    def __init__(self, old: Api, new: Api) -> None:
        self.old = View(old)
        self.new = View(new)
        self._paths: dict[str, str] = {}

    @functools.cached_property
    def successors(self) -> dict[str, Class]:
        """Each old class's new self, found under any name that it had, or else by its place."""
        by_name = self._successors_by_name()
        return by_name | unexported_successors(self.old, self.new, by_name)

    def _successors_by_name(self) -> dict[str, Class]:
        successors = {}
        for path, old in self.old.api.classes.items():
            if old.unexported:
                continue
            find = self.new.class_of if old.form == "object" else self.new.resolve_class
            for name in (path, *self.old.aliases.get(path, ())):
                if cls := self.new.api.classes.get(name) or find(name):
                    successors[path] = cls
                    break
        return successors

    def path_now(self, path: str) -> str:
        """Where the object that had this path, or the nearest that held it, is written now."""
        if path not in self._paths:
            self._paths[path] = self._find_path_now(path)
        return self._paths[path]

    def _find_path_now(self, path: str) -> str:
        for holder in upwards_from(path):
            below = path.removeprefix(holder)
            if holder in self.successors:
                return self.successors[holder].path + below
            if target := self.new.resolve(holder):
                return self._in_sibling_package(target).path + below
        return path

    def _in_sibling_package(self, target: Target) -> Target:
        """Each package is read alone, so it knows another's class by any of that one's names."""
        if isinstance(target.object, Attribute) and target.object.alias_of:
            return self.new.resolve(target.object.alias_of) or target
        return target

    def translate(self, tree: T) -> T:
        """An old type or value, with the paths that its names have now."""
        translated: T = transformed(tree, self._translate_node)
        return translated

    def _translate_node(self, node: Tree) -> Tree:
        if isinstance(node, Named):
            return Named(self.path_now(node.name), node.arguments)
        if isinstance(node, Reference):
            return Reference(self.path_now(node.path))
        return node

    def same(self, old: Tree | None, new: Tree | None) -> bool:
        """Whether an old type or value and a new one differ at most in where their names live."""
        return old == new or (old is not None and self.translate(old) == new)

    def same_path(self, old: str | None, new: str | None) -> bool:
        return old == new or (old is not None and self.path_now(old) == new)
