"""A ledger: the file of accepted breaks, or the docs baseline."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from apicompat.model.findings import (
    LEFT_OUT_OF_NEW_ALL,
    Finding,
    Fingerprint,
    Subject,
    fingerprints,
)
from apicompat.system.errors import ApicompatError
from apicompat.system.files import decode, parse_toml, read_bytes, replace_files, shown

FORMAT = 2
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\n])*"|'[^'\n]*'|(#.*)""")
_NAME_OR_NUMBER = re.compile(r"(?<= ')\w+(?=')|(?<= )\d+\b(?! more)")
_NAME = re.compile(r"(?<!\w)'[\w.*]+'|\*\w+")
_SUBJECT_KEYS = {"about", "names", "old", "new", "cause"}
_TEXT_KEYS = {"path", "rule", "change", "reason", "against", "about", "old", "new"}


class Ledger:
    def __init__(self, file: Path, table: str, heading: str) -> None:
        """Reads the file, if it exists. Each entry is a `[[table]]`, below a comment `heading`."""
        self.file = file
        self._table = table
        data = read_bytes(file) if file.exists() else f"# {heading}\nformat = {FORMAT}\n".encode()
        self._text = decode(data, shown(file))
        self.entries = read_entries(parse_toml(data, shown(file)), table, shown(file))
        self.forgotten: list[LedgerEntry] = []
        self._keys_in_file = [entry.key() for entry in self.entries]
        self._by_key = {entry.key(): entry for entry in self.entries}
        self._without_subject: dict[tuple[str, str], list[object]] = {}  # keys, by rule and path
        for entry in self.entries:
            if entry.subject is None:
                self._without_subject.setdefault((entry.rule, entry.path), []).append(entry.key())

    def forget(self, entries: list[LedgerEntry]) -> None:
        """These no longer match anything, and are left out if the file is written."""
        for entry in entries:
            self._by_key.pop(entry.key(), None)
        self.entries = list(self._by_key.values())
        self.forgotten += entries

    def lists(self, finding: Finding) -> bool:
        """Whether it has the finding at every path where that shows."""
        return all(self._match(entry) for entry in _entries_for(finding))

    def reason_for(self, finding: Finding) -> str:
        entry = self._match(_entries_for(finding)[0])
        return entry.reason if entry else ""

    def stale(self, findings: Iterable[Finding]) -> list[LedgerEntry]:
        """The entries that match none of these findings."""
        matched = {self._match(entry) for each in findings for entry in _entries_for(each)}
        return [entry for entry in self.entries if self._by_key[entry.key()] not in matched]

    def write(
        self,
        findings: Iterable[Finding],
        *,
        reason: str = "",
        against: str = "",
        drop: Iterable[LedgerEntry] = (),
    ) -> None:
        """Add the findings that it lacks, with this reason, and leave out the `drop` entries."""
        entries = dict(self._by_key)  # an entry that is in the file goes by the key it has there
        for entry in drop:
            entries.pop(entry.key(), None)
        for finding in findings:
            for entry in _entries_for(finding):
                earlier = self._match(entry)
                notes = earlier or dataclasses.replace(entry, reason=reason, against=against)
                # Written afresh, which gives a format 1 entry its subject.
                entries[notes.key()] = dataclasses.replace(
                    entry, reason=notes.reason, against=notes.against
                )
        replace_files({self.file: self._text_with(entries).encode()})

    def _text_with(self, entries: dict[object, LedgerEntry]) -> str:
        """The tables that stay keep their order, and every comment stays."""
        import tomlkit

        head, *blocks = _split(self._text, self._table)
        if len(blocks) != len(self._keys_in_file):  # they are written inline
            head, blocks = self._text, []
        document = tomlkit.parse(head)
        document.pop(self._table, None)
        document["format"] = FORMAT
        unwritten = dict(entries)
        rows = []
        for key, block in zip(self._keys_in_file, blocks, strict=False):
            entry = unwritten.pop(key, None)
            rows.append((entry, _edited(block, self._table, entry)))
        for entry in sorted(unwritten.values(), key=_order):
            later = (
                at for at, (each, _) in enumerate(rows) if each and _order(each) > _order(entry)
            )
            text = tomlkit.dumps({self._table: [_write_entry(entry)]})
            rows.insert(next(later, len(rows)), (entry, text))
        texts = [tomlkit.dumps(document), *(text for _, text in rows)]
        return "\n\n".join(text.strip("\n") for text in texts if text) + "\n"

    def _match(self, entry: LedgerEntry) -> LedgerEntry | None:
        if same := self._by_key.get(entry.key()):
            return same
        assert entry.subject
        for key in self._without_subject.get((entry.rule, entry.path), ()):
            if key in self._by_key and self._by_key[key].tells_of(entry.subject):
                return self._by_key[key]
        return None


def _order(entry: LedgerEntry) -> tuple[str, str, str]:
    return entry.path, entry.rule, entry.change


def _split(text: str, table: str) -> list[str]:
    """What comes before the first table, and then each table with the comments just above it."""
    header = re.compile(rf"^([ \t]*#.*\n)*[ \t]*\[\[ *{table} *\]\]", re.MULTILINE)
    starts = [0, *(match.start() for match in header.finditer(text)), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(starts)]


def _edited(block: str, table: str, entry: LedgerEntry | None) -> str:
    """The table's text with the entry's values; or if the entry has gone, its comments alone."""
    import tomlkit

    if entry is None:
        return "\n".join(filter(None, _STRING_OR_COMMENT.findall(block)))
    document: Any = tomlkit.parse(block.rstrip("\n") + "\n")
    (row,) = document[table]
    row.update({key: value for key, value in _write_entry(entry).items() if row.get(key) != value})
    return tomlkit.dumps(document)


def read_entries(document: dict[str, Any], table: str, label: str) -> list[LedgerEntry]:
    version = document.pop("format", None)
    rows = document.pop(table, [])
    if type(version) is int and version > FORMAT:
        raise ApicompatError(
            f"{label} is in format {version}, newer than this apicompat reads; upgrade apicompat"
        )
    if version not in (1, FORMAT) or document or not isinstance(rows, list):
        raise ApicompatError(
            f"{label} should hold `format = {FORMAT}` and [[{table}]] tables, and nothing else"
        )
    entries = []
    for number, row in enumerate(rows, 1):
        try:
            entries.append(_read_entry(row))
        except ValueError as error:
            raise ApicompatError(f"{label}: entry {number} {error}") from None
    return entries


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

        It is about another change if the two differ in their names or numbers, if it tells of the
        same old value and another new one, or if it ends with the value that this one starts from.
        """
        named = _words(_NAME.findall(self.change))
        is_one_of_many = subject.kind == LEFT_OUT_OF_NEW_ALL  # format 1 has an entry for each name
        if named and not is_one_of_many and not _words(subject.names) <= named:
            return False
        if not set(_NAME_OR_NUMBER.findall(self.change)) <= _words_in(self.path, subject):
            return False
        _, is_from_old, new = self.change.partition(f" changed from {subject.old} to ")
        if is_from_old:
            return subject.new in (None, "...", new, new.partition("; ")[0])
        return not (" changed from " in self.change and self.change.endswith(f" to {subject.old}"))


def _words_in(path: str, subject: Subject) -> set[str]:
    words = _words([path, *subject.names, subject.old or "", subject.new or ""])
    return words.union(*(_words_in(each.path, each.subject) for each in subject.causes))


def _words(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts)))


def _entries_for(finding: Finding) -> list[LedgerEntry]:
    return [
        LedgerEntry(each.path, each.rule, finding.message, each.subject)
        for each in fingerprints(finding)
    ]


def _write_entry(entry: LedgerEntry) -> dict[str, Any]:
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


def _read_entry(row: Any) -> LedgerEntry:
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
