"""The two sides of a comparison, and which object on the new side continues which on the old."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import TypeVar

from apicompat.model.api import Api, Attribute, Class, Member, Namespace
from apicompat.model.mentions import mentions_in
from apicompat.model.paths import name_of, upwards_from
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import Named
from apicompat.model.values import Reference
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
        return by_name | _unexported_successors(self.old, self.new, by_name)

    @functools.cached_property
    def unimportable(self) -> dict[str, str]:
        """The reason for each module that only the new side skips, or that was just a script."""
        old, new = self.old.api, self.new.api
        worse = set(old.hints.scripts).difference(new.hints.scripts)
        return {
            path: reason
            for path, reason in new.skipped.items()
            if path in worse or path not in old.skipped
        }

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
        return self.new.api.hints.imported.get(path, path)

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


def _unexported_successors(old: View, new: View, exported: Mapping[str, Class]) -> dict[str, Class]:
    """For each class that is unexported on either side: the one that now stands where it did.

    Users meet such a class only through other API, so it is known by where it is met.
    """
    if not any(cls.unexported for view in (old, new) for cls in view.api.classes.values()):
        return {}
    pairs: list[tuple[Namespace, Namespace]] = []
    for path in sorted(old.api.modules.keys() & new.api.modules.keys()):
        pairs.append((old.api.modules[path], new.api.modules[path]))
    pairs += [(old.api.classes[path], cls) for path, cls in exported.items()]
    successors: dict[str, Class] = {}
    sought = old.api.classes.keys() - exported.keys()
    if _are_undisturbed(sought, pairs, old.api, new.api):
        return {path: new.api.classes[path] for path in old.api.classes if path in sought}
    while pairs and sought:
        candidates: dict[str, list[Class]] = {}
        for before, after in pairs:
            for cls, candidate in _met_together(old, new, before, after, sought):
                if cls.path in sought:
                    candidates.setdefault(cls.path, []).append(candidate)
        chosen = {path: _likest(old.api.classes[path], each) for path, each in candidates.items()}
        successors.update(chosen)
        sought -= chosen.keys()
        pairs = [(old.api.classes[path], cls) for path, cls in chosen.items()]
    for path in old.api.classes:  # one that is met in other places now
        if path not in exported and path not in successors and path in new.api.classes:
            successors[path] = new.api.classes[path]
    return successors


def _are_undisturbed(
    classes: set[str], pairs: list[tuple[Namespace, Namespace]], old: Api, new: Api
) -> bool:
    """Whether they are as they were, and no member that mentions one has changed."""
    if any(old.classes[path] != new.classes.get(path) for path in classes):
        return False
    for before, after in pairs:
        for name, member in before.members.items() if before != after else ():
            if member != after.members.get(name):
                if not classes.isdisjoint(path for path, _ in mentions_in(member)):
                    return False
    return True


def _met_together(
    old: View, new: View, before: Namespace, after: Namespace, sought: set[str]
) -> Iterator[tuple[Class, Class]]:
    for name, member in before.members.items():
        if sought.isdisjoint(path for path, _ in mentions_in(member)):
            continue
        counterpart = new.inside(after, name)
        if counterpart is None or not isinstance(counterpart.object, Member):
            continue
        was = _classes_by_place(old, member)
        now = _classes_by_place(new, counterpart.object)
        for parameter in was.keys() & now.keys():
            company = {each.path for each in was[parameter]}
            is_sole_result = parameter is None and len(was[parameter]) == 1
            for cls in was[parameter]:
                for candidate in now[parameter]:
                    if _may_continue(cls, candidate, company, is_sole_result=is_sole_result):
                        yield cls, candidate


def _classes_by_place(view: View, member: Member) -> dict[str | None, list[Class]]:
    places: dict[str | None, list[Class]] = {}
    for name, parameter in mentions_in(member):
        if cls := view.api.classes.get(name):
            places.setdefault(parameter, []).append(cls)
    return places


def _may_continue(cls: Class, candidate: Class, company: set[str], *, is_sole_result: bool) -> bool:
    """`company` is all that stood in the same place as the class."""
    if name_of(cls.path) == name_of(candidate.path):
        return True
    if not cls.unexported or candidate.path in company:
        return False
    if is_sole_result:
        return True  # whatever it is, callers now get it instead
    return 2 * len(cls.members.keys() & candidate.members.keys()) > len(cls.members)


def _likest(cls: Class, candidates: list[Class]) -> Class:
    def likeness(candidate: Class) -> tuple[bool, int, bool]:
        unshared = len(cls.members.keys() ^ candidate.members.keys())
        return cls.members == candidate.members, -unshared, cls.path == candidate.path

    return max(candidates, key=likeness)
