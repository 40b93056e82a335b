"""The breaks that a project has recorded as intended."""

from __future__ import annotations

from collections.abc import Sequence

from apicompat.ledger.entries import LedgerEntry
from apicompat.ledger.file import Ledger
from apicompat.model.findings import Finding
from apicompat.model.paths import matcher
from apicompat.project.config import Config


def read_accepted_breaks(config: Config) -> Ledger:
    return Ledger(
        config.root / config.accepted,
        "break",
        "Breaks that are intended. `apicompat accept` writes this file.",
    )


def stale_entries(
    ledger: Ledger, breaks: Sequence[Finding], packages: Sequence[str]
) -> list[LedgerEntry]:
    """Those that match no break. An entry about a package that wasn't compared is not stale."""
    was_compared = matcher(packages)
    return [entry for entry in ledger.stale(breaks) if was_compared(entry.path)]
