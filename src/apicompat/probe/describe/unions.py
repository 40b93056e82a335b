"""One order for a union's members, whatever order the source has them in."""

from __future__ import annotations

from ...model.types import NONE_TYPE, LiteralType, Named, Type, union_of
from .type_variables import keys_in, substituted

_BLANK = Named("")


def sorted_union(alternatives: list[Type]) -> Type:
    """Without repeats, the literals together, and `None` last."""
    if len(alternatives) == 1:
        return alternatives[0]
    literals: list[LiteralType] = []
    members: list[Type] = []
    for alternative in dict.fromkeys(alternatives):
        if isinstance(alternative, LiteralType):
            literals.append(alternative)
        else:
            members.append(alternative)
    if literals:
        members.append(union_of(sorted(literals, key=lambda literal: str(literal.value))))
    return union_of(sorted(members, key=_order))


def _order(member: Type) -> tuple[bool, str]:
    """Type variables have no say, since their numbers follow from this order."""
    blanks = dict.fromkeys(keys_in(member), _BLANK)
    return member == NONE_TYPE, str(substituted(member, blanks))
