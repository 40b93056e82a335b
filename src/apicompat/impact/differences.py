"""Which names of the library differ between its versions in a way that a caller could notice."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace

from apicompat.impact.library import Library
from apicompat.impact.references import abstract_members
from apicompat.model.api import ApiObject, Attribute, Class, Function, Member, Module, Signature
from apicompat.model.paths import name_of
from apicompat.model.trees import nodes_of
from apicompat.model.types import Named, Type
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.view import View, given_types

_RESTRICTING_OPTIONS = {"frozen", "slots"}


def changed_names(library: Library) -> set[str]:
    """The last part of the path of each changed module, and of each changed name in one."""
    names = set(map(name_of, library.replacements.renames.values()))
    for path, old in library.old.api.modules.items():
        new = library.new.api.modules.get(path)
        if new is None or path in library.unimportable or (new.deprecated and not old.deprecated):
            names.add(name_of(path))
        else:
            names.update(_changed_in_module(library, old, new))
    return names


def _changed_in_module(library: Library, old: Module, new: Module) -> Iterator[str]:
    yield from old.members.keys() ^ new.members.keys()
    yield from library.old.unexported(old) - library.new.unexported(new)
    for name in old.members.keys() & new.members.keys():
        before = old.members[name]
        after = new.members[name]
        is_marked_alike = (before.deprecated, before.unlisted) == (after.deprecated, after.unlisted)
        old_object = library.old.follow(old.path, before).object
        new_object = library.new.follow(new.path, after).object
        if not is_marked_alike or _differs(library, old_object, new_object):
            yield name


def changed_members(library: Library, old: Class) -> set[str] | None:
    """None if any name at all may now fail."""
    new = library.versions.successors.get(old.path)
    if new is None or _RESTRICTING_OPTIONS & (set(new.options) - set(old.options)):
        return None
    names = {*_changed_in_class(library, old, new), *_lost_with_foreign_bases(library, old, new)}
    return names - {"__init__", "__new__"}  # they count as a change of the class's name


def _changed_in_class(library: Library, old: Class, new: Class) -> Iterator[str]:
    had = library.old.members(old)
    has = library.new.members(new)
    yield from had.keys() - has.keys()
    for name, inherited in has.items():
        if name in had:
            old_object = library.old.follow(*had[name]).object
            new_object = library.new.follow(*inherited).object
            if _differs(library, old_object, new_object):
                yield name
        elif isinstance(inherited.member, Attribute) and inherited.member.read_only:
            yield name  # callers may have been assigning an attribute of that name


def _lost_with_foreign_bases(library: Library, old: Class, new: Class) -> Iterator[str]:
    for base in set(library.old.foreign_bases(old)) - set(new.bases):
        if foreign := library.old.foreign(base):
            yield from foreign.members


def _differs(library: Library, old: ApiObject, new: ApiObject) -> bool:
    """In a way that shows where it is named, as opposed to where a member of it is."""
    if isinstance(old, Module) and isinstance(new, Module):
        return old.path != new.path
    if isinstance(old, Class) and isinstance(new, Class):
        return _class_outline(library, library.old, old) != _class_outline(
            library, library.new, new
        )
    return old != new and _outline(library, old) != _outline(library, new)


def _class_outline(library: Library, view: View, cls: Class) -> object:
    constructors = [_outline(library, each.function) for each in constructors_of(view, cls)]
    return cls.path, cls.deprecated, constructors, abstract_members(view, cls)


def _outline(library: Library, member: ApiObject) -> object:
    """Without annotations, but for the classes that the member gives."""
    if isinstance(member, Function):
        forms = list(map(_without_annotations, member.forms))
        return replace(member, signature=None, overloads=()), forms, given_names(library, member)
    if isinstance(member, Attribute):
        return replace(member, annotation=None, value=None), given_names(library, member)
    return member


def _without_annotations(signature: Signature) -> object:
    return [(each.name, each.kind, each.default) for each in signature.parameters]


def given_names(library: Library, member: Member) -> set[str]:
    """The library's names in the type of what reading or calling the member gives."""
    names = {member.mtype or ""}
    for annotation in given_types(member):
        names |= _names_in(annotation)
    return set(filter(library.owns, names))


@functools.lru_cache(maxsize=65536)
def _names_in(annotation: Type) -> frozenset[str]:
    return frozenset(node.name for node in nodes_of(annotation) if isinstance(node, Named))
