"""One entry of a ledger, and its TOML table."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from apicompat.model.findings import Finding, Fingerprint, Subject, fingerprints

_NAME_OR_NUMBER = re.compile(r"(?<= ')\w+(?=')|(?<= )\d+\b(?! more)")
_SUBJECT_KEYS = {"about", "names", "old", "new", "cause"}
_TEXT_KEYS = {"path", "rule", "change", "reason", "against", "about", "old", "new"}


@dataclass(frozen=True)
class LedgerEntry:
    """It names what changed, so that a later and different finding on the path still counts."""

    path: str
    rule: str
    change: str  # for people; only an entry with no subject is matched by it
    subject: Subject | None  # None in an entry that format 1 wrote
    reason: str = ""
    against: str = ""  # the baseline that the break was accepted against

    def key(self) -> object:
        return self.rule, self.path, self.subject or self.change

    def tells_of(self, subject: Subject) -> bool:
        """For an entry of format 1, which has a sentence in place of a subject.

        It is about another change if it quotes a name or gives a number that this one lacks, or
        tells of the same old value and another new one.
        """
        if not set(_NAME_OR_NUMBER.findall(self.change)) <= _words_in(self.path, subject):
            return False
        _, is_from_old, new = self.change.partition(f" changed from {subject.old} to ")
        return not is_from_old or subject.new in (None, "...", new, new.partition("; ")[0])


def _words_in(path: str, subject: Subject) -> set[str]:
    texts = [path, *subject.names, subject.old or "", subject.new or ""]
    words = set(re.findall(r"\w+", " ".join(texts)))
    return words.union(*(_words_in(each.path, each.subject) for each in subject.causes))


def entries_for(finding: Finding) -> list[LedgerEntry]:
    return [
        LedgerEntry(each.path, each.rule, finding.message, each.subject)
        for each in fingerprints(finding)
    ]


def write_entry(entry: LedgerEntry) -> dict[str, Any]:
    row: dict[str, Any] = {"path": entry.path, "rule": entry.rule, "change": _clean(entry.change)}
    if entry.reason:
        row["reason"] = _clean(entry.reason)
    if entry.against:
        row["against"] = _clean(entry.against)
    if entry.subject:
        row |= _write_subject(entry.subject)
    return row


def _write_subject(subject: Subject) -> dict[str, Any]:
    causes = [
        {"path": each.path, "rule": each.rule, **_write_subject(each.subject)}
        for each in subject.causes
    ]
    row: dict[str, Any] = {"about": subject.kind}
    if subject.names:
        row["names"] = [_clean(name) for name in subject.names]
    for key, text in ("old", subject.old), ("new", subject.new):
        if text is not None:
            row[key] = _clean(text)
    if causes:
        row["cause"] = causes
    return row


def _clean(text: str) -> str:
    """TOML can't hold a lone surrogate, which is how an undecodable argument arrives."""
    return text.encode(errors="backslashreplace").decode()


def read_entry(row: Any) -> LedgerEntry:
    """Raises ValueError, whose message completes "entry 3 ..."."""
    _check_keys(row, required={"path", "rule", "change"})
    subject = _read_subject(row) if row.keys() & _SUBJECT_KEYS else None
    notes = row.get("reason", ""), row.get("against", "")
    return LedgerEntry(row["path"], row["rule"], row["change"], subject, *notes)


def _read_subject(row: Any) -> Subject:
    _check_keys(row, required={"path", "rule", "about"})
    names = row.get("names", [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("needs a list of strings as its names")
    if not isinstance(row.get("cause", []), list):
        raise ValueError("needs a table for each cause")
    causes = []
    for cause in row.get("cause", []):
        subject = _read_subject(cause)
        causes.append(Fingerprint(cause["rule"], cause["path"], subject))
    return Subject(row["about"], tuple(names), row.get("old"), row.get("new"), tuple(causes))


def _check_keys(row: Any, required: set[str]) -> None:
    if not isinstance(row, dict):
        raise ValueError("is not a table")
    if unknown := row.keys() - _TEXT_KEYS - _SUBJECT_KEYS:
        raise ValueError(f"has the unknown key {min(unknown)!r}")
    for key in sorted(required | (row.keys() & _TEXT_KEYS)):
        if not isinstance(row.get(key), str):
            raise ValueError(f"needs a string as its {key}")
