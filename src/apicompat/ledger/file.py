"""Committed, readable lists of findings that a project has decided to live with."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apicompat.errors import ApicompatError
from apicompat.files import read_toml, replace_files, shown
from apicompat.model.findings import Finding
from apicompat.rules.rule import RENAME_HINT

FORMAT = 1


class Entry(NamedTuple):
    """By what changed, so that a later and different finding on the path still counts."""

    path: str
    rule: str
    change: str


def entries_of(finding: Finding) -> list[Entry]:
    # The hint is a guess that later additions can change.
    change = finding.message.partition(RENAME_HINT)[0]
    return [Entry(path, finding.rule, change) for path in (finding.path, *finding.also)]


@dataclass(frozen=True)
class Ledger:
    file: Path
    table: str  # the name of each entry's table
    heading: str

    def read(self) -> dict[Entry, str]:
        """Each entry, with its reason if it has one."""
        if not self.file.exists():
            return {}
        label, data = shown(self.file), read_toml(self.file)
        version, rows = data.pop("format", None), data.pop(self.table, [])
        if type(version) is int and version > FORMAT:
            raise ApicompatError(
                f"{label} is in format {version}, newer than this apicompat reads; upgrade "
                "apicompat"
            )
        if version != FORMAT or data or not isinstance(rows, list):
            raise ApicompatError(
                f"{label} should hold `format = {FORMAT}` and [[{self.table}]] tables, and "
                "nothing else"
            )
        entries = {}
        for number, row in enumerate(rows, 1):
            is_text = isinstance(row, dict) and all(isinstance(each, str) for each in row.values())
            if not is_text or row.keys() - {"reason"} != set(Entry._fields):
                raise ApicompatError(
                    f"{label}: entry {number} needs rule, path and change as strings, and at "
                    "most a reason besides"
                )
            entries[Entry(row["path"], row["rule"], row["change"])] = row.get("reason", "")
        return entries

    def write(self, entries: Mapping[Entry, str]) -> None:
        blocks = [f"# {self.heading}\nformat = {FORMAT}\n"]
        for entry, reason in sorted(entries.items()):
            fields = {**entry._asdict(), **({"reason": reason} if reason else {})}
            blocks.append(
                f"[[{self.table}]]\n"
                + "".join(f"{key} = {toml_string(text)}\n" for key, text in fields.items())
            )
        replace_files({self.file: "\n".join(blocks).encode()})


def is_listed(finding: Finding, entries: Mapping[Entry, str]) -> bool:
    return all(entry in entries for entry in entries_of(finding))


def stale(entries: Iterable[Entry], findings: Iterable[Finding]) -> list[Entry]:
    current = {entry for finding in findings for entry in entries_of(finding)}
    return [entry for entry in entries if entry not in current]


def toml_string(text: str) -> str:
    """JSON's escapes are TOML's too, but for DEL and lone surrogates."""
    clean = text.encode(errors="backslashreplace").decode()
    return json.dumps(clean, ensure_ascii=False).replace("\x7f", "\\u007f")
