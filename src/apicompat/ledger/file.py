"""A ledger: the file of accepted breaks, or the docs baseline."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from apicompat.errors import ApicompatError
from apicompat.files import read_toml, replace_files, shown
from apicompat.ledger.entries import LedgerEntry, entries_for, read_entry, write_entry
from apicompat.model.findings import Finding

FORMAT = 2


class Ledger:
    def __init__(self, file: Path, table: str, heading: str) -> None:
        """Reads the file, if it exists. Each entry is a `[[table]]`, below a comment `heading`."""
        self.file = file
        self._table = table
        self._heading = heading
        self.entries = read_entries(read_toml(file), table, shown(file)) if file.exists() else []
        self._by_key = {entry.key(): entry for entry in self.entries}

    def forget(self, entries: Iterable[LedgerEntry]) -> None:
        """These no longer match anything, and are left out if the file is written."""
        for entry in entries:
            self._by_key.pop(entry.key(), None)
        self.entries = list(self._by_key.values())

    def lists(self, finding: Finding) -> bool:
        """Whether it has the finding at every path where that shows."""
        return all(self._match(entry) for entry in entries_for(finding))

    def reason_for(self, finding: Finding) -> str:
        entry = self._match(entries_for(finding)[0])
        return entry.reason if entry else ""

    def stale(self, findings: Iterable[Finding]) -> list[LedgerEntry]:
        """The entries that match none of these findings."""
        current = {
            key for each in findings for entry in entries_for(each) for key in entry.possible_keys()
        }
        return [entry for entry in self.entries if entry.key() not in current]

    def write(
        self,
        findings: Iterable[Finding],
        *,
        reason: str = "",
        against: str = "",
        drop: Iterable[LedgerEntry] = (),
    ) -> None:
        """Add the findings that it lacks, with this reason, and leave out the `drop` entries."""
        import tomlkit

        entries = dict(self._by_key)
        for entry in drop:
            entries.pop(entry.key(), None)
        for finding in findings:
            for entry in entries_for(finding):
                earlier = self._match(entry)
                if earlier:  # written afresh, which gives a format 1 entry its subject
                    entries.pop(earlier.key(), None)
                notes = earlier or dataclasses.replace(entry, reason=reason, against=against)
                entries[entry.key()] = dataclasses.replace(
                    entry, reason=notes.reason, against=notes.against
                )
        document = tomlkit.document()
        document.add(tomlkit.comment(self._heading))
        document["format"] = FORMAT
        ordered = sorted(entries.values(), key=lambda each: (each.path, each.rule, each.change))
        if ordered:
            document[self._table] = [write_entry(entry) for entry in ordered]
        replace_files({self.file: tomlkit.dumps(document).encode()})

    def _match(self, entry: LedgerEntry) -> LedgerEntry | None:
        return next(
            (self._by_key[key] for key in entry.possible_keys() if key in self._by_key), None
        )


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
            entries.append(read_entry(row))
        except ValueError as error:
            raise ApicompatError(f"{label}: entry {number} {error}") from None
    return entries
