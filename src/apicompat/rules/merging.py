"""Telling each cause once: where it shows again, the first finding gains a path."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field

from apicompat.model.api import Class
from apicompat.model.findings import LEFT_OUT_OF_NEW_ALL, Finding
from apicompat.resolve.versions import Versions
from apicompat.rules.backstop import MOVED_NAME
from apicompat.rules.presence import NAME_ADDED

_MOST_RELATIVES = 200  # so that one change in thousands of unrelated classes isn't quadratic


@dataclass
class _Cause:
    finding: Finding
    cls: Class | None
    paths: set[str] = field(default_factory=set)


class Merger:
    def __init__(self) -> None:
        self._in_order: list[_Cause] = []
        self._by_key: dict[object, list[_Cause]] = {}

    def add(
        self,
        finding: Finding,
        key: object,
        cls: Class | None = None,
        is_related: Callable[[Class], bool] | None = None,
    ) -> None:
        """Findings of one rule, subject and key are one, unless they are in unrelated classes."""
        if finding.subject == MOVED_NAME or finding.subject.kind == LEFT_OUT_OF_NEW_ALL:
            key = cls = is_related = None
        earlier = self._by_key.setdefault((finding.rule, finding.subject, key), [])
        for cause in earlier[-_MOST_RELATIVES:]:
            if cause.cls is None or is_related is None or is_related(cause.cls):
                cause.paths.update([finding.path, *finding.also])
                return
        earlier.append(_Cause(finding, cls, set(finding.also)))
        self._in_order.append(earlier[-1])

    def findings(self) -> list[Finding]:
        merged = []
        for cause in self._in_order:
            also = tuple(sorted(cause.paths - {cause.finding.path}))
            merged.append(dataclasses.replace(cause.finding, also=also) if also else cause.finding)
        return merged


def add_from_module(merger: Merger, finding: Finding, versions: Versions) -> None:
    """The names of one object share its findings."""
    view = versions.new if finding.rule == NAME_ADDED.id else versions.old
    target = view.resolve(finding.path)
    merger.add(finding, target.path if target else finding.path)


def add_from_class(merger: Merger, finding: Finding, cls: Class, versions: Versions) -> None:
    member = finding.path.removeprefix(cls.path)

    def is_related(other: Class) -> bool:
        return other.path in cls.bases or _share_a_statement(versions, cls, other, member[1:])

    merger.add(finding, member, cls, is_related)


def _share_a_statement(versions: Versions, cls: Class, other: Class, name: str) -> bool:
    """As two classes with one private base do: for the member, or any member if that is gone."""
    locations = versions.new.api.hints.locations
    names = [name or "__init__"]
    if name in cls.members and f"{cls.path}.{name}" not in locations:
        names = list(cls.members)
    for each in names:
        location = locations.get(f"{cls.path}.{each}")
        if location and location == locations.get(f"{other.path}.{each}"):
            return True
    return False
