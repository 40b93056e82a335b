"""What a caller's expression can stand for, and what several meanings agree on."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from apicompat.impact.library import Library, LibraryObject
from apicompat.model.api import Attribute, Class, Module
from apicompat.source.syntax import FunctionNode


@dataclass(frozen=True)
class OwnModule:
    stem: Path


@dataclass(frozen=True)
class OwnClass:
    """One of the caller's classes, an instance of it, or `super()` in it."""

    node: ast.ClassDef
    is_instance: bool = False
    is_super: bool = False


@dataclass(frozen=True)
class OwnFunction:
    node: FunctionNode


@dataclass(frozen=True)
class Container:
    """A list, a dict, an iterator or the like."""

    element: Meaning  # what a loop gives
    item: Meaning  # what a subscript gives
    is_mapping: bool = False


@dataclass(frozen=True)
class Row:
    """A tuple whose places hold different things."""

    places: tuple[Meaning, ...]


# None stands for whatever the code doesn't make plain.
Meaning = LibraryObject | OwnModule | OwnClass | OwnFunction | Container | Row | None
Ancestor = ast.ClassDef | LibraryObject


def sequence_of(element: Meaning) -> Container | None:
    if element is None:
        return None
    return Container(element, element)


def mapping_of(key: Meaning, value: Meaning) -> Container | None:
    if key is None and value is None:
        return None
    return Container(key, value, is_mapping=True)


def row_of(places: Iterable[Meaning]) -> Row | None:
    row = Row(tuple(places))
    if not any(row.places):
        return None
    return row


def result_of_method(container: Container, method: str) -> Meaning:
    if method in ("get", "pop", "popleft", "setdefault"):
        return container.item
    if method == "copy":
        return container
    if not container.is_mapping:
        return None
    if method == "keys":
        return sequence_of(container.element)
    if method == "values":
        return sequence_of(container.item)
    if method == "items":
        return sequence_of(Row((container.element, container.item)))
    return None


def is_instance(meaning: Meaning) -> bool:
    return isinstance(meaning, LibraryObject | OwnClass) and meaning.is_instance


def is_class(meaning: Meaning) -> bool:
    if isinstance(meaning, LibraryObject):
        return isinstance(meaning.old, Class) and not meaning.is_instance
    return isinstance(meaning, OwnClass) and not meaning.is_instance


def is_plain_object(meaning: Meaning) -> bool:
    """An instance or an attribute's value: what calls and operators reach by special methods."""
    if isinstance(meaning, LibraryObject) and isinstance(meaning.old, Attribute):
        return True
    return is_instance(meaning)


def instance_of(cls: Meaning) -> Meaning:
    """None unless it is a class."""
    if not is_class(cls):
        return None
    return _recast(cls, is_instance=True)


def class_of(instance: Meaning) -> Meaning:
    """None unless it is an instance."""
    if not is_instance(instance):
        return None
    return _recast(instance, is_instance=False)


def _recast(meaning: Meaning, *, is_instance: bool) -> Meaning:
    if isinstance(meaning, OwnClass):
        return OwnClass(meaning.node, is_instance)
    assert isinstance(meaning, LibraryObject)
    return LibraryObject(meaning.path, meaning.old, meaning.new, is_instance=is_instance)


def agreed(meanings: Iterable[Meaning]) -> Meaning:
    """The one meaning that they all have, by whatever path each was reached."""
    distinct = {_identity(each): each for each in meanings}
    if len(distinct) != 1:
        return None
    return distinct.popitem()[1]


def one_of(library: Library, meanings: Iterable[Meaning]) -> Meaning:
    """Like `agreed`, but instances of several of the library's classes agree on their base."""
    choices = list(meanings)
    if meaning := agreed(choices):
        return meaning
    instances = [each for each in choices if isinstance(each, LibraryObject) and each.is_instance]
    if not instances or len(instances) < len(choices):
        return None
    return library.common_base(instances)


def _identity(meaning: Meaning) -> object:
    match meaning:
        case LibraryObject(old=Module(path)):
            return path
        case LibraryObject():
            return id(meaning.old), id(meaning.new), meaning.is_instance, meaning.type_arguments
        case Container(element, item, is_mapping):
            return _identity(element), _identity(item), is_mapping
        case Row(places):
            return Row, *map(_identity, places)
    return meaning
