"""What a caller's expression can stand for: the library's object, or the caller's own class."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import libcst as cst

from apicompat.impact.library import LibraryObject
from apicompat.model.api import Attribute, Class


@dataclass(frozen=True)
class OwnClass:
    """One of the caller's classes, an instance of it, or `super()` in it."""

    node: cst.ClassDef
    is_instance: bool = False
    is_super: bool = False


Meaning = LibraryObject | OwnClass | None  # None for whatever the file doesn't make plain


def is_class(meaning: Meaning) -> bool:
    if meaning is None or meaning.is_instance:
        return False
    return isinstance(meaning, OwnClass) or isinstance(meaning.old, Class)


def is_plain_object(meaning: Meaning) -> bool:
    """An instance or an attribute's value: what calls and operators reach by special methods."""
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Attribute):
        return True
    return meaning is not None and meaning.is_instance


def instance_of(cls: Meaning) -> Meaning:
    """None unless it is a class."""
    if not is_class(cls):
        return None
    return _recast(cls, is_instance=True)


def class_of(instance: Meaning) -> Meaning:
    return _recast(instance, is_instance=False)


def _recast(meaning: Meaning, *, is_instance: bool) -> Meaning:
    if isinstance(meaning, LibraryObject):
        return LibraryObject(meaning.path, meaning.old, meaning.new, is_instance=is_instance)
    if isinstance(meaning, OwnClass):
        return OwnClass(meaning.node, is_instance)
    return None


def agreed(meanings: Iterable[Meaning]) -> Meaning:
    """The one meaning that they all have, by whatever path each was reached."""
    distinct = {_identity(each): each for each in meanings}
    if len(distinct) != 1:
        return None
    return distinct.popitem()[1]


def _identity(meaning: Meaning) -> object:
    if isinstance(meaning, LibraryObject):
        return id(meaning.old), id(meaning.new), meaning.is_instance
    return meaning
