"""Adding the classes that users receive or must supply, though they are not exported.

While the API is being described, types name such a class by the place of its definition. That is
private, so in the end each gets a path that no private refactoring changes.
"""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..model.api import Api, Class, Namespace, NamespaceT
from ..model.mentions import Mention, mentions_by, names_in, with_types
from ..model.paths import is_public_path, name_of, parent_of
from ..model.trees import Tree, transformed
from ..model.types import Named, Union, sorted_union
from .objects import CONSTRUCTORS

PRIVATE_MODULE = "_"  # stands for any, in `pkg._.Connection`
PRIVATE_NAME = "_Private"
_FOR_MAKING = (*CONSTRUCTORS, "__init_subclass__")

# By module or class: each mention of an unexported class, with the member that makes it.
Mentions = Mapping[str, list[tuple[str, Mention]]]


@dataclass
class _Reached:
    cls: Class  # with all its members, under the name of its definition
    holder: str  # the module or class in which users first meet it
    place: str  # below that: a member, or a member's parameter
    is_made_by_users: bool = False

    @property
    def guarded(self) -> Class:
        """How the package makes its own objects is no concern of users."""
        members = self.cls.members
        if not self.is_made_by_users:
            members = {name: each for name, each in members.items() if name not in _FOR_MAKING}
        return dataclasses.replace(self.cls, members=members, unexported=True)


class Reach:
    """`describe` is given one of the `unexported` names, which grow in number as it works."""

    def __init__(
        self, unexported: Mapping[str, object], describe: Callable[[str], Class], known: Mentions
    ) -> None:
        """`known` stands for the members of those classes, which the API lacks."""
        self.mentions = dict(known)
        self.paths: dict[str, str] = {}  # by the name of the definition
        self._unexported = unexported
        self._describe = describe
        self._reached: dict[str, _Reached] = {}
        self._known = known

    def complete(self, api: Api, package: str) -> Api:
        if not any(self._unexported.values()):
            return api
        pending = sorted(api.namespaces(), key=lambda each: (each.path.count("."), each.path))
        for namespace in pending:  # which grows
            pending += self._follow(namespace)
        self._choose_paths(api.modules, package)
        classes = {path: self._renamed(cls) for path, cls in api.classes.items()}
        for name, reached in self._reached.items():
            path = self.paths[name]
            classes[path] = dataclasses.replace(self._renamed(reached.guarded), path=path)
        modules = {path: self._renamed(module) for path, module in api.modules.items()}
        return dataclasses.replace(api, modules=modules, classes=classes)

    def _follow(self, namespace: Namespace) -> list[Class]:
        """The classes that it leads to, and that have members yet to be looked at."""
        news = []
        for member, mention in self._known.get(namespace.path) or mentions_by(namespace):
            if self._unexported.get(mention.name):
                if namespace.path not in self._known:
                    self.mentions.setdefault(namespace.path, []).append((member, mention))
                if self._note(namespace.path, member, mention):
                    news.append(self._reached[mention.name].guarded)
        return news

    def _note(self, holder: str, member: str, mention: Mention) -> bool:
        """Whether that has brought more members into the API."""
        name, parameter = mention
        is_new = name not in self._reached
        if is_new:
            place = f"{member}.{parameter}" if parameter else member
            self._reached[name] = _Reached(self._describe(name), holder, place)
        reached = self._reached[name]
        if parameter and is_public_path(name) and not reached.is_made_by_users:
            reached.is_made_by_users = holder != name
            return is_new or reached.is_made_by_users
        return is_new

    def _choose_paths(self, modules: Collection[str], package: str) -> None:
        homeless = [name for name in self._reached if not _can_be_imported(name, modules)]
        namesakes = Counter(map(name_of, homeless))
        self.paths = {name: name for name in self._reached.keys() - homeless}
        taken: Counter[str] = Counter()
        for name in homeless:  # each comes after the class in which it is met
            reached, last = self._reached[name], name_of(name)
            if last.startswith("_"):
                last = PRIVATE_NAME
            elif namesakes[last] == 1:
                self.paths[name] = f"{package}.{PRIVATE_MODULE}.{last}"
                continue
            path = f"{self.paths.get(reached.holder, reached.holder)}.{reached.place}.{last}"
            taken[path] += 1
            self.paths[name] = path if taken[path] == 1 else f"{path}{taken[path]}"

    def _renamed(self, namespace: NamespaceT) -> NamespaceT:
        names = {member for member, _ in self.mentions.get(namespace.path, ())}
        if not names:
            return namespace
        members = dict(namespace.members)
        for name in names & members.keys():
            members[name] = with_types(members[name], self._renamed_type)
        return dataclasses.replace(with_types(namespace, self._renamed_type), members=members)

    @functools.cached_property
    def _renamed_type(self) -> Callable[[Tree], Tree]:
        def rename(tree: Tree) -> Any:
            if self.paths.keys().isdisjoint(names_in(tree)):
                return tree
            return transformed(tree, self._renamed_node)

        # Trees that print alike are equal, as a variable and its declaration may be.
        return functools.lru_cache(maxsize=None, typed=True)(rename)

    def _renamed_node(self, node: Tree) -> Tree:
        if isinstance(node, Named) and node.name in self.paths:
            return Named(self.paths[node.name], node.arguments)
        if isinstance(node, Union):
            return sorted_union(node.members)
        return node


def _can_be_imported(name: str, modules: Collection[str]) -> bool:
    """From a public module, which only leaves it out of its `__all__`."""
    return parent_of(name) in modules and not name_of(name).startswith("_")
