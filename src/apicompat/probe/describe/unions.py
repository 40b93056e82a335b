"""One order for a union's members, whatever order the source has them in."""

from __future__ import annotations

from ...model import types
from ...model.types import Named, Type
from .type_variables import keys_in, substituted

_BLANK = Named("")


def sorted_union(alternatives: list[Type]) -> Type:
    if len(alternatives) == 1:
        return alternatives[0]
    return types.sorted_union(alternatives, _order)


def _order(member: Type) -> str:
    """Type variables have no say, since their numbers follow from this order."""
    return str(substituted(member, dict.fromkeys(keys_in(member), _BLANK)))
