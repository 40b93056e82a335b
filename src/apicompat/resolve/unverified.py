"""Differences that come from how or where a side was read, and not from a change of its code."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping

from apicompat.model.api import (
    Api,
    Class,
    Function,
    Member,
    Module,
    Namespace,
    NamespaceT,
    call_pattern,
    definitions_of,
)
from apicompat.model.distribution import Distribution, for_users
from apicompat.model.findings import Finding
from apicompat.model.mentions import mentions_by
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.resolve.view import pythons_of


def without_doubtful_changes(old: Api, new: Api, *, keep_verified: bool = False) -> Api:
    """The new API, with what the old one has wherever just one side is marked `unverified`.

    There one side was imported and the other only read, and a difference shows nothing but that.
    With `keep_verified`, what the new side has imported stays as it is.
    """
    new = dataclasses.replace(new, distributions=_distributions(old, new, keep_verified))
    merger = _Merger(old, new, keep_verified)
    modules = {
        path: merger.merged(old.modules.get(path), each) for path, each in new.modules.items()
    }
    classes = {
        path: merger.merged(old.classes.get(path), each) for path, each in new.classes.items()
    }
    if not merger.has_merged:
        return new
    modules = merger.with_carried(old.modules, modules)
    classes = merger.with_carried(old.classes, classes)
    return _with_unexported_of(old, dataclasses.replace(new, modules=modules, classes=classes))


def _distributions(old: Api, new: Api, keep_verified: bool) -> dict[str, Distribution]:
    """The old API's own, where the new one's means the same."""
    distributions = dict(new.distributions)
    for path, before in old.distributions.items():
        if path in distributions:
            distributions[path] = _with_known_commands(before, distributions[path], keep_verified)
        after = distributions.get(path)
        if after is None and path in new.hints.bare_distributions:
            after = Distribution(path, new.hints.bare_distributions[path])
        if after and _mean_the_same(for_users(before, old.modules), after):
            distributions[path] = before
    return distributions


def _mean_the_same(old: Distribution, new: Distribution) -> bool:
    if dataclasses.replace(old, requires_python=new.requires_python) != new:
        return False
    return old == new or pythons_of(old.requires_python) == pythons_of(new.requires_python)


def _with_known_commands(old: Distribution, new: Distribution, keep_verified: bool) -> Distribution:
    recorded = {each.name: each for each in old.scripts}
    scripts = []
    for script in new.scripts:
        before = recorded.get(script.name, script)
        is_doubtful = script.unverified or (before.unverified and not keep_verified)
        scripts.append(before if is_doubtful else script)
    return dataclasses.replace(new, scripts=tuple(scripts))


class _Merger:
    def __init__(self, old: Api, new: Api, keep_verified: bool) -> None:
        self._apis = old, new
        self.has_merged = False
        self._keep_verified = keep_verified
        self._carried: set[str] = set()  # members that are as the old side has them

    def merged(self, old: NamespaceT | None, new: NamespaceT) -> NamespaceT:
        if old is None or old is new or old == new:
            return new
        is_doubtful = self._is_doubtful(old.unverified, new.unverified)
        members = {}
        for name in sorted(old.members.keys() | new.members.keys()):
            member = new.members.get(name)
            if self._takes_old_member(old, new, name, is_doubtful):
                member = old.members.get(name)
                self._carried.add(f"{new.path}.{name}")
            if member is not None:
                members[name] = member
        if not is_doubtful and members == new.members:
            return new
        self.has_merged = True
        return dataclasses.replace(old if is_doubtful else new, members=members)

    def with_carried(
        self, old: Mapping[str, NamespaceT], new: Mapping[str, NamespaceT]
    ) -> dict[str, NamespaceT]:
        """A class that a member stands for comes and goes with that member."""
        merged = dict(new)
        for path in old.keys() ^ new.keys():
            if self._carried.isdisjoint(upwards_from(path)):
                continue
            if path in old:
                merged[path] = old[path]
            else:
                del merged[path]
        return merged

    def _takes_old_member(
        self, old: NamespaceT, new: NamespaceT, name: str, is_doubtful: bool
    ) -> bool:
        before, after = old.members.get(name), new.members.get(name)
        if before and after:
            if not self._is_doubtful(_is_unverified(before), _is_unverified(after)):
                return False
            return not self._has_other_def(old, new, name)
        member = before or after
        if member is None or not is_doubtful:
            return False
        is_only_in_source = old.unverified == (member is before)
        if is_only_in_source:
            is_deleted = member is before and _is_settled(self._apis[1], new, name)
            return _is_unverified(member) and (not is_deleted or name.startswith("__"))
        if isinstance(old, Module):
            return self._may_be_made(old.path, name, is_old_imported=member is before)
        return not _is_plain_method(member)

    def _has_other_def(self, old: Namespace, new: Namespace, name: str) -> bool:
        """Whether it takes other calls, and live code shows that no import has made it so."""
        before, after = old.members[name], new.members[name]
        if _calls_of(before) == _calls_of(after) or None in (_calls_of(before), _calls_of(after)):
            return False
        sides = list(zip(self._apis, (old, new), strict=True))
        imported, read = reversed(sides) if _is_unverified(before) else sides
        if imported[0].hints.module_files:
            return _is_settled(*imported, name)
        is_generated = isinstance(imported[1], Class) and imported[1].form is not None
        return _is_settled(*read, name) and not is_generated

    def _may_be_made(self, module: str, name: str, *, is_old_imported: bool) -> bool:
        """Whether only running the module gives it the name. Live code tells, on either side."""
        old, new = (api.hints.unexplained for api in self._apis)
        imported, read = (old, new) if is_old_imported else (new, old)
        return name in imported.get(module, ()) or (module not in imported and module in read)

    def _is_doubtful(self, is_old_unverified: bool, is_new_unverified: bool) -> bool:
        if is_old_unverified and self._keep_verified:
            return False
        return is_old_unverified != is_new_unverified


def _is_unverified(member: Member) -> bool:
    return any(each.unverified for each in definitions_of(member))


def _is_settled(api: Api, namespace: Namespace, name: str) -> bool:
    """Whether live code has it just as its source does: as a plain `def`, or not at all."""
    return name not in api.hints.changeable.get(namespace.path, [name])


def _calls_of(member: Member) -> object:
    """None unless it is a function that is more than a wrapper's `*args, **kwargs`."""
    if not isinstance(member, Function) or member.signature is None:
        return None
    parameters = member.signature.parameters
    is_bare = len(parameters) <= 3 and sum(each.is_variadic for each in parameters) == 2
    return None if is_bare else call_pattern(parameters)


def _is_plain_method(member: Member) -> bool:
    """Bases and class decorators add fields and dunders, but seldom one of these."""
    return isinstance(member, Function) and bool(member.forms) and not member.name.startswith("__")


def _with_unexported_of(old: Api, new: Api) -> Api:
    """After members were taken over from the old API: with just the classes that are now met."""
    unexported = {
        path: cls for api in (old, new) for path, cls in api.classes.items() if cls.unexported
    }
    if not unexported:
        return new
    classes = {path: cls for path, cls in new.classes.items() if not cls.unexported}
    pending: list[Namespace] = [*new.modules.values(), *classes.values()]
    for namespace in pending:  # which grows
        for _, (name, _) in mentions_by(namespace):
            if name in unexported and name not in classes:
                classes[name] = unexported[name]
                pending.append(unexported[name])
    return dataclasses.replace(new, classes=classes)


def unexplained_paths(findings: Iterable[Finding], code: Api) -> list[str]:
    """Of differences that the source doesn't show, and that another environment may not have."""
    paths = [each.path for each in findings if _is_unexplained(each, code)]
    return list(dict.fromkeys(paths))


def _is_unexplained(finding: Finding, code: Api) -> bool:
    holder, name = parent_of(finding.path), name_of(finding.path)
    if holder not in code.hints.unexplained:
        return False
    namespace = code.modules.get(holder) or code.classes.get(holder)
    if namespace and name in namespace.members and namespace.members[name].deprecated:
        return False  # a `__getattr__` that warns of a name was written for that name
    is_gone = namespace is not None and name not in namespace.members
    return name in code.hints.unexplained[holder] or (is_gone and finding.path not in code.modules)
