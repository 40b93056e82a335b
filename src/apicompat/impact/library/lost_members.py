"""The names of removed members that are rare enough to tell of without knowing the object."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from apicompat.model.api import Attribute, Class, Function
from apicompat.resolve import stdlib
from apicompat.resolve.fates import fate_of
from apicompat.resolve.versions import Versions

_COMMON = 2  # so many of the standard library's classes have a member of the name


class Loss(NamedTuple):
    owner: str  # the best known of the classes that had the member
    only_calls_break: bool  # the name is still there, and is no method


class LostMembers:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._new = versions.new
        self._owners: dict[str, list[Class]] = defaultdict(list)
        for cls in versions.old.api.classes.values():
            if cls.form != "typeddict":
                for name in cls.members:
                    self._owners[name].append(cls)
        self.loss_of = functools.cache(self._loss_of)

    def _loss_of(self, name: str) -> Loss | None:
        """None if no class has lost a member of this name, or if many other objects have one."""
        losers = {}
        for old in self._owners.get(name, ()):
            new = self._new.resolve_class(old.path)
            if new and self._has_lost(old, new, name):
                losers[new.path] = old, new
        if not losers or name.endswith("__"):
            return None
        if self._is_an_everyday_word(name) or self._is_kept_elsewhere(name, losers):
            return None
        old, new = max(losers.values(), key=lambda pair: len(pair[0].members))
        return Loss(old.path, only_calls_break=name in self._new.members(new))

    def _has_lost(self, old: Class, new: Class, name: str) -> bool:
        member = old.members[name]
        kept = self._new.members(new).get(name)
        if kept is None:
            return fate_of(self._versions, old, new, member).kind == "removed"
        is_property = isinstance(kept.member, Attribute) and kept.member.kind == "property"
        return is_property and isinstance(member, Function)

    def _is_an_everyday_word(self, name: str) -> bool:
        if stdlib.classes_with(name) >= _COMMON:
            return True
        return "_" not in name and name in self._parameter_names

    @functools.cached_property
    def _parameter_names(self) -> set[str]:
        names: set[str] = set()
        for namespace in self._new.api.namespaces():
            for member in namespace.members.values():
                if isinstance(member, Function) and member.signature:
                    names.update(each.name for each in member.signature.parameters)
        return names

    def _is_kept_elsewhere(self, name: str, losers: Collection[str]) -> bool:
        """By a class that neither has lost it nor derives from one that has."""
        for cls in self._new.api.classes.values():
            if name in cls.members and not any(each in losers for each in (cls.path, *cls.bases)):
                return True
        return False
