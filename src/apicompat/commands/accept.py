"""`accept`: record today's breaks as intended."""

from __future__ import annotations

from apicompat.commands.check_against import compared_sides
from apicompat.project.checkout import Checkout
from apicompat.release.baseline import choose_baseline
from apicompat.release.gate import compare_with_release, read_both_sides
from apicompat.release.verdict import read_accepted_breaks, spent_entries
from apicompat.report.outcome import Outcome, counted, with_short_files
from apicompat.sides.working_tree import find_guarded
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress


def accept(
    against: str, reason: str, checkout: Checkout, progress: Progress, update_command: str
) -> Outcome:
    reason = reason.strip()
    if not reason:
        raise ApicompatError("--reason must say why the breaks are intended")
    baseline = choose_baseline(against, checkout, progress)
    accepted = read_accepted_breaks(baseline, checkout, checkout)
    ledger = accepted.ledger
    sides = read_both_sides(baseline, checkout, find_guarded(checkout, update_command), progress)
    since = compare_with_release(baseline, checkout, sides, progress)
    breaks = since.changes.breaks()
    new_breaks = [each for each in breaks if not ledger.lists(each)]
    spent = spent_entries(accepted, since.changes, baseline)

    label = shown(ledger.file)
    summary = [
        f"{label}: the entry for {entry.path} ({entry.change}) no longer matches, and was pruned."
        for entry in spent
    ]
    if new_breaks or spent:
        ledger.write(breaks, reason=reason, against=baseline.name, drop=spent)
        count = counted(len(new_breaks), "break")
        summary.append(f"Accepted {count} since {baseline.name}. Commit {label}.")
    else:
        summary.append(f"No new break since {baseline.name}; nothing was written.")
    return Outcome(
        "accept",
        with_short_files(new_breaks),
        skipped=since.skipped,
        summary=summary,
        sides=compared_sides(since, baseline),
    )
