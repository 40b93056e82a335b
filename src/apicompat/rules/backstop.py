"""Running rules on a pair, so that no difference goes untold.

Whatever the rules leave unclaimed is a warning. So a fact that is new to the model is guarded from
the day that it is recorded, and a rule that misses a case errs towards a warning.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from apicompat.model.findings import COMPATIBLE, WARNING, Finding, Rule, Subject
from apicompat.model.trees import Tree
from apicompat.resolve.versions import Versions
from apicompat.rules.pair import Pair

T = TypeVar("T")
Check = Callable[[Pair[T]], Iterator[Finding]]  # a function that fires one rule or a few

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
MOVED_NAME_EXCUSE = "it refers to something that has another path now"

_KEYS = {"name", "path"}  # they say which object it is, not what it is like
_PATH_FIELDS = {"alias_of", "mtype"}


def run_checks(pair: Pair[T], checks: Iterable[Check[T]]) -> list[Finding]:
    """The rules' findings, and a warning for each difference that they leave."""
    findings = [finding for check in checks for finding in check(pair)]
    return findings + list(unclaimed(pair))


def or_excuses(pair: Pair[Any], findings: list[Finding]) -> list[Finding]:
    """A golden has changed, so there must be a finding even if the change is harmless."""
    if findings or not pair.excuses:
        return findings
    reasons = list(dict.fromkeys(pair.excuses))
    subject = MOVED_NAME if reasons == [MOVED_NAME_EXCUSE] else Subject("spelling")
    return [DETAIL_CHANGED.finding(pair.path, "; ".join(reasons), subject)]


def unclaimed(pair: Pair[Any], inside: tuple[str, ...] = ()) -> Iterator[Finding]:
    """`inside` names the part of the object that the pair holds."""
    old_facts = {}
    new_facts = {}
    for field in dataclasses.fields(pair.old):
        before = getattr(pair.old, field.name)
        after = getattr(pair.new, field.name)
        if field.name in _KEYS or field.name in pair.claimed or before == after:
            continue
        if _has_only_moved(pair.versions, field.name, before, after):
            pair.excuse(MOVED_NAME_EXCUSE)
        else:
            old_facts[field.name] = _plain(before)
            new_facts[field.name] = _plain(after)
    return differences(pair.path, old_facts, new_facts, inside)


def _has_only_moved(versions: Versions, field: str, old: Any, new: Any) -> bool:
    if field in _PATH_FIELDS:
        return versions.same_path(old, new)
    return bool(_plain(old, versions.translate) == _plain(new))


def _plain(part: Any, translate: Callable[[Tree], Tree] | None = None) -> Any:
    """As dicts, lists and scalars, with each type and value as one string."""
    if isinstance(part, Tree):
        return str(translate(part) if translate else part)
    if isinstance(part, tuple):
        return [_plain(each, translate) for each in part]
    if dataclasses.is_dataclass(part):
        part = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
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
