"""The breaks that a project has recorded as intended."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from apicompat.git import history
from apicompat.ledger.entries import LedgerEntry
from apicompat.ledger.file import Ledger, read_entries
from apicompat.model.paths import matcher
from apicompat.project.config import Config
from apicompat.project.past import PastProject
from apicompat.release.baseline import Baseline
from apicompat.release.verdict import ReleaseChanges
from apicompat.system.files import parse_toml

_TABLE = "break"


@dataclass(frozen=True)
class AcceptedBreaks:
    ledger: Ledger  # without the `released` entries
    released: Sequence[LedgerEntry]  # they were for breaks that the baseline already has


def read_accepted_breaks(baseline: Baseline, config: Config, checked: Config) -> AcceptedBreaks:
    """`checked` is the project, or a copy of it that is judged in its place."""
    heading = "Breaks that are intended. `apicompat accept` writes this file."
    ledger = Ledger(checked.root / checked.accepted, _TABLE, heading)
    if not ledger.entries or not baseline.is_release:
        return AcceptedBreaks(ledger, ())
    then = {(entry.key(), entry.against) for entry in _entries_at(baseline, config)}
    # An entry from format 1 doesn't say what it was accepted against, so it may be this release.
    dated = [entry for entry in ledger.entries if entry.against not in ("", baseline.name)]
    released = [entry for entry in dated if (entry.key(), entry.against) in then]
    ledger.forget(released)
    return AcceptedBreaks(ledger, released)


def spent_entries(
    accepted: AcceptedBreaks, changes: ReleaseChanges, baseline: Baseline
) -> list[LedgerEntry]:
    """Those that no comparison with this release, or with anything after it, can need.

    A branch can't tell: what it has already taken in is still a break since the release.
    """
    if not baseline.is_release:
        return []
    own = (baseline.name, "") if baseline.is_latest else (baseline.name,)
    was_compared = matcher(changes.packages)
    unmatched = accepted.ledger.stale(changes.breaks())
    reverted = [entry for entry in unmatched if entry.against in own and was_compared(entry.path)]
    return [*accepted.released, *reverted]


def _entries_at(baseline: Baseline, config: Config) -> list[LedgerEntry]:
    if baseline.revision is None:
        return []
    file = PastProject(baseline.revision, config).path_then(config.root / config.accepted)
    data = history.read_file(baseline.revision, file)
    if data is None:
        return []
    label = history.label_of(baseline.revision, file)
    return read_entries(parse_toml(data, label), _TABLE, label)
