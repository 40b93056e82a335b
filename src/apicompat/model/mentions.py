"""The types that members mention: finding them, and putting others in their place."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from .api import Attribute, Class, Member, Namespace, Signature
from .trees import Tree, nodes_of
from .types import Named

PartT = TypeVar("PartT")
_FIELDS_WITH_TYPES = frozenset(
    "aliased_type annotation extra_items other_definitions overloads parameters returns signature "
    "type_parameter type_parameters".split()
)


class Mention(NamedTuple):
    name: str  # of a class, or of anything else that a type names
    parameter: str | None  # None in the type of a result or an attribute


@functools.cache
def names_in(annotation: Tree) -> tuple[str, ...]:
    return tuple(node.name for node in nodes_of(annotation) if isinstance(node, Named))


def mentions_by(namespace: Namespace) -> Iterator[tuple[str, Mention]]:
    """Each with the name of the member that makes it, or `__class__` for a class's own."""
    for name, member in namespace.members.items():
        for mention in mentions_in(member):
            yield name, mention
    if isinstance(namespace, Class):
        for tree in filter(None, (*namespace.type_parameters, namespace.extra_items)):
            for mention in _mentions(tree, None):
                yield "__class__", mention


def mentions_in(member: Member) -> list[Mention]:
    """Results first."""
    mentions: list[Mention] = []
    for each in (member, *member.other_definitions):
        if isinstance(each, Attribute):
            for tree in filter(None, (each.annotation, each.aliased_type, each.type_parameter)):
                mentions += _mentions(tree, None)
        else:
            for form in each.forms:
                mentions += _in_signature(form)
    return mentions


def _in_signature(signature: Signature) -> list[Mention]:
    mentions = [*_mentions(signature.returns, None)] if signature.returns else []
    for parameter in signature.parameters:
        if parameter.annotation is not None:
            mentions += _mentions(parameter.annotation, parameter.name)
    for variable in signature.type_parameters:
        mentions += _mentions(variable, None)
    return mentions


@functools.cache
def _mentions(tree: Tree, parameter: str | None) -> tuple[Mention, ...]:
    return tuple(Mention(name, parameter) for name in names_in(tree))


def with_types(part: PartT, change: Callable[[Any], Tree]) -> PartT:
    """A copy of a member, or of a class less its members, with `change` made to each whole type."""
    changed: Any
    if isinstance(part, Tree):
        changed = change(part)
    elif isinstance(part, tuple):
        changed = tuple(with_types(each, change) for each in part)
    elif dataclasses.is_dataclass(part) and not isinstance(part, type):
        names = _FIELDS_WITH_TYPES.intersection(part.__dataclass_fields__)
        fields = {name: with_types(getattr(part, name), change) for name in names}
        changed = dataclasses.replace(part, **fields)
    else:
        return part
    result: PartT = changed
    return result
