"""`accept`: record today's breaks as intended."""

from __future__ import annotations

from apicompat.commands.check_against import compared_sides, spent_lines
from apicompat.project.checkout import Checkout
from apicompat.release.baseline import choose_baseline
from apicompat.release.gate import compare_with_release
from apicompat.report.outcome import Outcome, counted, with_short_files
from apicompat.system.errors import ApicompatError
from apicompat.system.files import shown
from apicompat.system.progress import Progress


def accept(
    checkout: Checkout, progress: Progress, against: str, reason: str, update_command: str
) -> Outcome:
    reason = reason.strip()
    if not reason:
        raise ApicompatError("--reason must say why the breaks are intended")
    baseline = choose_baseline(against, checkout, progress)
    since = compare_with_release(baseline, checkout, progress, update_command)
    breaks = since.changes.breaks()
    new_breaks = [each for each in breaks if not since.ledger.lists(each)]
    summary = spent_lines(since, ", and was pruned.")
    if new_breaks or since.spent:
        since.ledger.write(breaks, reason=reason, against=baseline.name, drop=since.spent)
        count = counted(len(new_breaks), "break")
        summary.append(
            f"Accepted {count} since {baseline.name}. Commit {shown(since.ledger.file)}."
        )
    else:
        summary.append(f"No new break since {baseline.name}; nothing was written.")
    findings, sides = with_short_files(new_breaks), compared_sides(since)
    return Outcome("accept", findings, skipped=since.skipped, summary=summary, sides=sides)
