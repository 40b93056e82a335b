"""A member with what it was made from, and the merging of its forms under several conditions."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...model.api import Class, Member, merged_member, when_defined
from ...model.conditions import ALWAYS, Condition
from ...source.bodies import PLAIN_BODY, Body
from ...source.scopes import AnyDefinition


class Described(NamedTuple):
    """A member, with what it was made from. Its location and its docstring come from those."""

    member: Member
    value: Any = None
    definition: AnyDefinition | None = None
    has_written_signature: bool = False  # rather than one that only the live object gives
    body: Body = PLAIN_BODY  # of a function
    is_restated: bool = False  # format 2 has it in another way

    def is_like(self, other: Described) -> bool:
        """A signature that no source shows has no types, so it may only look like a written one."""
        if self.has_written_signature != other.has_written_signature:
            return False
        return self.member == other.member

    def changed(self, **fields: Any) -> Described:
        """With other values for some of the member's fields."""
        return self._replace(member=dataclasses.replace(self.member, **fields))


DescribedMembers = dict[str, Described]


def merged(variants: Sequence[tuple[Condition, Described]]) -> Described:
    """Its place in the source is that of the first."""
    member = merged_member((when, described.member) for when, described in variants)
    return variants[0][1]._replace(member=member)


def over(override: Described, inherited: Described | None) -> Described:
    """Where the override doesn't exist, the class has what it inherits."""
    if override.member.when is None or inherited is None:
        return override
    return merged([(ALWAYS, override), (~when_defined(override.member), inherited)])


def merged_class(classes: Sequence[tuple[Condition, Class]]) -> Class:
    """It has the bases of all of them, and the options that they share."""
    (_, first), *others = classes
    if not others:
        return first
    members = {}
    for name in sorted({name for _, cls in classes for name in cls.members}):
        having = [(when, cls.members[name]) for when, cls in classes if name in cls.members]
        if len(having) == len(classes) and len({member for _, member in having}) == 1:
            members[name] = having[0][1]
        else:
            members[name] = merged_member(having)
    return dataclasses.replace(
        first,
        members=members,
        bases=_all_bases([cls for _, cls in classes]),
        options=tuple(
            each for each in first.options if all(each in cls.options for _, cls in others)
        ),
        unverified=any(cls.unverified for _, cls in classes),
    )


def _all_bases(classes: Sequence[Class]) -> tuple[str, ...]:
    """Each at its last place, so that a shared ancestor stays behind those that derive from it."""
    backwards = [base for cls in reversed(classes) for base in reversed(cls.bases)]
    return tuple(reversed(dict.fromkeys(backwards)))
