"""Rules, and what they find. The probe doesn't load this file, which needs Python 3.11."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from .severity import Severity as Severity

if TYPE_CHECKING:
    from .api import Signature

BREAKING = Severity.BREAKING
ERROR = Severity.ERROR
WARNING = Severity.WARNING
COMPATIBLE = Severity.COMPATIBLE
_RANKS = {severity: index for index, severity in enumerate(Severity)}
_NEW_THINGS = ("subcommand", "option", "argument", "choices", "script", "entry point", "new extra")
_ABOUT_TYPES = (
    "attribute-type-changed overload-added overload-narrowed parameter-type-narrowed "
    "return-type-widened type-alias-changed type-parameter-narrowed type-relaxed type-undecided"
).split()


def rank(severity: Severity) -> int:
    """Lower is worse."""
    return _RANKS[severity]


LEFT_OUT_OF_NEW_ALL = "new __all__"  # the kind of a subject that many names share


@dataclass(frozen=True, slots=True)
class Subject:
    """What a finding is about. Ledgers store it, so unlike a message it can't be reworded."""

    kind: str = ""  # such as "parameter", "base" or "return type"
    names: tuple[str, ...] = ()  # which ones
    old: str | None = None
    new: str | None = None
    causes: tuple[Fingerprint, ...] = ()  # the findings that this one sums up


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What makes a finding the same one on another day."""

    rule: str
    path: str
    subject: Subject


@dataclass(frozen=True, slots=True)
class Finding:
    """One cause of a difference. `also` lists the other public paths where it shows."""

    rule: str
    severity: Severity
    path: str
    message: str
    old: str | None = None
    new: str | None = None
    example: str | None = None
    file: str | None = None
    line: int | None = None
    also: tuple[str, ...] = ()
    subject: Subject = field(default=Subject(), compare=False, repr=False)
    # What `old` and `new` were printed from, if they are signatures.
    old_signature: Signature | None = field(default=None, compare=False, repr=False)
    new_signature: Signature | None = field(default=None, compare=False, repr=False)
    module: str = field(default="", compare=False, repr=False)  # in which `path` lies
    is_excused: bool = field(default=False, compare=False, repr=False)  # nothing promised broke
    tests: tuple[str, ...] = ()  # the old ones that show a change of behaviour
    cell: int | None = None  # of a notebook, from 1; `line` is then counted in that
    code: tuple[str, ...] = field(default=(), compare=False, repr=False)  # parts of the message


def paths_of(finding: Finding) -> tuple[str, ...]:
    """Each path where it shows, its own first."""
    return finding.path, *finding.also


def fingerprints(finding: Finding) -> list[Fingerprint]:
    return [Fingerprint(finding.rule, path, finding.subject) for path in paths_of(finding)]


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (rank(each.severity), each.path))


def is_addition(finding: Finding) -> bool:
    """Whether it tells of new API that harms nobody. To semantic versioning, a deprecation is."""
    if finding.rule in ("command-line-extended", "metadata-changed"):
        return finding.severity is COMPATIBLE and finding.subject.kind in _NEW_THINGS
    is_new = finding.rule.endswith("-added") and not is_about_types(finding)
    return finding.severity is COMPATIBLE and is_new


def is_about_types(finding: Finding) -> bool:
    """Whether only annotations have changed, so that no program runs differently."""
    return finding.rule in _ABOUT_TYPES and finding.subject.kind != "class"


def with_note(finding: Finding, note: str) -> Finding:
    return replace(finding, message=f"{finding.message} ({note})")


def doubted(finding: Finding, reason: str) -> Finding:
    """A break that the evidence doesn't show is a warning, and names no call as broken."""
    if finding.severity is not BREAKING:
        return finding
    return replace(with_note(finding, reason), severity=WARNING, example=None)


def as_compatible(finding: Finding) -> Finding:
    """It keeps its rule, where the evidence shows that no caller is hurt."""
    return replace(finding, severity=COMPATIBLE, example=None)


@dataclass(frozen=True, slots=True)
class Rule:
    """Declared once, beside the code that fires it."""

    id: str
    severity: Severity
    why: str
    safely: str = ""  # how to make the change without the harm

    def finding(
        self, path: str, message: str, subject: Subject, example: str | None = None
    ) -> Finding:
        return Finding(self.id, self.severity, path, message, example=example, subject=subject)
