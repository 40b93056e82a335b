"""What a rule is given: one object in both versions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from apicompat.model.api import Class
from apicompat.model.conditions import ALWAYS, Condition
from apicompat.model.findings import Finding
from apicompat.resolve.binding import Parameters
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.versions import Versions

T = TypeVar("T", covariant=True)
U = TypeVar("U")


@dataclass(frozen=True)
class Comparison:
    """What all the pairs of two APIs share."""

    versions: Versions
    compare_parameters: Callable[[Pair[Parameters]], Iterator[Finding]]
    # Two classes or two modules, for when an alias moves from one to the other.
    compare_namespaces: Callable[[Pair[Any]], Iterator[Finding]]
    followed: set[tuple[str, str]] = field(default_factory=set)  # aliases' old and new targets


@dataclass(frozen=True)
class Setting:
    """Where a pair stands."""

    path: str  # at which users meet it, and findings are reported
    types: TypeJudge
    old_class: Class | None = None  # for a class's member
    new_class: Class | None = None
    is_constructor: bool = False
    receiver: str | None = None  # what an example of a call passes first
    when: Condition = ALWAYS  # the hosts on which the old object gives way to the new


@dataclass(frozen=True)
class Pair(Generic[T]):
    old: T
    new: T
    setting: Setting
    comparison: Comparison
    claimed: set[str] = field(default_factory=set)
    excuses: list[str] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.setting.path

    @property
    def versions(self) -> Versions:
        return self.comparison.versions

    def claim(self, *fields: str) -> None:
        """These fields are judged: by a finding, or by handing their parts to other rules."""
        self.claimed.update(fields)

    def excuse(self, reason: str, *fields: str) -> None:
        """These fields differ harmlessly. The reason is shown if nothing else has changed."""
        self.claimed.update(fields)
        self.excuses.append(reason)

    def part(self, old: U, new: U, setting: Setting | None = None) -> Pair[U]:
        """A part of this object, such as a parameter, which has claims of its own."""
        return Pair(old, new, setting or self.setting, self.comparison, excuses=self.excuses)

    def other(self, old: U, new: U, setting: Setting | None = None) -> Pair[U]:
        """Another object, such as a member."""
        return Pair(old, new, setting or self.setting, self.comparison)
