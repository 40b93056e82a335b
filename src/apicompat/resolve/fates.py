"""What has become of a member that a class no longer lists."""

from __future__ import annotations

from typing import Literal, NamedTuple

from apicompat.model.api import Attribute, Class, Function, Member
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View


class Fate(NamedTuple):
    kind: Literal[
        "removed",
        "no_longer_a_duty",  # it was listed only as something that subclasses must define
        "standard",  # every class, or every generic one, has it
        "inherited",  # from `base`
        "perhaps_inherited",  # `base` can't be seen
        "perhaps_served",  # by a new `__getattr__`
        "perhaps_unused",  # it is a `__getattr__`, and goldens don't show what it served
    ]
    base: str | None = None


def fate_of(versions: Versions, old: Class, new: Class, member: Member) -> Fate:
    name = member.name
    if member.is_abstract and isinstance(member, Function) and not member.forms:
        return Fate("no_longer_a_duty")
    if name in ("__setattr__", "__delattr__") or (
        name == "__class_getitem__" and new.type_parameters
    ):
        return Fate("standard")
    if name == "__init_subclass__" and not _takes_keywords(member):
        return Fate("standard")
    if fate := _from_foreign_base(versions.new, new, member):
        return fate
    if name == "__getattr__":
        return Fate("perhaps_unused")
    if not name.startswith("_") and _gained_getattr(versions, old, new):
        return Fate("perhaps_served")
    return Fate("removed")


def _takes_keywords(hook: Member) -> bool:
    forms = hook.forms if isinstance(hook, Function) else ()
    return any(each.is_keyword for form in forms for each in form.parameters[1:])


def _from_foreign_base(view: View, cls: Class, member: Member) -> Fate | None:
    is_data = isinstance(member, Attribute) and member.kind in ("key", "field", "enum_member")
    if is_data or member.name in cls.members:  # the latter has switched it off
        return None
    unseen = []
    for base in view.foreign_bases(cls):
        foreign = view.foreign(base)
        if foreign is None:
            unseen.append(base)
        elif member.name in foreign.members:
            return Fate("inherited", base)
    return Fate("perhaps_inherited", unseen[0]) if unseen else None


def _gained_getattr(versions: Versions, old: Class, new: Class) -> bool:
    had_one = "__getattr__" in versions.old.members(old)
    return not had_one and "__getattr__" in versions.new.members(new)
