"""The Pythons that a distribution's `requires-python` allows."""

from __future__ import annotations

import functools

from apicompat.model.api import Api
from apicompat.model.conditions import ALWAYS, Condition
from apicompat.model.hosts import MINOR_VERSIONS
from apicompat.model.parsing import parse_condition

Version = tuple[int, int, int]

_VERSIONS = [(2, 7, 18), *((3, minor, micro) for minor in range(30) for micro in range(26))]


@functools.cache
def pythons_of(requires_python: str) -> frozenset[Version]:
    """All of them, for text that installers would ignore too."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        bounds = SpecifierSet(requires_python)
    except InvalidSpecifier:
        return frozenset(_VERSIONS)
    return frozenset(each for each in _VERSIONS if ".".join(map(str, each)) in bounds)


def supported_by(api: Api) -> Condition:
    """The hosts that it is meant for. A ceiling is usually lifted later, and so doesn't count."""
    floors = [
        min(pythons_of(each.requires_python), default=(3, 0, 0))
        for each in api.distributions.values()
    ]
    major, minor, _ = min(floors, default=(3, 0, 0))
    if major < 3 or minor <= MINOR_VERSIONS.start:
        return ALWAYS
    return parse_condition(f"sys.version_info >= (3, {minor})")
