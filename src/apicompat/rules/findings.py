"""Collecting findings so that each cause is told once."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from apicompat.model.api import Class
from apicompat.model.findings import Finding, Subject, rank, worst_first
from apicompat.resolve.versions import Versions
from apicompat.rules.rule import Change

_MOST_RELATIVES = 200


class Found(NamedTuple):
    path: str
    change: Change
    old: str | None = None
    new: str | None = None


class Findings:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._found: list[tuple[Found, list[str]]] = []
        self._causes: dict[object, list[tuple[list[str], Class | None]]] = {}

    def add(self, found: Found, cause: object = None, cls: Class | None = None) -> None:
        """A cause that was already met, in a related class if in any, only gains a path."""
        earlier = self._causes.setdefault(cause, []) if cause else []
        for also, other in earlier[-_MOST_RELATIVES:]:
            if (
                cls is None
                or other is None
                or self._are_related(cls, other, found.path[len(cls.path) + 1 :])
            ):
                also.append(found.path)
                return
        self._found.append((found, []))
        earlier.append((self._found[-1][1], cls))

    def add_in_class(self, found: Found, cls: Class) -> None:
        signatures = (found.old, found.new) if self._versions.old.flat else None
        cause = (
            found.change.rule,
            found.path.removeprefix(cls.path),
            found.change.message,
            signatures,
        )
        self.add(found, cause, cls)

    def _are_related(self, cls: Class, other: Class, name: str) -> bool:
        if other.path in cls.bases:
            return True
        if self._versions.old.flat:  # the base that changed may have no golden
            return not set(cls.passes_for).isdisjoint(other.passes_for)
        # From one private base: the member, or any member if that is gone, is one statement.
        places = self._versions.new.api.hints.locations
        if not places:
            return False
        is_gone = name in cls.members and f"{cls.path}.{name}" not in places
        return any(
            places[f"{cls.path}.{each}"] == places.get(f"{other.path}.{each}")
            for each in (cls.members if is_gone else [name or "__init__"])
            if f"{cls.path}.{each}" in places
        )

    def all(self) -> list[Finding]:
        """Worst first, each with the nearest place in the new source."""
        findings = []
        for (path, change, old, new), also in self._found:
            others = tuple(sorted(set(also) - {path}))
            finding = Finding(
                change.rule.id,
                change.rule.severity,
                path,
                change.message,
                old,
                new,
                change.example,
                also=others,
                subject=Subject(new=change.message.partition("; renamed to ")[0]),
            )
            if place := self._place(path, is_call=bool(old and old[0] in "([")):
                finding = dataclasses.replace(finding, file=place[0], line=place[1])
            findings.append(finding)
        return worst_first(findings)

    def _place(self, path: str, *, is_call: bool) -> tuple[str, int] | None:
        view = self._versions.new
        places = view.api.hints.locations
        while places and path:
            target = view.resolve(path)
            there = target.path if target else path
            constructors = (f"{there}.__init__", f"{there}.__new__") if is_call else ()
            for key in (*constructors, path, there, f"module {there}"):
                if key in places:
                    return places[key]
            path, is_call = path.rpartition(".")[0], False
        return None


def one_per_field(found: list[Found]) -> Iterator[Found]:
    """A field is an attribute and a parameter at once: keep the worse finding, and any example."""
    groups: dict[object, list[Found]] = {}
    for index, each in enumerate(found):
        groups.setdefault(each.change.about or index, []).append(each)
    for group in groups.values():
        worst = min(group, key=lambda each: rank(each.change.rule.severity))
        example = next(filter(None, (each.change.example for each in group)), None)
        yield worst._replace(change=worst.change._replace(example=example))
