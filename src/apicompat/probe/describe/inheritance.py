"""Which members a class's golden lists: what it adds to or changes in its public bases."""

from __future__ import annotations

import dataclasses

from ...model.api import Attribute, Function
from ...source.scopes import defines_function
from ..runtime.class_sources import ClassSources
from ..runtime.dunders import CONSTRUCTORS, WITH_ONE_SIGNATURE
from ..runtime.objects import (
    abstract_names,
    class_dict,
    inherits,
    is_abstract,
    is_stdlib,
    module_of,
    mro,
    per_class,
)
from .class_bodies import ClassBodies
from .described import Described, DescribedMembers
from .included_members import IncludedMembers
from .inventory import Inventory
from .merging import over
from .parameters import is_open_ended

METACLASS = "__class__"  # a dunder of the metaclass is listed as `__class__.__len__`


class Inheritance:
    def __init__(
        self,
        inventory: Inventory,
        class_sources: ClassSources,
        bodies: ClassBodies,
        included: IncludedMembers,
    ) -> None:
        self._catalogue = inventory.catalogue
        self._class_sources = class_sources
        self._bodies = bodies
        self._included = included

    @per_class
    def listed(self, cls: type) -> DescribedMembers:
        """Those members that a reader of the bases' goldens would not already expect."""
        inherited: DescribedMembers = {}
        for base in reversed(self._class_sources.ancestors(cls)):
            if self._catalogue.has(base):
                inherited.update(self.listed(base))
        listed = {}
        for name, described in self._complete(cls).items():
            expected = inherited.get(name)
            if expected is described:  # most are, and comparing them in full is slow
                continue
            if expected is None:
                if _is_bookkeeping(described) or _is_standard_override(cls, described):
                    continue
            if expected is None or not described.is_like(expected):
                listed[name] = described
        return listed

    def _complete(self, cls: type) -> DescribedMembers:
        """All that the class and its instances have from this package."""
        own_bases = list(filter(self._catalogue.owns, reversed(mro(cls))))
        members = self._included.of(cls) | self._on_instances(own_bases) | self._on_class(own_bases)
        if inherits(cls, "typing", "Generic"):
            members.pop("__class_getitem__", None)  # it only adjusts what every generic class has
        for name, described in self._from_metaclass(type(cls)).items():
            members.setdefault(name, described)
        for name in abstract_names(cls):
            # Private, or left open by a foreign base: implementers must supply it all the same.
            if name not in members and name != "__hash__":
                members[name] = Described(Function(name, is_abstract=True))
        return members

    def _on_instances(self, farthest_first: list[type]) -> DescribedMembers:
        members: DescribedMembers = {}
        for base in farthest_first:
            for name, described in self._bodies.of(base).assigned.items():
                if name not in members or _is_annotated(described):
                    members[name] = described
        return members

    def _on_class(self, farthest_first: list[type]) -> DescribedMembers:
        members: DescribedMembers = {}
        for base in farthest_first:
            overriding, delegating = self._by_delegation(base)
            for name, described in overriding.items():
                members[name] = over(described, members.get(name))
            for name, described in delegating.items():
                members.setdefault(name, described)
                if described.member.deprecated:
                    members[name] = members[name].changed(deprecated=True)
        return members

    @per_class
    def _by_delegation(self, cls: type) -> tuple[DescribedMembers, DescribedMembers]:
        """What it defines: the members that replace a base's, and those that only call it."""
        overriding = {}
        delegating = {}
        for name, described in self._bodies.of(cls).defined.items():
            if _delegates(described):
                delegating[name] = described
            else:
                overriding[name] = described
        return overriding, delegating

    @per_class
    def _from_metaclass(self, metaclass: type) -> DescribedMembers:
        members: DescribedMembers = {}
        for base in filter(self._catalogue.owns, mro(metaclass)):
            for described in self._bodies.of(base).defined.values():
                if not _only_makes_objects(described):
                    on_class = _as_class_member(described)
                    members.setdefault(on_class.member.name, on_class)
        return members


def _is_bookkeeping(described: Described) -> bool:
    """An `__init_subclass__` that asks nothing of subclasses, and neither refuses nor warns."""
    member, definition = described.member, described.definition
    if member.name != "__init_subclass__" or not isinstance(member, Function) or member.deprecated:
        return False
    if defines_function(definition) and definition.binding.body.always_raises:
        return False
    return all(each.is_variadic for form in member.forms for each in form.parameters[1:])


def _is_standard_override(cls: type, described: Described) -> bool:
    """Such as a faster `__contains__` in a `Mapping`, which no caller can tell from the base's."""
    name = described.member.name
    if name not in WITH_ONE_SIGNATURE or not isinstance(described.member, Function):
        return False
    inherited = [class_dict(base).get(name) for base in mro(cls) if is_stdlib(module_of(base))]
    nearest = next(filter(None, inherited), None)
    return nearest is not None and not is_abstract(nearest) and not described.member.deprecated


def _is_annotated(described: Described) -> bool:
    return isinstance(described.member, Attribute) and described.member.annotation is not None


def _delegates(described: Described) -> bool:
    """Callers of an override that only passes its arguments on meet the base's signature."""
    member = described.member
    definition = described.definition
    if not defines_function(definition) or not definition.binding.body.delegates:
        return False
    if not isinstance(member, Function) or member.signature is None:
        return False
    plain = dataclasses.replace(member, forwarded=None, deprecated=False)
    return plain == Function(member.name, member.signature)  # no decorator has a say


def _only_makes_objects(described: Described) -> bool:
    """For a member of a metaclass: whether it leaves its classes' interface as it is."""
    member = described.member
    if member.name == "__call__":
        return not isinstance(member, Function) or is_open_ended(member.signature)
    return member.name in (*CONSTRUCTORS, "__init_subclass__")


def _as_class_member(described: Described) -> Described:
    """A member of a metaclass, as it appears on the classes."""
    member = described.member
    if member.name == "__getitem__":
        described = described.changed(name="__class_getitem__")
    elif member.name.startswith("__"):
        described = described.changed(name=f"{METACLASS}.{member.name}")
    if isinstance(member, Function) and member.method_kind == "instance":
        return described.changed(method_kind="class")
    return described
