"""`accept`: record today's breaks as intended."""

from __future__ import annotations

from apicompat.errors import ApicompatError
from apicompat.files import shown
from apicompat.outcome import Outcome, counted, with_short_files
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.release.accepted import stale_entries
from apicompat.release.baseline import choose_baseline
from apicompat.release.gate import compare_with_release


def accept(
    ref: str, reason: str, config: Config, progress: Progress, update_command: str
) -> Outcome:
    reason = reason.strip()
    if not reason:
        raise ApicompatError("--reason must say why the breaks are intended")
    baseline = choose_baseline(ref, config)
    since = compare_with_release(baseline, config, progress, update_command)
    ledger = since.ledger
    breaks = since.changes.breaks()
    new_breaks = [each for each in breaks if not ledger.lists(each)]
    stale = stale_entries(ledger, breaks, since.changes.packages)

    label = shown(ledger.file)
    summary = [
        f"{label}: the entry for {entry.path} ({entry.change}) no longer matches, and was pruned."
        for entry in stale
    ]
    if new_breaks or stale:
        ledger.write(breaks, reason=reason, drop=stale)
        count = counted(len(new_breaks), "break")
        summary.append(f"Accepted {count} since {baseline.side.ref}. Commit {label}.")
    else:
        summary.append(f"No new break since {baseline.side.ref}; nothing was written.")
    skipped = since.tree.code.snapshot.skipped
    return Outcome("accept", with_short_files(new_breaks), skipped=skipped, summary=summary)
