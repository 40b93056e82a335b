"""Format 1 saw neither deprecated parameters nor keywords that a body or a decorator serves.

Against a release in that format, they still show that an old call works.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from apicompat.model.api import Api, Function, Member, NamespaceT


def with_old_calls_served(new: Api, old: Api, full: Api) -> Api:
    """`new` is `full` as format 1 has it. Only functions with another signature gain anything."""
    if old.format != 1 or full.format == 1:
        return new
    modules = _namespaces(new.modules, old.modules, full.modules)
    classes = _namespaces(new.classes, old.classes, full.classes)
    return dataclasses.replace(new, modules=modules, classes=classes)


def _namespaces(
    new: Mapping[str, NamespaceT], old: Mapping[str, NamespaceT], full: Mapping[str, NamespaceT]
) -> dict[str, NamespaceT]:
    served = dict(new)
    for path in new.keys() & old.keys() & full.keys():
        if new[path] != old[path]:
            members = {
                name: _member(each, old[path].members.get(name), full[path].members.get(name))
                for name, each in new[path].members.items()
            }
            served[path] = dataclasses.replace(new[path], members=members)
    return served


def _member(new: Member, old: Member | None, full: Member | None) -> Member:
    if not (isinstance(new, Function) and isinstance(old, Function) and isinstance(full, Function)):
        return new
    if old.signature is None or new.signature is None or old.signature == new.signature:
        return new
    had = {each.name for each in old.signature.parameters if not each.is_variadic}
    kept = [each for each in full.forwarded or () if each.name in had]
    starred = [each for each in new.signature.parameters if each.is_variadic]
    forwarded = (*kept, *starred) if kept else None
    return dataclasses.replace(new, forwarded=forwarded, deprecated_args=full.deprecated_args)
