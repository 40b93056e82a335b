"""What the parts of this package hand back."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any, NamedTuple

from ...model.api import Api, Hints, Member
from ...source.scopes import AnyDefinition

if TYPE_CHECKING:
    from ...model.docstrings import Docstrings


class Described(NamedTuple):
    """A member, with what it was made from. Its location and its docstring come from those."""

    member: Member
    value: Any = None
    definition: AnyDefinition | None = None
    has_written_signature: bool = False  # rather than one that only the live object gives

    def is_like(self, other: Described) -> bool:
        """A signature that no source shows has no types, so it may only look like a written one."""
        if self.has_written_signature != other.has_written_signature:
            return False
        return self.member == other.member

    def changed(self, **fields: Any) -> Described:
        """With other values for some of the member's fields."""
        return self._replace(member=dataclasses.replace(self.member, **fields))


DescribedMembers = dict[str, Described]


class Description(NamedTuple):
    """All that the probe tells of a package."""

    api: Api
    hints: Hints  # apart from the API, because they change whenever a line moves
    docstrings: Docstrings | None = None  # if the request asks for them
