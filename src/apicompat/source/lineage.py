"""The order in which a class's bases are searched, for any notion of a class."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

ClassT = TypeVar("ClassT")

EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")  # they have nothing that callers look up
_DEEPEST = 100
_MOST_ANCESTORS = 200


def lineage(
    cls: ClassT,
    bases_of: Callable[[ClassT], Iterable[ClassT | None]],
    identity: Callable[[ClassT], Hashable] = lambda cls: cls,
    *,
    shared_last: bool = True,
) -> list[ClassT | None]:
    """The class and then its ancestors, with None for each that `bases_of` can't see.

    An ancestor of several bases comes after them all, as in Python's order of lookup. Without
    `shared_last` it comes where it is first met.
    """
    known: dict[Hashable, list[ClassT | None]] = {}

    def without(some: list[ClassT | None], others: list[ClassT | None]) -> list[ClassT | None]:
        shared = {identity(each) for each in others if each is not None}
        return [each for each in some if each is None or identity(each) not in shared]

    def upwards(cls: ClassT | None, depth: int) -> list[ClassT | None]:
        if cls is None or depth > _DEEPEST:
            return [None]
        key = identity(cls)
        if key not in known:
            known[key] = [None]  # its base may seem to be itself
            classes: list[ClassT | None] = [cls]
            for base in bases_of(cls):
                above = upwards(base, depth + 1)
                if shared_last:
                    classes = without(classes, above) + above
                else:
                    classes += without(above, classes)
            known[key] = classes[:_MOST_ANCESTORS]
        return known[key]

    return upwards(cls, 0)
