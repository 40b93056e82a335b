"""Which class derives from which."""

from __future__ import annotations

from apicompat.model.api import Class
from apicompat.resolve import stdlib
from apicompat.resolve.answers import Answer, some
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View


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
    return [each for each in (*cls.bases, *cls.passes_for) if each != "object"]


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


def third_party_bases(view: View, cls: Class) -> list[str]:
    return [base for base in view.foreign_bases(cls) if stdlib.find(base) is None]
