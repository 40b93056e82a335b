"""Walking two APIs side by side, so that each cause is met once."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator

from apicompat.model.api import Api, Attribute, Class, Member, Module
from apicompat.model.findings import BREAKING, WARNING, Finding, Rule
from apicompat.resolve.subtyping import Subtyping
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import Target
from apicompat.rules import presence
from apicompat.rules.class_members import ClassComparison
from apicompat.rules.findings import Findings, Found
from apicompat.rules.functions import Site
from apicompat.rules.members import (
    DEPRECATION_ADDED,
    DETAIL_CHANGED,
    Thing,
    compare_marks,
    compare_members,
    noun,
    show,
    unclaimed,
)
from apicompat.rules.rule import RENAME_HINT, Change

ALIAS_INCOMPATIBLE = Rule(
    "alias-incompatible",
    BREAKING,
    "The name now stands for another class or module, which lacks something that the old one had.",
    "Point it at a subclass of the old class, or leave it and add a new name.",
)
ALIAS_RETARGETED = Rule(
    "alias-retargeted",
    WARNING,
    "The name now stands for another class or module. It offers as much, but `isinstance` may "
    "answer otherwise.",
    "Leave the alias, and add a new name.",
)


class Comparison:
    def __init__(self, old: Api, new: Api) -> None:
        self.versions = Versions(old, new)
        self.subtyping = Subtyping(self.versions)
        self.old, self.new = self.versions.old, self.versions.new
        self._classes = ClassComparison(self.subtyping, self._things)
        self._findings = Findings(self.versions)
        self._record = self._findings.add
        self._retargeting: set[tuple[str, str]] = set()  # pairs under way, since aliases can loop

    def run(self) -> list[Finding]:
        self._modules()
        self._orphans()
        changed = {
            path
            for path, cls in self.old.api.classes.items()
            if self.new.api.classes.get(path) != cls
        }
        for old in sorted(
            self.old.api.classes.values(),
            key=lambda cls: (len(cls.bases), cls.path.count("."), cls.path),
        ):
            new = self.versions.successors.get(old.path)
            if new and (old.path in changed or not changed.isdisjoint(old.bases)):
                for found in self._classes.compare(
                    old, new, old.path if self.new.resolve(old.path) else new.path
                ):
                    self._findings.add_in_class(found, old)
        return self._findings.all()

    def _modules(self) -> None:
        old, new = self.old.api, self.new.api
        for path, reason in new.skipped.items():
            if path in old.modules and old.hints.unexported and path not in old.skipped:
                change = Change(presence.MODULE_UNIMPORTABLE, f"it no longer imports: {reason}")
                self._record(Found(path, change))
        gone, come = (
            _outermost(old.modules.keys() - new.modules.keys()),
            _outermost(new.modules.keys() - old.modules.keys()),
        )
        arrivals: dict[str, dict[str, Module]] = {}
        for path in come:
            parent, _, name = path.rpartition(".")
            arrivals.setdefault(parent, {})[name] = new.modules[path]
        for path in gone:
            parent, _, name = path.rpartition(".")
            change = Change(presence.MODULE_REMOVED, f"module {path!r} was removed")
            change = presence.with_rename_hint(
                change, name, old.modules[path], arrivals.get(parent, {}), len(gone)
            )
            self._record(Found(path, change), ("removed", path, True))
        for path in come:
            self._record(
                Found(path, Change(presence.NAME_ADDED, f"module {path!r} was added")),
                ("added", path, True),
            )
        compared: set[object] = set()
        for path in sorted(
            old.modules.keys() & new.modules.keys(), key=lambda each: (each.count("."), each)
        ):
            if old.modules[path] != new.modules[path]:
                for found, cause in self._module(
                    old.modules[path], new.modules[path], path, compared
                ):
                    self._record(found, cause)

    def _orphans(self) -> None:
        """Classes whose parent has no golden to list them, as in a part of TensorFlow's folder."""
        for api, other, rule, verb in (
            (self.old.api, self.new.api, presence.NAME_REMOVED, "removed"),
            (self.new.api, self.old.api, presence.NAME_ADDED, "added"),
        ):
            for path in sorted(api.classes.keys() - other.classes.keys()) if self.old.flat else ():
                parent, _, name = path.rpartition(".")
                if parent not in api.modules and parent not in api.classes:
                    self._record(Found(path, Change(rule, f"class {name!r} was {verb}")))

    def _module(
        self, old: Module, new: Module, path: str, compared: set[object]
    ) -> Iterator[tuple[Found, object]]:
        for change in (*compare_marks(old, new, path), *unclaimed(old, new)):
            yield Found(path, change), None
        if old.has_all != new.has_all:
            message = f"it {'now' if new.has_all else 'no longer'} has an __all__"
            yield Found(path, Change(DETAIL_CHANGED, message)), None
        arrivals = {
            name: self.new.follow(new.path, each)
            for name, each in new.members.items()
            if name not in old.members
        }
        things = {name: target.thing for name, target in arrivals.items()}
        departures = len(old.members.keys() - new.members.keys())
        for name, member in old.members.items():
            here, before = f"{path}.{name}", self.old.follow(old.path, member)
            if name not in new.members:
                if not (
                    isinstance(before.thing, Module)
                    and here == before.path
                    and here not in self.new.api.modules
                ):
                    change = presence.removed_name(old, member, before.thing, self.versions)
                    change = presence.with_rename_hint(
                        change, name, before.thing, things, departures
                    )
                    yield (
                        Found(here, change, show(before.thing)),
                        (change.rule, self._identity(before), name),
                    )
            elif member != new.members[name]:
                after = self.new.follow(new.path, new.members[name])
                for found in self._name(here, member, new.members[name], before, after, compared):
                    is_shared = self.old.flat or found.change.rule in (
                        DEPRECATION_ADDED,
                        presence.NAME_MOVED,
                    )
                    yield (
                        found,
                        (found.change.rule, found.change.message, self._identity(before), found.new)
                        if is_shared
                        else None,
                    )
        for name, after in arrivals.items():
            if not (
                isinstance(after.thing, Module)
                and after.path == f"{path}.{name}"
                and after.path not in self.old.api.modules
            ):
                change = Change(presence.NAME_ADDED, f"{noun(after.thing)} {name!r} was added")
                yield (
                    Found(f"{path}.{name}", change, None, show(after.thing)),
                    (change.rule, self._identity(after), name),
                )

    def _identity(self, target: Target) -> object:
        """Flattened goldens have no aliases: a name with the same description stands for one."""
        if self.old.flat:
            return (
                target.path.rpartition(".")[2],
                show(target.thing),
                getattr(target.thing, "bases", None),
            )
        return target.path

    def _name(
        self,
        path: str,
        old: Member,
        new: Member,
        before: Target,
        after: Target,
        compared: set[object],
    ) -> Iterator[Found]:
        changes = list(compare_marks(_marked(old, before), _marked(new, after), old.name))
        if before.path == path != after.path and not isinstance(after.thing, Attribute):
            changes.append(
                Change(presence.NAME_MOVED, f"{old.name!r} is now an alias of {after.path}")
            )
        yield from (Found(path, change) for change in changes)
        key = (before.path, after.path)
        if key not in compared and (
            before.path == path or self._path_now(before.path) != after.path
        ):
            compared.add(key)
            yield from self._things(
                before,
                after,
                Site(path, self.subtyping),
                quiet=bool(changes) or before.path != after.path,
            )

    def _path_now(self, path: str) -> str | None:
        target = self.new.resolve(path)
        return target.path if target else None

    def _things(self, before: Target, after: Target, site: Site, *, quiet: bool) -> Iterator[Found]:
        old, new = before.thing, after.thing
        if isinstance(old, Class) and isinstance(new, Class):
            if (
                self.versions.successors.get(old.path) is not new
                and (old.path, new.path) not in self._retargeting
            ):
                self._retargeting.add((old.path, new.path))
                yield self._retargeted(
                    site.path, before, after, self._classes.compare(old, new, site.path)
                )
                self._retargeting.discard((old.path, new.path))
        elif isinstance(old, Module) and isinstance(new, Module):
            if old.path != new.path and (old.path, new.path) not in self._retargeting:
                self._retargeting.add((old.path, new.path))
                yield self._retargeted(
                    site.path,
                    before,
                    after,
                    (found for found, _ in self._module(old, new, site.path, set())),
                )
                self._retargeting.discard((old.path, new.path))
        else:
            changes = list(compare_members(old, new, site))
            if not changes and not quiet and old != new:
                changes = [
                    Change(
                        DETAIL_CHANGED,
                        f"{site.path.rpartition('.')[2]!r} changed in a way that callers can't "
                        "notice",
                    )
                ]
            yield from (Found(site.path, change, show(old), show(new)) for change in changes)

    def _retargeted(
        self, path: str, before: Target, after: Target, inside: Iterable[Found]
    ) -> Found:
        message = f"it now stands for {after.path}, not {before.path}"
        breaks = [found.change for found in inside if found.change.rule.severity is BREAKING]
        if not breaks:
            return Found(path, Change(ALIAS_RETARGETED, message))
        causes = [each.message.partition(RENAME_HINT)[0] for each in breaks[:5]]
        more = f", and {len(breaks) - 5} more" if len(breaks) > 5 else ""
        return Found(
            path,
            Change(ALIAS_INCOMPATIBLE, f"{message}: {', '.join(causes)}{more}", breaks[0].example),
        )


def _marked(member: Member, target: Target) -> Thing:
    """A name is deprecated if it is itself, or the function or value that it stands for."""
    if isinstance(target.thing, Class | Module) or target.thing is member:
        return member
    return dataclasses.replace(
        target.thing, deprecated=member.deprecated or target.thing.deprecated
    )


def _outermost(paths: Iterable[str]) -> list[str]:
    found = set(paths)
    return sorted(path for path in found if path.rpartition(".")[0] not in found)
