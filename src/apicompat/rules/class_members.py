"""Two versions of one class, member by member, less what a base has already told."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator

from apicompat.model.api import Class, Function, Member
from apicompat.model.findings import BREAKING, WARNING, Rule
from apicompat.resolve import stdlib
from apicompat.resolve.subtyping import Subtyping
from apicompat.resolve.view import CONSTRUCTORS, Inherited, as_called, is_switched_off
from apicompat.rules import classes, presence, protos
from apicompat.rules.attributes import ENUM_MEMBER_DEMOTED
from apicompat.rules.calls import PARAMETER_ADDED, compare_calls
from apicompat.rules.findings import Found, one_per_field
from apicompat.rules.functions import Site, compare_functions
from apicompat.rules.members import KIND_CHANGED, compare_marks, show, unclaimed
from apicompat.rules.rule import Change, quoted

IMPLEMENTERS_OUTDATED = Rule(
    "implementers-outdated",
    WARNING,
    "An abstract or Protocol method takes a new argument, which users' implementations don't.",
    "Pass the argument only to implementations that ask for it.",
)
_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")


class ClassComparison:
    def __init__(self, subtyping: Subtyping, things: Callable[..., Iterator[Found]]) -> None:
        """`things` compares what two members stand for, which may be classes in their turn."""
        self.subtyping, self.versions, self._things = subtyping, subtyping.versions, things
        self.old, self.new = self.versions.old, self.versions.new

    def compare(self, old: Class, new: Class, path: str) -> Iterator[Found]:
        if old.descriptor is not None and new.descriptor is not None:
            for below, change in protos.compare_descriptors(
                old.descriptor, new.descriptor, with_nested=not self.old.flat
            ):
                yield Found(path + below, change)
            return
        if old.descriptor is not None or new.descriptor is not None:
            if not self.old.flat:  # TensorFlow's oldest goldens describe messages as classes
                yield Found(
                    path,
                    Change(
                        KIND_CHANGED,
                        f"it is {'now' if new.descriptor else 'no longer'} a protobuf message",
                    ),
                )
            return
        name = path.rpartition(".")[2]
        whole = [
            *classes.compare_bases(old, new, self.versions),
            *classes.compare_options(old, new),
            *classes.compare_type_parameters(old, new, self.subtyping),
            *compare_marks(old, new, name),
            *unclaimed(old, new),
        ]
        parts = [*self._members(old, new, path), *self._constructor(old, new, path)]
        is_explained = any(
            each.change.rule.severity is BREAKING and each.path == path for each in parts
        )
        if not is_explained and self._is_news_of_positions(old, new):
            whole += classes.compare_positions(old, new)
        found = [
            Found(f"{path}.__hash__" if each.rule is classes.HASH_REMOVED else path, each)
            for each in whole
        ]
        if old.form == "enum" != new.form:  # its members' demotion follows from that
            parts = [each for each in parts if each.change.rule is not ENUM_MEMBER_DEMOTED]
        yield from one_per_field([*found, *parts]) if old.form or new.form else [*found, *parts]

    def _is_news_of_positions(self, old: Class, new: Class) -> bool:
        """A record's patterns follow its constructor, whose change a base may already have told."""
        return (
            not (old.form and new.match_args)
            or self._is_news(old, new, "__init__")
            or old.form == "namedtuple"
        )

    def _constructor(self, old: Class, new: Class, path: str) -> Iterator[Found]:
        site = Site(path, self.subtyping, old.path, new.path, is_constructor=True)
        if "object" in (old.form, new.form):
            return
        told = set()
        had = {each.member.name: each for each in self.old.constructors(old)}
        for after in self.new.constructors(new):
            before = had.get(after.member.name) or next(iter(had.values()))
            if before.member == after.member or not self._is_news(
                old, new, before.member.name, after.member.name
            ):
                continue
            if (
                not before.owner
                and not self.old.flat
                and classes.lost_bases(old, new, self.versions)
            ):
                continue  # it came from another package's base, whose loss is the finding
            assert isinstance(before.member, Function) and isinstance(after.member, Function)
            for change in compare_functions(before.member, after.member, site):
                if change.message not in told:
                    told.add(change.message)
                    yield Found(path, change, _show_call(before.member), _show_call(after.member))

    def _is_news(self, old: Class, new: Class, *names: str) -> bool:
        """False if a base shows the very same change, so that it is told there."""
        had, has = self.old.members(old), self.new.members(new)
        owners = [side[name].owner for side in (had, has) for name in names if name in side]
        for path in () if self.old.flat else (*owners, *old.bases[:1]):
            base, successor = self.old.api.classes.get(path), self.versions.successors.get(path)
            if base and successor and path in old.bases and successor.path in new.bases:
                above = self.old.members(base), self.new.members(successor)
                if all(
                    (had.get(n), has.get(n)) == (above[0].get(n), above[1].get(n)) for n in names
                ):
                    return False
        return True

    def _members(self, old: Class, new: Class, path: str) -> Iterator[Found]:
        had, has = self.old.members(old), self.new.members(new)
        lost = classes.lost_bases(old, new, self.versions)
        gained = classes.gained_bases(old, new, self.versions)
        arrivals = {
            name: each.member
            for name, each in has.items()
            if name not in had and name not in CONSTRUCTORS
        }
        departures = [name for name in had if name not in has and name not in CONSTRUCTORS]

        orderings = [name for name in departures if name in _ORDERINGS]
        for name in departures:
            if (
                had[name].owner not in lost
                and self._is_news(old, new, name)
                and name not in orderings[1:]
            ):
                member = had[name].member
                change = presence.removed_member(old, new, member, self.versions)
                if (
                    name in orderings
                    and len(orderings) > 1
                    and change.rule is presence.MEMBER_REMOVED
                ):
                    change = change._replace(message=f"methods {quoted(orderings)} were removed")
                change = presence.with_rename_hint(change, name, member, arrivals, len(departures))
                yield Found(f"{path}.{name}", change, show(member))
        for name, member in arrivals.items():
            change = self._narrowing(old, member, f"{path}.{name}") or presence.added_member(
                new, member
            )
            if (
                has[name].owner not in gained or change.rule.severity is BREAKING
            ) and self._is_news(old, new, name):
                yield Found(f"{path}.{name}", change, None, show(member))
        for name, member in new.members.items():
            if is_switched_off(member) and name not in had and name not in old.members:
                bases = map(self.old.foreign, self.old.foreign_bases(old))
                if any(base and name in base.members for base in bases):
                    change = Change(presence.MEMBER_REMOVED, f"method {name!r} is now set to None")
                    yield Found(f"{path}.{name}", change)
        for name, before in had.items():
            after = has.get(name)
            if (
                after
                and name not in CONSTRUCTORS
                and before.member != after.member
                and self._is_news(old, new, name)
            ):
                yield from self._member(
                    before, after, new, Site(f"{path}.{name}", self.subtyping, old.path, new.path)
                )

    def _narrowing(self, old: Class, added: Member, path: str) -> Change | None:
        """A new method that takes less than the standard library's, which it now overrides."""
        if not isinstance(added, Function) or added.signature is None or self.old.flat:
            return None
        standard = (
            stdlib.positional_parameters(each, added.name) for each in self.old.foreign_bases(old)
        )
        before = (
            ()
            if added.name == "__init_subclass__"
            else next((each for each in standard if each is not None), None)
        )
        after = as_called(added, added.signature, is_method=True)
        if before is None or any(each.kind == "var_positional" for each in after):
            return None
        # Overrides name their parameters freely, so only the count is judged.
        places = [each.name for each in after if each.is_positional]
        before = tuple(
            dataclasses.replace(each, name=places[index]) if index < len(places) else each
            for index, each in enumerate(before)
        )
        changes = compare_calls(
            before, after, f"{path}(self, " if added.method_kind == "instance" else f"{path}("
        )
        return next((each for each in changes if each.rule.severity is BREAKING), None)

    def _member(
        self, before: Inherited, after: Inherited, cls: Class, site: Site
    ) -> Iterator[Found]:
        old, new = before.member, after.member
        marks = list(compare_marks(old, new, old.name))
        if new.is_abstract and not old.is_abstract:
            marks.append(presence.added_member(cls, new))
        yield from (Found(site.path, change) for change in marks)
        if _is_duty(old) or _is_duty(new):
            if _is_duty(old):
                yield Found(
                    site.path, Change(presence.NAME_ADDED, f"{old.name!r} is now implemented")
                )
            return
        targets = self.old.follow(*before), self.new.follow(*after)
        for found in self._things(*targets, site, quiet=bool(marks)):
            if found.change.rule is PARAMETER_ADDED and (new.is_abstract or cls.form == "protocol"):
                message = f"{found.change.message}, which implementations must now accept"
                found = found._replace(change=Change(IMPLEMENTERS_OUTDATED, message))
            yield found


def _is_duty(member: Member) -> bool:
    return member == Function(member.name, is_abstract=True)


def _show_call(constructor: Function) -> str | None:
    signature = constructor.signature
    if signature is None:
        return show(constructor)
    return str(dataclasses.replace(signature, parameters=signature.parameters[1:], returns=None))
