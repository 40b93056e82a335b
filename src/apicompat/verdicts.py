"""The way in to the rules, for two APIs of any dialect and format."""

from __future__ import annotations

from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.rules import judge


def compare(old: Api, new: Api) -> list[Finding]:
    """Every difference between two APIs, worst first. Empty only if they are equal."""
    return judge.compare(old, new)
