"""The names of removed members that are rare enough to tell of without knowing the object."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator

from apicompat.model.api import Class, Function
from apicompat.resolve import stdlib
from apicompat.resolve.fates import fate_of
from apicompat.resolve.versions import Versions

_COMMON = 2  # so many of the standard library's classes have a member of the name


class LostMembers:
    def __init__(self, versions: Versions) -> None:
        self._new = versions.new
        self._losers: dict[str, list[tuple[Class, Class]]] = defaultdict(list)
        for path, new in versions.successors.items():
            old = versions.old.api.classes[path]
            for name in _removed_from(versions, old, new):
                self._losers[name].append((old, new))
        self._owners: dict[str, Class | None] = {}

    def former_owner(self, name: str) -> Class | None:
        """The old class that had the member, unless many other objects may have one."""
        if name not in self._losers:
            return None
        if name not in self._owners:
            is_common = self._is_an_everyday_word(name) or self._is_kept_elsewhere(name)
            classes = [old for old, _ in self._losers[name]]
            best_known = min(classes, key=lambda each: (each.path.count("."), -len(each.members)))
            self._owners[name] = None if is_common else best_known
        return self._owners[name]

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

    def _is_kept_elsewhere(self, name: str) -> bool:
        """By a class that derives from none of those that lost it."""
        losers = {new.path for _, new in self._losers[name]}
        for cls in self._new.api.classes.values():
            if name in cls.members and losers.isdisjoint(cls.bases):
                return True
        return False


def _removed_from(versions: Versions, old: Class, new: Class) -> Iterator[str]:
    if old.form == "typeddict":
        return
    for name in old.members.keys() - versions.new.members(new).keys():
        is_removed = fate_of(versions, old, new, old.members[name]).kind == "removed"
        if is_removed and not name.endswith("__"):
            yield name
