"""Which format of the goldens first recorded each fact.

To older goldens a newer fact is unknown, not changed. So before two APIs are compared, both lose
the facts that the older one's format lacks.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from .trees import Tree

T = TypeVar("T")

# Every field of a module, a class, a distribution and their parts is annotated with one of these.
Format1 = Annotated[T, 1]
Format2 = Annotated[T, 2]
Format3 = Annotated[T, 3]  # a format exists as soon as a field has it


def first_format(field: dataclasses.Field[Any]) -> int:
    return int(get_args(field.type)[1])


def value_type(field: dataclasses.Field[Any]) -> object:
    return get_args(field.type)[0]


def newest_format(*classes: type) -> int:
    return max(first_format(field) for cls in classes for field in dataclasses.fields(cls))


def are_alike(format: int, other: int) -> bool:
    """Whether two formats differ in nothing but their fields.

    Format 1 also described some things otherwise, such as a definition under an `if`.
    """
    return (format == 1) == (other == 1)


def as_recorded(part: Any, format: int) -> Any:
    """A copy of a model object, with the default in each field that the format doesn't have.

    An object of which the format has no field at all is left out of what holds it.
    """
    if isinstance(part, tuple):
        return tuple(as_recorded(each, format) for each in part if _is_known(each, format))
    if isinstance(part, Mapping):
        known = {name: each for name, each in part.items() if _is_known(each, format)}
        return {name: as_recorded(each, format) for name, each in known.items()}
    cls: type = type(part)
    names = _known_fields(cls, format)
    if names is None:
        return part
    return cls(**{name: as_recorded(getattr(part, name), format) for name in names})


def _is_known(part: object, format: int) -> bool:
    cls: type = type(part)
    return _known_fields(cls, format) != []


@functools.cache
def _known_fields(cls: type, format: int) -> list[str] | None:
    """None for a class whose objects are recorded whole or not at all."""
    if issubclass(cls, Tree) or not dataclasses.is_dataclass(cls):
        return None
    return [field.name for field in dataclasses.fields(cls) if first_format(field) <= format]
