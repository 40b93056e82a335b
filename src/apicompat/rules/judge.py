"""The way in to the rules."""

from __future__ import annotations

from apicompat.errors import ApicompatError
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.rules import flattened
from apicompat.rules.comparison import Comparison
from apicompat.rules.members import DETAIL_CHANGED


def compare(old: Api, new: Api) -> list[Finding]:
    """Every difference between two APIs, worst first. Empty only if they are equal."""
    if old.dialect != new.dialect:
        raise ApicompatError(
            f"can't compare an API in the {old.dialect} dialect with one in the {new.dialect} "
            "dialect"
        )
    sides = flattened.comparable(old, new) if old.dialect == "tensorflow" else (old, new)
    return Comparison(*sides).run() or _respellings(old, new)


def _respellings(old: Api, new: Api) -> list[Finding]:
    before, after = (
        {(type(each), each.path): each for each in api.namespaces()} for api in (old, new)
    )
    paths = sorted(
        {key[1] for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    )
    if not paths:
        return []
    message = "the golden is written differently, though callers get what they got"
    return [
        Finding(
            DETAIL_CHANGED.id, DETAIL_CHANGED.severity, paths[0], message, also=tuple(paths[1:])
        )
    ]
