"""What a check is given, one object in both versions, and the backstop behind the checks.

Whatever the checks leave unclaimed is a warning. So a fact that is new to the model is guarded from
the day that it is recorded, and a check that misses a case errs towards a warning.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Generic, TypeVar

from apicompat.model.api import Class
from apicompat.model.conditions import ALWAYS, Condition
from apicompat.model.findings import COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.trees import Tree, nodes_of
from apicompat.model.types import Named
from apicompat.model.values import Reference
from apicompat.resolve.binding import Parameters
from apicompat.resolve.type_changes import TypeJudge
from apicompat.resolve.versions import Versions

UNCLASSIFIED_CHANGE = Rule(
    "unclassified-change",
    WARNING,
    "The goldens differ in a way that no other rule knows.",
    "Read the golden's diff, and judge it by hand.",
)
DETAIL_CHANGED = Rule(
    "detail-changed",
    COMPATIBLE,
    "The goldens record something differently that no caller depends on.",
)
MOVED_NAME = Subject("moved name")

_KEYS = {"name", "path"}  # they say which object it is, not what it is like
_PATH_FIELDS = {"alias_of", "mtype"}


T = TypeVar("T", covariant=True)
U = TypeVar("U")


class _Move(str):
    """An excuse that says that something has another path."""


@dataclass(frozen=True)
class Comparison:
    """What all the pairs of two APIs share."""

    versions: Versions
    compare_parameters: Check[Parameters]
    # Two classes or two modules, for when an alias moves from one to the other.
    compare_namespaces: Check[Any]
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

    def claim(self, *names: str) -> None:
        """These fields are judged: by a finding, or by handing their parts to other rules."""
        self.claimed.update(names)

    def excuse(self, reason: str, *names: str) -> None:
        """These fields differ harmlessly. The reason is shown if nothing else has changed."""
        self.claimed.update(names)
        self.excuses.append(reason)

    def excuse_change(self, name: str, reason: str) -> None:
        """Any change of this field is harmless."""
        if getattr(self.old, name) != getattr(self.new, name):
            self.excuse(reason, name)

    def excuse_moves(self, paths: Iterable[tuple[str, str]], *names: str) -> None:
        """These fields differ only in where things live. Each old path comes with its new one."""
        moved = [(old, new) for old, new in paths if old != new]
        moves = [f"what it refers to is now recorded as {new}, not {old}" for old, new in moved]
        for reason in moves or ["it refers to something that has another path now"]:
            self.excuse(_Move(reason), *names)

    def part(self, old: U, new: U, setting: Setting | None = None) -> Pair[U]:
        """A part of this object, such as a parameter, which has claims of its own."""
        return Pair(old, new, setting or self.setting, self.comparison, excuses=self.excuses)

    def other(self, old: U, new: U, setting: Setting | None = None) -> Pair[U]:
        """Another object, which has excuses of its own too."""
        return Pair(old, new, setting or self.setting, self.comparison)

    def member(self, name: str, old: U, new: U) -> Pair[U]:
        """A member of these modules or classes."""
        return self.other(old, new, self.setting_inside(f"{self.path}.{name}"))

    def setting_inside(self, path: str) -> Setting:
        if not isinstance(self.old, Class) or not isinstance(self.new, Class):
            return replace(self.setting, path=path)
        types = self.setting.types.in_classes(self.old, self.new)
        return replace(self.setting, path=path, types=types, old_class=self.old, new_class=self.new)


Check = Callable[[Pair[T]], Iterable[Finding]]  # a function that fires one rule or a few


def harmless(name: str, reason: str) -> Check[Any]:
    """The check of a field whose change no caller can notice."""

    def check(pair: Pair[Any]) -> list[Finding]:
        pair.excuse_change(name, reason)
        return []

    return check


def run_checks(pair: Pair[T], checks: Iterable[Check[T]]) -> list[Finding]:
    """The rules' findings, and a warning for each difference that they leave."""
    findings = [finding for check in checks for finding in check(pair)]
    return findings + list(unclaimed(pair))


def or_excuses(pair: Pair[Any], findings: list[Finding]) -> list[Finding]:
    """A golden has changed, so there must be a finding even if the change is harmless."""
    if findings or not pair.excuses:
        return findings
    reasons = list(dict.fromkeys(pair.excuses))
    has_only_moves = all(isinstance(each, _Move) for each in reasons)
    subject = MOVED_NAME if has_only_moves else Subject("spelling")
    return [DETAIL_CHANGED.finding(pair.path, "; ".join(reasons), subject)]


def unclaimed(pair: Pair[Any], inside: tuple[str, ...] = ()) -> Iterator[Finding]:
    """`inside` names the part of the object that the pair holds."""
    old_facts = {}
    new_facts = {}
    for name in pair.old.__dataclass_fields__:
        before, after = getattr(pair.old, name), getattr(pair.new, name)
        if before is after or name in _KEYS or name in pair.claimed or before == after:
            continue
        if (moves := _moves_between(pair.versions, name, before, after)) is not None:
            pair.excuse_moves(moves)
        else:
            old_facts[name] = _plain(before)
            new_facts[name] = _plain(after)
    return differences(pair.path, old_facts, new_facts, inside)


def _moves_between(
    versions: Versions, name: str, old: Any, new: Any
) -> list[tuple[str, str]] | None:
    """The paths in a field, each with the one that it has now. None if more has changed."""
    if name in _PATH_FIELDS:
        return [(old, new)] if versions.same_path(old, new) else None
    paths: list[str] = []

    def translate(tree: Tree) -> Tree:
        paths.extend(node.name for node in nodes_of(tree) if isinstance(node, Named))
        paths.extend(node.path for node in nodes_of(tree) if isinstance(node, Reference))
        return versions.translate(tree)

    if _plain(old, translate) != _plain(new):
        return None
    return [(path, versions.path_now(path)) for path in paths]


def _plain(part: Any, translate: Callable[[Tree], Tree] | None = None) -> Any:
    """As dicts, lists and scalars, with each type and value as one string."""
    if isinstance(part, Tree):
        return str(translate(part) if translate else part)
    if isinstance(part, tuple):
        return [_plain(each, translate) for each in part]
    if is_dataclass(part):
        part = {each.name: getattr(part, each.name) for each in fields(part)}
    if isinstance(part, Mapping):
        return {name: _plain(each, translate) for name, each in part.items()}
    return part


def differences(path: str, old: Any, new: Any, inside: tuple[str, ...] = ()) -> Iterator[Finding]:
    """A warning for each difference, at any depth, between two structures of dicts and lists."""
    if old == new:
        return
    from deepdiff import DeepDiff  # slow to import, and seldom needed
    from deepdiff.helper import notpresent

    report = DeepDiff(
        old, new, ignore_private_variables=False, threshold_to_diff_deeper=0, view="tree"
    )
    for kind in sorted(report):
        for level in report[kind]:
            steps = (*inside, *map(str, level.path(output_format="list")))
            before = None if level.t1 is notpresent else str(level.t1)
            after = None if level.t2 is notpresent else str(level.t2)
            subject = Subject("fact", steps, before, after)
            yield UNCLASSIFIED_CHANGE.finding(path, _describe(subject), subject)


def _describe(subject: Subject) -> str:
    fact = ".".join(subject.names)
    if subject.old is None:
        change = f"{fact} was added as {subject.new}"
    elif subject.new is None:
        change = f"{fact} was {subject.old} and is gone"
    else:
        change = f"{fact} changed from {subject.old} to {subject.new}"
    return f"{change}; can't tell whether that breaks callers"
