"""An API of format 2 as format 1 would have recorded it."""

from __future__ import annotations

from apicompat.model.api import Api, in_format
from apicompat.upgrading.additions import without_additions


def as_format1(newer: Api, older: Api) -> Api:
    """`older` is the API of format 1 that it is going to be compared with."""
    return in_format(without_additions(newer, older), 1)
