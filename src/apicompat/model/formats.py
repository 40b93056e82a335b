"""Which format of the goldens first recorded each fact.

To older goldens a newer fact is unknown, not changed. So before two APIs are compared, both lose
the facts that the older one's format lacks.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from .trees import Tree

T = TypeVar("T")

# Every field of a module, a class and their parts is annotated with one of these.
Format1 = Annotated[T, 1]
Format2 = Annotated[T, 2]


def first_format(field: dataclasses.Field[Any]) -> int:
    return int(get_args(field.type)[1])


def value_type(field: dataclasses.Field[Any]) -> object:
    return get_args(field.type)[0]


def newest_format(*classes: type) -> int:
    return max(first_format(field) for cls in classes for field in dataclasses.fields(cls))


def as_recorded(part: Any, format: int) -> Any:
    """A copy of a model object, with the default in each field that the format doesn't have."""
    if isinstance(part, tuple):
        return tuple(as_recorded(each, format) for each in part)
    if isinstance(part, Mapping):
        return {name: as_recorded(each, format) for name, each in part.items()}
    cls = type(part)
    if isinstance(part, Tree) or not dataclasses.is_dataclass(cls):
        return part
    known = {}
    for field in dataclasses.fields(cls):
        if first_format(field) <= format:
            known[field.name] = as_recorded(getattr(part, field.name), format)
    return cls(**known)
