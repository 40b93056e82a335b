"""An API of format 2 as format 1 would have recorded it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from apicompat.model.api import (
    Api,
    Attribute,
    Class,
    Function,
    Member,
    Module,
    NamespaceT,
    in_format,
)
from apicompat.model.paths import upwards_from
from apicompat.resolve import stdlib
from apicompat.resolve.view import View
from apicompat.upgrading.additions import knows_only_its_name, with_older_marks, without_additions
from apicompat.upgrading.blurring import are_alike, as_format1_names
from apicompat.upgrading.paths import at_older_paths


def as_format1(newer: Api, older: Api) -> Api:
    """`older` is the API of format 1 that it is going to be compared with."""
    newer = without_additions(at_older_paths(newer, older), older)
    return in_format(_Restater(newer, older).api(), 1)


class _Restater:
    def __init__(self, newer: Api, older: Api) -> None:
        self._newer = newer
        self._older = older
        self._newer_view = View(newer)
        self._older_view = View(older)
        self._unexported = {path: cls for path, cls in newer.classes.items() if cls.unexported}
        self._packages = {path.partition(".")[0] for path in newer.modules}
        # What format 1 recorded at these paths and below them depended on the host, if anything.
        self._untold = {path for path, module in newer.modules.items() if module.unverified}
        for namespace in newer.namespaces():
            for name, member in namespace.members.items():
                if member.when or member.unverified or member.implicit_export:
                    self._untold.add(f"{namespace.path}.{name}")
        self._add_foreign_classes()

    def _add_foreign_classes(self) -> None:
        """Format 1 took a fallback for the package's own class, wherever a name held it."""
        for path in self._older.classes:
            target = self._newer_view.resolve(path)
            if target and isinstance(target.object, Attribute) and self._is_foreign(target.object):
                self._untold.add(path)

    def api(self) -> Api:
        exported = {path: cls for path, cls in self._newer.classes.items() if not cls.unexported}
        modules = self._restated(self._newer.modules, self._older.modules)
        classes = self._restated(exported, self._older.classes)
        return dataclasses.replace(
            self._newer,
            modules=self._with_untold(modules, self._older.modules),
            classes=self._with_untold(classes, self._older.classes),
        )

    def _is_untold(self, path: str) -> bool:
        return not self._untold.isdisjoint(upwards_from(path))

    def _with_untold(
        self, restated: Mapping[str, NamespaceT], older: Mapping[str, NamespaceT]
    ) -> dict[str, NamespaceT]:
        told = {path: each for path, each in restated.items() if not self._is_untold(path)}
        return told | {path: each for path, each in older.items() if self._is_untold(path)}

    def _restated(
        self, newer: Mapping[str, NamespaceT], older: Mapping[str, NamespaceT]
    ) -> dict[str, NamespaceT]:
        restated = dict(newer)
        for path in newer.keys() & older.keys():
            if newer[path] != older[path]:
                restated[path] = self._namespace(newer[path], older[path])
        return restated

    def _namespace(self, newer: NamespaceT, older: NamespaceT) -> NamespaceT:
        members = {}
        if isinstance(newer, Class):
            newer = self._with_older_ancestry(newer, older)
        for name in sorted(newer.members.keys() | older.members.keys()):
            path = f"{newer.path}.{name}"
            if self._is_only_listed_elsewhere(newer, older, name):
                if name in older.members:
                    members[name] = older.members[name]
                continue
            if member := self._member(path, newer.members.get(name), older.members.get(name)):
                members[name] = member
        return dataclasses.replace(newer, members=members)

    def _is_only_listed_elsewhere(self, newer: NamespaceT, older: NamespaceT, name: str) -> bool:
        """An override is listed if it differs from the base's member, as each format sees them."""
        if isinstance(newer, Module) or (name in newer.members) == (name in older.members):
            return False
        now = self._newer_view.members(newer).get(name)
        was = self._older_view.members(older).get(name)
        if now is None or was is None:
            return False
        is_untold = now.member.when or self._depends_on_the_host(now.member, was.member)
        return bool(is_untold) or are_alike(was.member, with_older_marks(now.member, was.member))

    def _member(self, path: str, newer: Member | None, older: Member | None) -> Member | None:
        if self._is_untold(path) or self._depends_on_the_host(newer, older):
            self._untold.add(path)
            return older
        if newer is None:
            return None
        if older is not None and are_alike(older, newer):
            return older
        return as_format1_names(newer, self._unexported)

    def _depends_on_the_host(self, newer: Member | None, older: Member | None) -> bool:
        """Whether format 1 had a fallback here, or something of the standard library's."""
        if newer is None:
            return self._is_foreign(older) or (older is not None and older == Function(older.name))
        if isinstance(newer, Attribute) and newer.alias_of and self._is_untold(newer.alias_of):
            return True
        if older is None or older == newer:
            return False
        if isinstance(older, Attribute) and self._is_untold(older.alias_of or older.mtype or ""):
            return True
        was_a_class = isinstance(older, Attribute) and older.kind == "class"
        if (was_a_class or self._is_foreign(older)) and knows_only_its_name(newer):
            return True  # such as `type(None)`
        if isinstance(newer, Attribute) and _is_taken_for_more(newer, older):
            return True
        return self._is_foreign(newer)

    def _is_foreign(self, member: Member | None) -> bool:
        if not isinstance(member, Attribute) or member.alias_of is None:
            return False
        return member.alias_of.partition(".")[0] not in self._packages

    def _with_older_ancestry(self, newer: Class, older: Class) -> Class:
        if len(newer.type_parameters) >= len(older.type_parameters):  # as a private base gives them
            newer = dataclasses.replace(newer, type_parameters=older.type_parameters)
        changed = set(newer.bases) ^ set(older.bases)
        if set(older.bases) < set(newer.bases) and changed <= self._older.classes.keys():
            return dataclasses.replace(newer, bases=older.bases)  # as another host's variant has
        if not any(map(self._may_be_the_hosts, changed)):
            return newer
        return dataclasses.replace(older, members={**older.members, **newer.members})

    def _may_be_the_hosts(self, base: str) -> bool:
        """One of several that the package chooses from, or one that format 1 took for private."""
        if base.partition(".")[0] in self._packages:
            return self._is_untold(base)
        return stdlib.find(base) is None


def _is_taken_for_more(newer: Attribute, older: Member) -> bool:
    """Format 1 went by the live object, where format 2 goes by the source."""
    if isinstance(older, Function):
        return newer.kind == "type_alias" and not older.forms
    if older.alias_of is not None:
        return older.alias_of == newer.alias_of
    return older.kind == "property" and newer == Attribute(newer.name)
