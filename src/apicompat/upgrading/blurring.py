"""Telling that two members differ only in how each format names a class that isn't exported."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from apicompat.model.api import Attribute, Class, Function, Member, Signature
from apicompat.model.formats import as_recorded
from apicompat.model.mentions import with_types
from apicompat.model.paths import name_of
from apicompat.model.trees import Tree, transformed
from apicompat.model.types import (
    ANY,
    Named,
    PrivateClass,
    Union,
    Variable,
    sorted_union,
    without_covered,
)
from apicompat.model.values import Reference

_LONGEST_ALIAS = 4000


def as_format1_names(member: Member, unexported: Mapping[str, Class]) -> Member:
    """Format 1 gave such a class its bare name, or none if that was private."""

    def rename(node: Tree) -> Tree:
        if isinstance(node, Named) and node.name in unexported:
            return _bare(node)
        return sorted_union(node.members) if isinstance(node, Union) else node

    return with_types(member, lambda tree: transformed(tree, rename))


def are_alike(older: Member, newer: Member) -> bool:
    if older == newer or _blurred(older) == _blurred(as_recorded(newer, 1)):
        return True
    # Format 1 put `_Private` for a very long alias.
    newer = as_recorded(newer, 1)
    is_untyped_alike = with_types(older, lambda tree: ANY) == with_types(newer, lambda tree: ANY)
    return is_untyped_alike and all(map(_may_stand_for, _types_in(older), _types_in(newer)))


def _may_stand_for(older: Tree, newer: Tree) -> bool:
    is_long = len(str(newer)) > _LONGEST_ALIAS or "... #" in str(newer)
    return _blurred(older) == _blurred(newer) or (is_long and "_Private" in str(older))


def _types_in(member: Member) -> list[Tree]:
    types: list[Tree] = []

    def note(tree: Tree) -> Tree:
        types.append(tree)
        return tree

    with_types(member, note)
    return types


def _blurred(part: Any) -> Any:
    if isinstance(part, Tree):
        return transformed(part, _blurred_node)
    if isinstance(part, tuple):
        return tuple(map(_blurred, part))
    if not dataclasses.is_dataclass(part):
        return part
    fields = {field.name: _blurred(getattr(part, field.name)) for field in dataclasses.fields(part)}
    if isinstance(part, Signature):  # format 1 didn't see those that only a private class takes
        del fields["type_parameters"]
    if isinstance(part, Attribute | Function) and part.mtype:
        fields["mtype"] = name_of(part.mtype)
    return fields


def _blurred_node(node: Tree) -> Tree:
    match node:
        case Named():
            return _bare(node)
        case PrivateClass():
            return PrivateClass()
        case Reference(path) if not path.startswith("_private."):
            return Reference(name_of(path))
        case Variable():
            return Variable(1)
        case Union(members):
            return sorted_union(without_covered(members))
    return node


def _bare(named: Named) -> Named | PrivateClass:
    name = name_of(named.name)
    return PrivateClass() if name.startswith("_") else Named(name, named.arguments)
