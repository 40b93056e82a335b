"""The breaks that a project has recorded as intended."""

from __future__ import annotations

from apicompat.files import parse_toml
from apicompat.ledger.entries import LedgerEntry
from apicompat.ledger.file import Ledger, read_entries
from apicompat.model.paths import matcher
from apicompat.project import history
from apicompat.project.config import Config
from apicompat.project.past import PastProject
from apicompat.release.baseline import Baseline
from apicompat.release.verdict import ReleaseChanges

_TABLE = "break"


def read_accepted_breaks(config: Config) -> Ledger:
    heading = "Breaks that are intended. `apicompat accept` writes this file."
    return Ledger(config.root / config.accepted, _TABLE, heading)


def spent_entries(
    ledger: Ledger,
    changes: ReleaseChanges,
    baseline: Baseline,
    config: Config,
) -> list[LedgerEntry]:
    """Those that match no break since a release, and that no other baseline can need.

    A branch can't tell: what it has already taken in is still a break since the release.
    """
    was_compared = matcher(changes.packages)
    unmatched = [entry for entry in ledger.stale(changes.breaks()) if was_compared(entry.path)]
    if not unmatched or not baseline.is_release:
        return []
    released = {(entry.path, entry.rule, entry.against) for entry in _entries_at(baseline, config)}
    # An entry from format 1 doesn't say what it was accepted against.
    own = (baseline.name, "") if baseline.is_latest else (baseline.name,)
    return [
        entry
        for entry in unmatched
        if entry.against in own or (entry.path, entry.rule, entry.against) in released
    ]


def _entries_at(baseline: Baseline, config: Config) -> list[LedgerEntry]:
    if baseline.revision is None:
        return []
    file = PastProject(baseline.revision, config).path_then(config.root / config.accepted)
    data = history.read_file(baseline.revision, file)
    if data is None:
        return []
    label = history.label_of(baseline.revision, file)
    return read_entries(parse_toml(data, label), _TABLE, label)
