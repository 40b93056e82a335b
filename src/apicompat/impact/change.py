"""A rule firing on one use."""

from __future__ import annotations

from typing import NamedTuple

from apicompat.model.findings import Rule


class Change(NamedTuple):
    rule: Rule
    message: str
