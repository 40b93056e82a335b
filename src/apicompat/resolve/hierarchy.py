"""Which class derives from which, and what a class has lost or gained by inheritance."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from apicompat.model.api import Attribute, Class, Function, Member
from apicompat.resolve import stdlib
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View

Answer = bool | None  # None is "can't tell"

_NO_ANCESTORS = ("object", "<untold>")  # format 2 has the latter for a base that a call makes


def every(answers: Iterable[Answer]) -> Answer:
    given = set(answers)
    if False in given:
        return False
    return None if None in given else True


def some(answers: Iterable[Answer]) -> Answer:
    given = set(answers)
    if True in given:
        return True
    return None if None in given else False


def is_subclass(view: View, name: str, base: str) -> Answer:
    """None if it depends on a class that can't be seen from here."""
    if base in (name, "object"):
        return True
    if name in view.api.classes:
        return _own_class_is_subclass(view, view.api.classes[name], base)
    if base in view.api.classes:
        return False
    if (answer := stdlib.is_subclass(name, base)) is not None:
        return answer
    if known := view.api.hints.foreign.get(name):
        return any(each == base or stdlib.is_subclass(each, base) for each in known.ancestors)
    return False if stdlib.find(name) else None


def _own_class_is_subclass(view: View, cls: Class, base: str) -> Answer:
    ancestors = ancestors_of(cls)
    if base in ancestors or _has_the_methods_of(view, cls, base):
        return True
    if cls.path in view.api.hints.partial_ancestry:
        return None
    foreign = [each for each in ancestors if each not in view.api.classes]
    return some(is_subclass(view, each, base) for each in foreign)


def _has_the_methods_of(view: View, cls: Class, base: str) -> bool:
    """`Sized`, `Iterable` and their kind ask for nothing else."""
    abstract = stdlib.find(base)
    if abstract is None or not abstract.recognised_by:
        return False
    names = set(view.members(cls))
    if "unhashable" not in cls.options:
        names.add("__hash__")
    return abstract.recognised_by <= names


def ancestors_of(cls: Class) -> list[str]:
    """All that `issubclass` says yes to, as far as the golden lists them."""
    return [each for each in (*cls.bases, *cls.passes_for) if each not in _NO_ANCESTORS]


def lost_bases(versions: Versions, old: Class, new: Class) -> dict[str, Answer]:
    """Old ancestors that still exist and that the class has lost (False) or may have (None)."""
    if old.form == new.form == "typeddict":
        return {}  # at run time each is a plain dict
    lost: dict[str, Answer] = {}
    for base in ancestors_of(old):
        if base in versions.old.api.classes and base not in versions.successors:
            continue  # its own removal is the finding
        answer = is_subclass(versions.new, new.path, versions.path_now(base))
        if not answer:
            lost[base] = answer
    return lost


def gained_bases(versions: Versions, old: Class, new: Class) -> list[str]:
    had = set(map(versions.path_now, ancestors_of(old)))
    return [base for base in ancestors_of(new) if base not in had]


def kept_third_party_bases(versions: Versions, old: Class, new: Class) -> list[str]:
    """Its bases from dependencies, which may have changed. Empty unless both have the same."""
    before, after = (
        [base for base in view.foreign_bases(cls) if stdlib.find(base) is None]
        for view, cls in ((versions.old, old), (versions.new, new))
    )
    return after if before == after else []


class Fate(NamedTuple):
    """What has become of a member that a class no longer lists."""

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
    if name in new.served_names or (name[0] != "_" and _gained_getattr(versions, old, new)):
        return Fate("perhaps_served")
    return Fate("removed")


def _takes_keywords(hook: Member) -> bool:
    forms = hook.forms if isinstance(hook, Function) else ()
    return any(each.is_keyword for form in forms for each in form.parameters[1:])


def _from_foreign_base(view: View, cls: Class, member: Member) -> Fate | None:
    is_data = isinstance(member, Attribute) and member.kind in ("key", "field", "enum_member")
    is_listed = member.name in cls.members and member.name not in cls.implemented_members
    if is_data or is_listed or member.name in cls.refused_methods:  # the latter switch it off
        return None
    if base := view.foreign_owner(cls, member.name):
        return Fate("inherited", base)
    unseen = [base for base in view.foreign_bases(cls) if view.foreign(base) is None]
    return Fate("perhaps_inherited", unseen[0]) if unseen else None


def _gained_getattr(versions: Versions, old: Class, new: Class) -> bool:
    had_one = "__getattr__" in versions.old.members(old)
    return not had_one and "__getattr__" in versions.new.members(new)
